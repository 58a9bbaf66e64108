package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/project"
	"github.com/relnotes/relnotes/internal/textfile"
)

// changelogFile is a changelog as it was read.
type changelogFile struct {
	// path is from the working directory, unless there is no work tree.
	path   string
	data   []byte
	exists bool
	// stored is set for a file read from git's objects, which can't be written.
	stored bool
}

func (f changelogFile) parse() (*changelog.Document, error) {
	document, err := changelog.Parse(f.data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return document, nil
}

// readChangelog reads a file that need not exist.
func readChangelog(path string) (changelogFile, error) {
	data, err := textfile.Read(path)
	return foundChangelog(changelogFile{path: path, data: data}, err)
}

func foundChangelog(file changelogFile, err error) (changelogFile, error) {
	if file.exists = err == nil; errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	return file, err
}

// readComponentChangelog reads a component's file, which need not exist.
func readComponentChangelog(p *project.Project, component *history.Component) (changelogFile, error) {
	name, err := p.ChangelogName(component)
	if err != nil {
		return changelogFile{}, err
	}
	return readProjectChangelog(p, name)
}

func readProjectChangelog(p *project.Project, name string) (changelogFile, error) {
	if p.Git.Bare {
		data, err := p.ReadFile(name)
		return foundChangelog(changelogFile{path: name, data: data, stored: true}, err)
	}
	path, err := p.Path(name)
	if err != nil {
		return changelogFile{}, err
	}
	return readChangelog(path)
}

// namedChangelog reads a file that the user named.
func namedChangelog(path string) (changelogFile, error) {
	file, err := readChangelog(path)
	if err == nil && !file.exists {
		err = fmt.Errorf("there is no file %s; check its name", path)
	}
	return file, err
}

// usualChangelogs finds the changelogs that are meant when no file is named: in a
// repository those of the components that choose returns, and otherwise the working directory's.
func (a *app) usualChangelogs(ctx context.Context, choose func(*project.Project) ([]*history.Component, error)) ([]changelogFile, error) {
	p, err := a.project(ctx)
	if a.options.Repo == "" && (errors.Is(err, git.ErrNoRepository) || errors.Is(err, exec.ErrNotFound)) {
		return localChangelog()
	}
	if err != nil {
		return nil, err
	}
	if p.Git.Prefix != "" && a.options.Component == "" && project.ChangelogIn(".") != "" {
		return localChangelog()
	}
	components, err := choose(p)
	if err != nil {
		return nil, err
	}
	files, err := existingChangelogs(p, components)
	if err == nil && files == nil { // the components may share the one at the top
		files, err = existingChangelogs(p, []*history.Component{{}})
	}
	if err == nil && files == nil {
		err = errNoChangelog
	}
	return files, err
}

var errNoWorkTree = errors.New("there is no work tree to write to; run relnotes in a checkout, or use --dry-run")

var errNoChangelog = errors.New("there is no " + project.DefaultChangelog + "; name the changelog with --file, or start one with `relnotes update`")

func existingChangelogs(p *project.Project, components []*history.Component) (files []changelogFile, err error) {
	seen := map[string]bool{}
	for _, component := range components {
		file, err := readComponentChangelog(p, component)
		if err != nil {
			return nil, err
		}
		if file.exists && !seen[file.path] {
			files, seen[file.path] = append(files, file), true
		}
	}
	return files, nil
}

func localChangelog() ([]changelogFile, error) {
	name := project.ChangelogIn(".")
	if name == "" {
		return nil, errNoChangelog
	}
	if _, err := textfile.Within(".", name); err != nil {
		return nil, fmt.Errorf("%w, or name it with --file", err)
	}
	file, err := namedChangelog(name)
	return []changelogFile{file}, err
}

package release

import (
	"fmt"
	"path"
	"path/filepath"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// pathFilter reads --path, which like git's paths starts at the working directory.
func (g *Generator) pathFilter(paths []string, r history.Range) ([]config.Glob, error) {
	var globs []config.Glob
	for _, typed := range paths {
		name := path.Join(g.Git.Prefix, filepath.ToSlash(typed))
		if relative, err := filepath.Rel(g.Git.Root, typed); filepath.IsAbs(typed) && err == nil {
			name = filepath.ToSlash(relative)
		}
		glob := config.Glob(name)
		if err := glob.Validate(); err != nil {
			return nil, err
		}
		exists := func(commit string) bool { return commit != "" && g.Objects.Exists(commit+":"+glob.Folder()) }
		if !filepath.IsLocal(name) || !exists(r.To.Commit) && !exists(r.From.Commit) {
			return nil, report.Hint(fmt.Errorf("%s has no %s", r.To.Name, name),
				"give --path a file or folder of the repository, from the working directory")
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

// Scope returns what the rules need to know of a component in a range: its paths,
// and its providers. The start of the range still has those that the release removes.
func (g *Generator) Scope(r history.Range) (scope notes.Scope, err error) {
	scope = notes.Scope{Config: g.Config, Version: r.Tag.Version.Text}
	if scope.Component, err = g.Components.InRange(r); err != nil {
		return scope, err
	}
	if scope.Inherited, err = g.Components.Of(r.Component).Inherited(); err != nil {
		return scope, err
	}
	if len(scope.Component.Paths) == 0 { // only then do labels tell components apart
		for _, other := range g.Components.All {
			if other != r.Component {
				scope.Others = append(scope.Others, other.Component)
			}
		}
	}
	scope.Areas, err = g.Components.Areas(scope.Component, r.To.Commit, r.From.Commit)
	return scope, err
}

// noticeFiles says which files were taken for the component's, and warns if that is a doubtful guess.
func (g *Generator) noticeFiles(n *Notes) error {
	if files := g.Components.Describe(n.Range, n.Scope.Component); files != "" {
		g.Log.Notice(files)
	}
	if standing, err := g.Components.Of(n.Range.Component).Standing(n.Range); err != nil {
		return err
	} else if standing != "" {
		g.Log.Notice(standing)
	}
	g.noticeImages(n)
	warning, err := g.Components.GuessedFolderWarning(n.Range, n.Scope.Component, notes.ChangesOf(n.Decisions))
	if warning != "" {
		g.Log.Warn(warning)
		n.EmptiedByGuess = len(n.Release.Entries) == 0
	}
	return err
}

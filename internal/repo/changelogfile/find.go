// Package changelogfile finds and reads the files that hold written notes.
package changelogfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// DefaultName is the name of a changelog that relnotes creates.
const DefaultName = "CHANGELOG.md"

// ErrNone means that no changelog was named and none was found.
var ErrNone = errors.New("there is no " + DefaultName +
	"; name the changelog with --file, or start one with `relnotes update`")

// usualNames are those that are a changelog whatever they hold. The others must show that they have releases.
var usualNames = append(classify.UsualChangelogNames(".md", ".markdown"), classify.UsualChangelogNames(".rst")...)

func firstAmong(wanted, names []string) string {
	for _, usual := range wanted {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, usual) }); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// Locate returns the path from the top of a component's changelog, which need not exist.
func Locate(w *workspace.Workspace, component *history.Component) (Pattern, error) {
	if known, ok := w.Files.Changelogs[component]; ok {
		return Pattern(known), nil
	}
	pattern, err := locate(w, component)
	if err == nil {
		w.Files.Changelogs[component] = string(pattern)
	}
	return pattern, err
}

func locate(w *workspace.Workspace, component *history.Component) (Pattern, error) {
	place, err := w.Components.Of(component).ChangelogPlace()
	if err != nil || place.File != "" {
		return Pattern(place.File), err
	}
	folder := place.Folder
	name, err := detect(w, folder, component.Name)
	if err == nil && name == "" {
		name, err = findOutsideFolder(w, component, folder)
		return Pattern(cmp.Or(name, path.Join(folder, DefaultName))), err
	}
	return Pattern(path.Join(folder, name)), err
}

// Name returns the path from the top of the file that holds a component's newest changes.
func Name(w *workspace.Workspace, component *history.Component) (string, error) {
	return NameFor(w, component, "")
}

// NameFor returns the path from the top of the file for a version, which is Name's unless there is
// a file for each release or line. With no version it is the one that the next release follows or goes into.
func NameFor(w *workspace.Workspace, component *history.Component, release string) (string, error) {
	pattern, err := Locate(w, component)
	if err != nil || !pattern.Split() || release != "" {
		return pattern.For(release), err
	}
	names, err := pattern.Existing(w, component)
	for _, tag := range slices.Backward(component.Releases) {
		if !tag.Version.Stable() {
			continue
		}
		// Of several files above the latest release's, only the lowest is in progress.
		if at := slices.Index(names, pattern.For(tag.Version.Text)); at > 0 {
			return names[at-1], err
		}
		break
	}
	return append(names, pattern.For("0.1.0"))[0], err
}

// Of reads a component's current changelog, or the file that the user named in its place. Neither need exist.
func Of(w *workspace.Workspace, component *history.Component, named string) (textfile.File, error) {
	return For(w, component, "", named)
}

// For is like Of, but reads the file for a version. If that has no file of its own yet, it reads the current one.
func For(w *workspace.Workspace, component *history.Component, release, named string) (textfile.File, error) {
	if named != "" {
		return workspace.Optional(w.Dir.Read(named))
	}
	name, err := NameFor(w, component, release)
	if err != nil {
		return textfile.File{}, err
	}
	file, err := workspace.Optional(w.Files.Read(name))
	if err == nil && !file.Exists && release != "" {
		return Of(w, component, "")
	}
	return file, err
}

// Named reads a file that the user named, and that must exist.
func Named(dir workspace.Dir, name string) (textfile.File, error) {
	file, err := dir.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file %s; check its name", name)
	}
	return file, err
}

// Parse reads a file as a changelog. One that doesn't exist is empty.
func Parse(file textfile.File) (*changelog.Document, error) {
	document, err := changelog.ParseFile(file.Name, file.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return document, nil
}

// DefaultFiles returns the changelogs that are meant when no file is named: the working
// directory's own, else those of the components.
func DefaultFiles(w *workspace.Workspace, components []*history.Component) ([]textfile.File, error) {
	if w.Git.Prefix != "" && w.Component == "" {
		if files, err := Local(w.Dir); !errors.Is(err, ErrNone) {
			return files, err
		}
	}
	return Existing(w, components)
}

// Existing returns the components' changelogs, each once and newest first. If they have none, it returns
// the one at the top of the repository, which they may share.
func Existing(w *workspace.Workspace, components []*history.Component) (files []textfile.File, err error) {
	seen, absent := map[string]bool{}, ErrNone
	for _, tried := range [][]*history.Component{components, {{}}} {
		for _, component := range tried {
			names, err := namesOf(w, component)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				file, err := workspace.Optional(w.Files.Read(name))
				if err != nil {
					return nil, err
				}
				if other := CheckMarkup(file); other != nil && component.Changelog == "" {
					absent = other
				} else if file.Exists && !seen[file.Name] {
					files, seen[file.Name] = append(files, file), true
				}
			}
		}
		if files != nil {
			return files, nil
		}
	}
	return nil, absent
}

// namesOf returns the paths of a component's changelog files, newest first.
func namesOf(w *workspace.Workspace, component *history.Component) ([]string, error) {
	pattern, err := Locate(w, component)
	if err != nil {
		return nil, err
	}
	return pattern.Existing(w, component)
}

// Local returns the changelog in the working directory. It needs no repository.
func Local(dir workspace.Dir) ([]textfile.File, error) {
	names, _ := dir.List(".") // a folder that can't be read has none
	name := firstAmong(usualNames, names)
	if name == "" {
		return nil, cmp.Or(CheckMarkup(textfile.File{Name: firstAmong(classify.ChangelogNames(".adoc"), names)}), ErrNone)
	}
	file, err := dir.ReadWithin(name)
	if err != nil {
		return nil, fmt.Errorf("%w, or name it with --file", err)
	}
	return []textfile.File{file}, nil
}

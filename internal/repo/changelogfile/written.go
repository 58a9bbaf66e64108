package changelogfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Written is what somebody wrote about one release.
type Written struct {
	changelog.Notes
	// Name is the file or the address that it was read from.
	Name string
	// Source is all of that.
	Source string
	// Whole is set where the file has nothing but these notes.
	Whole bool
	// Prereleases are the same changelog's sections for those that led to the release.
	Prereleases []changelog.Notes
}

// Changelog is the reader of written notes. It holds one file, or a file for each release or line.
type Changelog struct {
	files []source // newest first
}

// source is a file that is parsed on first use.
type source struct {
	textfile.File
	// version is the one in its name, if any.
	version  version.Version
	document func() (*changelog.Document, error)
}

// Read returns the changelog that the files make up, given newest first. links are the repository's, if known.
func Read(files []textfile.File, links link.Links) Changelog {
	var c Changelog
	for _, file := range files {
		c.files = append(c.files, source{file, version.Parse(VersionIn(file.Name)), sync.OnceValues(func() (*changelog.Document, error) {
			document, err := Parse(file)
			if err != nil {
				return nil, err
			}
			return document.In(links.URL, string(links.Kind)), nil
		})})
	}
	return c
}

// name is the file's, or the folder's where there are several.
func (c Changelog) name() string {
	switch len(c.files) {
	case 0:
		return DefaultName
	case 1:
		return c.files[0].Name
	}
	return filepath.Dir(c.files[0].Name) + string(filepath.Separator)
}

// All returns every release, in the order of the files.
func (c Changelog) All() (all []changelog.Notes, err error) {
	for _, file := range c.files {
		document, err := file.document()
		if err != nil {
			return nil, err
		}
		if whole, ok := WholeRelease(file.File, document); ok {
			all = append(all, whole)
		} else {
			all = append(all, document.All()...)
		}
	}
	return all, nil
}

// Find returns the notes of a version, given as for changelog.Document.Find, without its Prereleases.
func (c Changelog) Find(component, wanted string) (Written, error) {
	v, _ := outline.SplitTag(wanted)
	absent := fmt.Errorf("%w for %s", changelog.ErrNoSection, v.Text)
	for _, file := range c.filesOf(v) {
		document, err := file.document()
		if err != nil {
			return Written{}, err
		}
		notes, err := document.Find(component, wanted)
		if err == nil {
			return file.section(notes), nil
		} else if absent = err; !errors.Is(err, changelog.ErrNoSection) {
			return Written{}, fmt.Errorf("%s: %w", file.Name, err)
		}
		if v.Same(file.version) {
			if whole, ok := WholeRelease(file.File, document); ok {
				return file.whole(whole), nil
			}
		}
	}
	return Written{}, fmt.Errorf("%s has %w", c.name(), absent)
}

// filesOf returns the files with those first that are named for a version's line.
func (c Changelog) filesOf(v version.Version) []source {
	own := c.filesOfLine(v)
	return append(own, slices.DeleteFunc(slices.Clone(c.files), func(f source) bool { return f.holdsLine(v) })...)
}

func (c Changelog) filesOfLine(v version.Version) []source {
	return slices.DeleteFunc(slices.Clone(c.files), func(f source) bool { return !f.holdsLine(v) })
}

func (s source) holdsLine(v version.Version) bool {
	return !v.Numbered() || !s.version.Numbered() || s.version.SameLine(v)
}

// Section returns what the changelog says about a release, under any of its versions.
func (c Changelog) Section(release changelog.Release) (Written, error) {
	written, err := c.Find(release.Component, release.Version)
	for _, twin := range release.SameAs {
		if errors.Is(err, changelog.ErrNoSection) {
			if other, otherErr := c.Find(release.Component, twin); otherErr == nil {
				written, err = other, nil
			}
		}
	}
	for _, file := range c.filesOfLine(version.Parse(release.Version)) {
		document, parseErr := file.document()
		if parseErr != nil {
			return Written{}, parseErr
		}
		written.Prereleases = append(written.Prereleases, document.Prereleases(release.Component, release.Version)...)
	}
	return written, err
}

func (s source) whole(notes changelog.Notes) Written {
	return Written{Notes: notes, Name: s.Name, Source: string(s.Data), Whole: true}
}

func (s source) section(notes changelog.Notes) Written {
	return Written{Notes: notes, Name: s.Name, Source: string(s.Data)}
}

func linksOf(release changelog.Release) link.Links {
	return link.Links{Kind: link.Kind(release.Forge), URL: release.RepositoryURL}
}

// Section returns what a component's changelog says about a release.
func Section(w *workspace.Workspace, component *history.Component, release changelog.Release) (Written, error) {
	files, err := Existing(w, []*history.Component{component})
	if err != nil {
		return Written{}, err
	}
	return Read(files, linksOf(release)).Section(release)
}

// ReadWritten reads a file that the user named: the release's notes, or a changelog with a section for it.
func ReadWritten(dir workspace.Dir, name string, release changelog.Release) (Written, error) {
	file, err := dir.Read(name)
	if err != nil {
		return Written{}, fmt.Errorf("%w; check --file", err)
	}
	text, err := textfile.Text(file.Data)
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", file.Name, err)
	}
	return ParseWritten(file.Name, text, release)
}

// ParseWritten is ReadWritten for text at hand, such as a draft or a published release. name stands for it in errors.
func ParseWritten(name, text string, release changelog.Release) (Written, error) {
	c := Read([]textfile.File{{Name: name, Data: []byte(text), Exists: true}}, linksOf(release))
	document, err := c.files[0].document()
	if err != nil {
		return Written{}, err
	}
	if document.IsChangelog() {
		return c.Section(release)
	}
	return c.files[0].whole(document.Whole()), nil
}

// WholeRelease reads a file that is named for a release, and has no heading for it, as that release's notes.
func WholeRelease(file textfile.File, document *changelog.Document) (changelog.Notes, bool) {
	named := VersionIn(file.Name)
	if !file.Exists || strings.Count(named, ".") < 2 || document.IsChangelog() {
		return changelog.Notes{}, false
	}
	if _, err := document.Find("", named); !errors.Is(err, changelog.ErrNoSection) {
		return changelog.Notes{}, false
	}
	whole := document.Whole()
	whole.Release.Version = named
	return whole, whole.Body != ""
}

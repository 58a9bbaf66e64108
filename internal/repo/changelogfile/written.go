package changelogfile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Written is what somebody wrote about one release.
type Written struct {
	changelog.Notes
	// Name is the file or the address that it was read from.
	Name string
	// Source is all of that, and Text the notes alone, on the lines that they have there.
	Source, Text string
	// Prereleases are the same changelog's sections for those that led to the release.
	Prereleases []changelog.Notes
}

// ReadWritten reads a file that is the release's notes, or a changelog with a section for it.
func ReadWritten(dir workspace.Dir, name string, release changelog.Release) (Written, error) {
	file, err := dir.Read(name)
	if err != nil {
		return Written{}, fmt.Errorf("%w; check --file", err)
	}
	text, err := NotesText(file.Data)
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", file.Name, err)
	}
	return parseWritten(file.Name, text, release)
}

// NotesText decodes notes, but keeps invalid bytes, so that edit can name their line
// and doesn't store a replacement character.
func NotesText(data []byte) (string, error) {
	text, err := textfile.Text(data)
	if strings.ContainsRune(text, utf8.RuneError) && !utf8.Valid(data) {
		return string(data), nil
	}
	return text, err
}

func parseWritten(name, text string, release changelog.Release) (Written, error) {
	file, err := outline.Parse(text)
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", name, err)
	}
	document, err := changelog.Parse([]byte(text))
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", name, err)
	}
	if document = document.In(release.RepositoryURL, release.Forge); !isChangelog(file) {
		return Written{Notes: document.Whole(), Name: name, Source: text, Text: text}, nil
	}
	return sectionOf(name, document, release)
}

// Section returns what a component's changelog says about a release.
func Section(
	w *workspace.Workspace, component *history.Component, release changelog.Release,
) (written Written, err error) {
	files, err := Existing(w, []*history.Component{component})
	var prereleases []changelog.Notes
	for _, file := range files {
		if v := version.Parse(VersionIn(file.Name)); len(files) > 1 && release.Version != "" && v.Numbered() &&
			!v.SameLine(version.Parse(release.Version)) {
			err = cmp.Or(err, fmt.Errorf("%s: %w for %s", filepath.Dir(file.Name), changelog.ErrNoSection,
				release.Version))
			continue
		}
		document, parseErr := Parse(file)
		if parseErr != nil {
			return written, parseErr
		}
		document = document.In(release.RepositoryURL, release.Forge)
		prereleases = append(prereleases, document.Prereleases(release.Component, release.Version)...)
		if whole, ok := WholeRelease(file, document); ok &&
			version.Parse(whole.Release.Version).Same(version.Parse(release.Version)) {
			written = Written{Notes: whole, Name: file.Name, Source: string(file.Data), Text: string(file.Data)}
		} else if written.Name == "" {
			written, err = sectionOf(file.Name, document, release)
		}
	}
	if written.Prereleases = prereleases; written.Name != "" {
		return written, nil
	}
	return written, err
}

// sectionOf returns a changelog's section for a release, under any of its versions.
func sectionOf(name string, document *changelog.Document, release changelog.Release) (Written, error) {
	notes, err := document.Find(release.Component, release.Version)
	for _, twin := range release.SameAs {
		if other, otherErr := document.Find(release.Component, twin); err != nil && otherErr == nil {
			notes, err = other, nil
		}
	}
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", name, err)
	}
	source := string(document.Bytes())
	lines, above := strings.Split(source, "\n"), notes.Line
	for above < len(lines) && strings.Trim(lines[above], " \t\r=-") == "" { // blank, or the heading's underline
		above++
	}
	text := strings.Repeat("\n", above) + notes.Body
	return Written{notes, name, source, text, document.Prereleases(release.Component, release.Version)}, nil
}

var versionNumber = lazyre.New(`\d\.\d`)

// isChangelog tells a file of releases from one release's notes, whose lower
// headings may name versions too, as "Upgrading from 1.2.0" does.
func isChangelog(file *outline.File) bool {
	if len(file.Releases) == 0 {
		return false
	}
	first := file.Releases[0]
	top := slices.IndexFunc(file.Blocks, func(block markdown.Block) bool { return block.Kind == markdown.Heading })
	if top >= 0 && file.Blocks[top].Start < first.Heading.Start && file.Blocks[top].Level < first.Heading.Level {
		return !versionNumber().MatchString(file.Blocks[top].Text.In(file.Source))
	}
	return slices.ContainsFunc(file.Releases[1:], func(other *outline.Release) bool {
		return other.Heading.Level <= first.Heading.Level || other.Date.ISO() != ""
	})
}

// WholeRelease reads a file that is named for a release, and has no heading for it, as that release's notes.
func WholeRelease(file workspace.File, document *changelog.Document) (changelog.Notes, bool) {
	named := VersionIn(file.Name)
	if _, err := document.Find("", named); !file.Exists || strings.Count(named, ".") < 2 ||
		!errors.Is(err, changelog.ErrNoSection) {
		return changelog.Notes{}, false
	}
	if parsed, err := outline.Parse(string(file.Data)); err != nil || isChangelog(parsed) {
		return changelog.Notes{}, false
	}
	whole := document.Whole()
	whole.Release.Version = named
	return whole, whole.Body != ""
}

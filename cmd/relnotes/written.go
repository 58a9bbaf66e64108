package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
	"github.com/relnotes/relnotes/internal/textfile"
)

// written is what somebody wrote about one release.
type written struct {
	changelog.Notes
	// name is the file or the address that it was read from.
	name string
	// source is all of that, and text the notes alone, on the lines that they have there.
	source, text string
}

// readWritten reads a file that is the release's notes, or a changelog with a section for it.
func readWritten(path string, release changelog.Release) (written, error) {
	text, err := readNotesText(path)
	if err != nil {
		return written{}, fmt.Errorf("%w; check --file", err)
	}
	return parseWritten(path, text, release)
}

func readNotesText(path string) (string, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return "", err
	}
	text, err := textfile.Text(data)
	if strings.ContainsRune(text, utf8.RuneError) && !utf8.Valid(data) {
		return string(data), nil // so that edit can name the line, and doesn't store a replacement character
	}
	return text, err
}

func parseWritten(name, text string, release changelog.Release) (written, error) {
	file, err := outline.Parse(text)
	if err != nil {
		return written{}, fmt.Errorf("%s: %w", name, err)
	}
	document, err := changelog.Parse([]byte(text))
	if err != nil {
		return written{}, fmt.Errorf("%s: %w", name, err)
	}
	if !isChangelog(file) {
		return written{document.Whole(), name, text, text}, nil
	}
	return sectionOf(name, document, release)
}

func sectionOf(name string, document *changelog.Document, release changelog.Release) (written, error) {
	notes, err := document.Find(release.Component, release.Version)
	for _, twin := range release.SameAs {
		if other, otherErr := document.Find(release.Component, twin); err != nil && otherErr == nil {
			notes, err = other, nil
		}
	}
	if err != nil {
		return written{}, fmt.Errorf("%s: %w", name, err)
	}
	source := string(document.Bytes())
	lines, above := strings.Split(source, "\n"), notes.Line
	for above < len(lines) && strings.Trim(lines[above], " \t\r=-") == "" { // blank, or the heading's underline
		above++
	}
	return written{notes, name, source, strings.Repeat("\n", above) + notes.Body}, nil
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

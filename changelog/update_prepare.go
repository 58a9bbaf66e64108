package changelog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// prepareSeries returns the releases' series in the document, with any section that they replace taken back.
func (d *Document) prepareSeries(releases []Release, options UpdateOptions) (series, error) {
	for _, r := range releases {
		if !r.unreleased() && !r.parsed().Numbered() {
			return series{}, fmt.Errorf("%q is not a version; give one such as 1.4.0, or none for unreleased changes",
				r.Version)
		}
		if r.Date != "" && r.day().IsZero() {
			return series{}, fmt.Errorf("the date of %s is %q; write it as YYYY-MM-DD", r.Version, r.Date)
		}
	}
	first := releases[0]
	if first.RepositoryURL != "" || first.Forge != "" {
		d = d.In(first.RepositoryURL, first.Forge)
	}
	if strings.TrimSpace(d.file.Source[d.file.Start:]) == "" {
		started, err := d.withHeader()
		if err != nil {
			return series{}, err
		}
		d = started
	}
	if err := checkStructure(d.file); err != nil {
		return series{}, err
	}
	h, err := seriesOf(d, first)
	if err != nil {
		return series{}, err
	}
	return h.reopen(first, options.Replaces)
}

const newFile = "All notable changes to this project are documented in this file.\n\n" +
	"The format is based on [Keep a Changelog](https://keepachangelog.com/en/1.1.0/)."

// withHeader returns an empty document with the head of a Keep a Changelog file.
func (d *Document) withHeader() (*Document, error) {
	f := d.file
	text := f.NewHeading(1, "Changelog") + "\n" + f.Markup(newFile) + "\n\n"
	if d.links.URL == "" {
		text += f.NewHeading(2, unreleasedLabel)
	} else {
		text += f.NewHeading(2, f.Reference(unreleasedLabel)) + "\n" +
			f.NewDefinition(markdown.LinkDefinition{}, unreleasedLabel, d.links.Commits("HEAD"))
	}
	if start := f.Source[:f.Start]; strings.Contains(start, "\n") && !endsLine(start) { // front matter
		text = "\n" + text
	}
	rest := markdown.Span{Start: f.Start, End: len(f.Source)}
	return d.edited([]markdown.Edit{{Span: rest, Text: withNewline(f, 0, text)}})
}

// checkStructure refuses a file whose headings can't be trusted.
func checkStructure(f *outline.File) error {
	if n := len(f.OpenFences); n > 0 &&
		f.Trim(markdown.Span{Start: f.OpenFences[n-1].End, End: len(f.Source)}).Empty() {
		return fmt.Errorf("the code fence at line %d is never closed, which hides what follows it; close it",
			f.Line(f.OpenFences[n-1].Start))
	}
	if at := f.Conflict(); at >= 0 {
		return fmt.Errorf("a merge conflict starts at line %d; resolve it", f.Line(at))
	}
	if at := slices.IndexFunc(f.Blocks, markdown.IsItem); at >= 0 && len(f.Releases) == 0 {
		return fmt.Errorf(`there are entries (line %d) but no heading names a version, so the release has no clear place; `+
			`add a heading such as "## Unreleased" where it should go`, f.Line(f.Blocks[at].Start))
	}
	return nil
}

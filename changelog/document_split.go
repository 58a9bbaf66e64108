package changelog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// Split takes releases out of the document, for a project that starts a file for each release or line.
// The new document has their sections, with their links made inline, under this one's title.
func (d *Document) Split(releases []Release) (taken, rest *Document, err error) {
	if len(releases) == 0 {
		return nil, d, errors.New("there is no release to take out")
	}
	h, err := seriesOf(d, releases[0])
	if err != nil {
		return nil, d, err
	}
	var parts []string
	var removals []markdown.Edit
	for _, section := range h.releases {
		isSection := func(r Release) bool { return section.Is(r.parsed()) }
		if !section.Unreleased && slices.ContainsFunc(releases, isSection) {
			parts = append(parts, h.Excerpt(markdown.Span{Start: section.Start, End: section.End()}))
			removals = append(removals, markdown.Edit{Span: h.spanWithGap(section)})
			removals = append(removals, h.removeDefinition(section)...)
		}
	}
	if len(parts) == 0 {
		return nil, d, fmt.Errorf("%w for %s", ErrNoSection, releases[0].Version)
	}
	if rest, err = d.edited(removals); err != nil {
		return nil, d, err
	}
	if title := h.Blocks[0]; title.Kind == markdown.Heading && title.Start < h.Releases[0].Start &&
		title.Level < h.Releases[0].Heading.Level {
		text, own := title.Text.In(h.Source), releases[0].parsed()
		for _, old := range outline.Released(rest.file.Releases) {
			text = strings.NewReplacer(old.Version.Text, own.Text, old.Version.Line(), own.Line()).Replace(text)
		}
		parts = slices.Insert(parts, 0, strings.TrimSpace(h.Retitle(title, text)))
	}
	file, err := h.Reread(withNewline(h.File, 0, strings.Join(parts, "\n\n")+"\n"))
	return newDocument(file, d.links), rest, err
}

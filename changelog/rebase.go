package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/merge"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// ErrConflict means that the changes of two sides to one file can't both be kept.
var ErrConflict = merge.ErrConflict

// Rebase is for a document that was made from base by cutting a release, while base has gone on to become onto.
// It returns onto with that release in it. What was written under Unreleased meanwhile goes into the release's
// section, and what was taken out there is taken out of it.
func (d *Document) Rebase(release Release, base, onto *Document) (*Document, error) {
	own, _, err := d.sectionOf(release)
	if err != nil {
		return nil, err
	}
	then, now := own.in(base), own.in(onto)
	before, after := then.feeding(own, release), now.feeding(own, release)
	// With the sections that feed the release set back, the two sides are apart and can be merged by lines.
	var setBack []markdown.Edit
	if len(after) == len(before)+1 && after[0].Unreleased && !after[0].Version.Numbered() {
		setBack = append(setBack, markdown.Edit{Span: markdown.Span{Start: after[0].Heading.End, End: after[0].End()}})
	} else if len(after) != len(before) {
		return nil, ErrConflict
	}
	for i, section := range after[len(after)-len(before):] {
		setBack = append(setBack, markdown.Edit{
			Span: markdown.Span{Start: section.Start, End: section.End()},
			Text: then.Source[before[i].Start:before[i].End()],
		})
	}
	text, err := merge.Union(then.Source, now.Edited(setBack), own.Source)
	if err != nil {
		return nil, err
	}
	merged, err := own.Reread(text)
	if err != nil {
		return nil, err
	}
	old, current := then.piecesOfAll(before), now.piecesOfAll(after)
	return newDocument(merged, d.links).editSection(release,
		func(h series, section *outline.Release) []markdown.Edit {
			return h.removeBlocks(section, h.copiesOf(section, lacking(old, current)))
		},
		func(h series, section *outline.Release) []markdown.Edit {
			return h.addPieces(section, lacking(lacking(current, old), h.piecesOf(section)))
		})
}

// feeding returns the sections whose entries go into a release that the other series has: the unreleased
// changes, its own, and any that has become its own there.
func (h series) feeding(cut series, release Release) []*outline.Release {
	pending := outline.Pending(h.releases)
	return slices.DeleteFunc(slices.Clone(h.releases), func(section *outline.Release) bool {
		return section != pending && !section.Is(release.parsed()) &&
			slices.ContainsFunc(cut.releases, func(kept *outline.Release) bool {
				return kept.Version.Text == section.Version.Text
			})
	})
}

func (h series) piecesOfAll(sections []*outline.Release) (pieces []piece) {
	for _, section := range sections {
		pieces = append(pieces, h.piecesOf(section)...)
	}
	return pieces
}

// lacking returns the pieces that others don't have.
func lacking(pieces, others []piece) []piece {
	count := map[string]int{}
	for _, p := range others {
		count[p.text]++
	}
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool {
		count[p.text]--
		return count[p.text] >= 0
	})
}

// copiesOf returns where those blocks of a section start that repeat one of the pieces, perhaps with a citation added.
func (h series) copiesOf(section *outline.Release, pieces []piece) map[int]bool {
	texts := map[string]bool{}
	for _, p := range pieces {
		if texts[p.text] = true; markdown.IsItem(p.Block) {
			texts[wordingKey(strings.TrimSpace(p.text)[1:])] = true
		}
	}
	starts := h.chosen(section, func(item Item) bool { return texts[wordingKey(item.Text)] })
	for _, p := range h.piecesOf(section) {
		if texts[p.text] {
			starts[p.Start] = true
		}
	}
	return starts
}

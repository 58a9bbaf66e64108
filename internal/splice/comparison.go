package splice

import (
	"strings"

	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
)

// comparisonLine is a paragraph such as "[Full Changelog](…/compare/v1.0.0...v1.1.0)" that opens a release.
type comparisonLine struct {
	markdown.Block
	outline.Comparison
}

// comparisonLineOf takes nil for no release.
func (o *opener) comparisonLineOf(release *outline.Release) (comparisonLine, bool) {
	const maxWords = 4
	if release == nil || len(release.Body) == 0 || release.Body[0].Kind != markdown.Paragraph {
		return comparisonLine{}, false
	}
	block := release.Body[0]
	links := o.LinksIn(block.Span)
	if len(links) != 1 || !links[0].Inline || links[0].End != block.Text.End || len(strings.Fields(block.In(o.Source))) > maxWords {
		return comparisonLine{}, false
	}
	comparison, ok := outline.ParseComparison(links[0].URL.In(o.Source))
	return comparisonLine{block, comparison}, ok
}

// between returns the line for two other refs, which its text may name as well.
func (l comparisonLine) between(source, from, to string) string {
	return strings.ReplaceAll(l.Text.In(source), l.From+l.Dots+l.To, from+l.Dots+to)
}

// comparisonLineFor returns a release's line, with the gap above it, if its neighbour has one.
func (o *opener) comparisonLineFor(release Release, below int) string {
	near := o.near(below)
	if len(near) == 0 || release.PreviousTag == "" {
		return ""
	}
	model, ok := o.comparisonLineOf(near[0])
	if !ok {
		return ""
	}
	return o.style.afterHeading + model.between(o.Source, release.PreviousTag, release.end()) + "\n"
}

// relinkUnreleased makes Unreleased's comparisons start at the new release.
func (o *opener) relinkUnreleased(release Release) {
	if line, ok := o.comparisonLineOf(o.unreleased); ok {
		o.replace(line.Text, line.between(o.Source, release.tag(), line.To))
	}
	url, ok := o.URLOf(o.unreleased)
	if !ok {
		return
	}
	written := url.In(o.Source)
	if comparison, ok := outline.ParseComparison(written); ok {
		comparison.From = release.tag()
		o.replace(url, comparison.String())
	} else if base, ok := strings.CutSuffix(written, "/commits/HEAD"); ok {
		o.replace(url, base+"/compare/"+release.tag()+"...HEAD")
	}
}

// closeComparison makes the definition of a planned version end at its tag, or
// removes it if the release got another version.
func (o *opener) closeComparison(planned *outline.Release, release Release) {
	definition, defined := o.DefinitionOf(planned)
	comparison, compares := outline.ParseComparison(definition.URL.In(o.Source))
	switch {
	case !defined || !compares || !strings.Contains(definition.Label, planned.Version.Text):
	case planned.Is(release.Version):
		comparison.To = release.tag()
		o.replace(definition.URL, comparison.String())
	default:
		o.replace(markdown.Span{Start: definition.Start, End: o.LineAt(definition.End).End}, "")
	}
}

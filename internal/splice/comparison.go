package splice

import (
	"strings"

	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
)

// comparisonLineFor returns a release's line, with the gap above it, if its neighbour has one.
func (o *opener) comparisonLineFor(release Release, below int) string {
	near := o.near(below)
	if len(near) == 0 || release.PreviousTag == "" {
		return ""
	}
	model, ok := o.ComparisonLineOf(near[0])
	if !ok {
		return ""
	}
	return o.style.afterHeading + model.Between(o.Source, release.PreviousTag, release.end()) + "\n"
}

// relinkUnreleased makes Unreleased's comparisons start at the new release.
func (o *opener) relinkUnreleased(release Release) {
	if line, ok := o.ComparisonLineOf(o.unreleased); ok {
		o.replace(line.Text, line.Between(o.Source, release.tag(), line.To))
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

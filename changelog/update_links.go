package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// comparisonLineFor returns a release's line, with the gap above it, if its neighbour has one.
func (w *headingWriter) comparisonLineFor(release Release, below int) string {
	near := w.neighboursAt(below)
	if len(near) == 0 || release.PreviousTag == "" {
		return ""
	}
	model, ok := w.ComparisonLineOf(near[0])
	if !ok {
		return ""
	}
	gap := w.style.afterHeading
	if !near[0].DateLine.Empty() && !near[0].DateComesSecond() {
		gap = "\n"
	}
	return gap + model.Between(w.Source, release.PreviousTag, release.end()) + "\n"
}

// relinkUnreleased makes Unreleased's comparisons start at the new release.
func (w *headingWriter) relinkUnreleased(release Release) {
	if line, ok := w.ComparisonLineOf(w.unreleased); ok {
		w.replace(line.Text, line.Between(w.Source, release.tag(), line.To))
	}
	if url, ok := w.URLOf(w.unreleased); ok {
		w.startComparison(url, release)
	} else if definition, ok := w.Lookup(unreleasedLabel); ok { // it waits for its heading
		w.startComparison(definition.URL, release)
	}
}

// unlinkUnreleased removes the definition of a heading that is gone, unless the project keeps it for the next one.
func (w *headingWriter) unlinkUnreleased(release Release) {
	definition, defined := w.DefinitionOf(w.unreleased)
	usedElsewhere := slices.ContainsFunc(w.Links, func(link markdown.Link) bool {
		url, _ := w.Target(link)
		return url == definition.URL && w.Line(link.Start) != w.Line(w.unreleased.Heading.Text.Start)
	})
	if defined && w.habits.dropsLink && !usedElsewhere {
		w.edits = append(w.edits, w.removeDefinition(w.unreleased)...)
	} else if defined {
		w.startComparison(definition.URL, release)
	}
}

func (w *headingWriter) startComparison(url markdown.Span, release Release) {
	written, links := url.In(w.Source), release.links()
	if comparison, ok := link.ParseComparison(written); ok {
		if strings.ContainsAny(comparison.From, "0123456789") { // two branches stay as they are
			comparison.From = release.tag()
			written = comparison.String()
		}
	} else if written == links.Commits("HEAD") {
		written = links.Compare(release.tag(), "HEAD")
	} else if base, ok := strings.CutSuffix(written, "/commits/HEAD"); ok {
		written = link.Links{URL: base}.Compare(release.tag(), "HEAD")
	}
	// An underline must grow with its heading, and an ascending file writes the heading anew.
	if u := w.unreleased; w.RST && u != nil && !w.ascending && u.Heading.Start < url.Start && url.End < u.Heading.End {
		text := markdown.Apply(w.Source, u.Heading.Text, []markdown.Edit{{Span: url, Text: written}})
		w.replace(u.Heading.Span, w.Retitle(u.Heading, text))
	} else {
		w.replace(url, written)
	}
}

// closeComparison makes the definition of a planned version end at its tag, or
// removes it if the release got another version.
func (w *headingWriter) closeComparison(planned *outline.Release, release Release) {
	definition, defined := w.DefinitionOf(planned)
	comparison, compares := link.ParseComparison(definition.URL.In(w.Source))
	switch {
	case !defined || !compares || !strings.Contains(definition.Label, planned.Version.Text):
	case planned.Is(release.parsed()):
		comparison.To = release.tag()
		w.replace(definition.URL, comparison.String())
	default:
		w.edits = append(w.edits, w.removeDefinition(planned)...)
	}
}

func (w *headingWriter) definitionLike(model *outline.Release, label, url string) string {
	if _, taken := w.Lookup(label); taken || url == "" {
		return ""
	}
	definition, _ := w.DefinitionOf(model)
	return w.NewDefinition(definition, label, url)
}

// urlNear follows the nearest release whose link shows the form, as the newest may lack its definition.
func (w *headingWriter) urlNear(below int, release Release) string {
	for _, model := range w.neighboursAt(below) {
		if url := w.urlLike(model, release); url != "" {
			return url
		}
	}
	return ""
}

// urlLike returns the release's counterpart of the link in the model's heading, or "".
func (w *headingWriter) urlLike(model *outline.Release, release Release) string {
	links, comparison := release.links(), link.Comparison{}
	if span, linked := w.URLOf(model); linked {
		url, compares := span.In(w.Source), false
		if comparison, compares = link.ParseComparison(url); compares {
			if links.URL == "" {
				links = comparison.Links()
			}
		} else if own := w.withVersion(url, model, release); own != "" {
			return own
		}
	} else if model != nil {
		return ""
	}
	comparison.From, comparison.To = release.PreviousTag, release.end()
	switch {
	case comparison.From != "" && comparison.Base != "":
		return comparison.String()
	case comparison.From != "":
		return links.Compare(comparison.From, comparison.To)
	case release.unreleased():
		return links.Commits("HEAD")
	default:
		return links.Release(release.tag())
	}
}

// withVersion adapts a link to a release's own page or branch. The oldest
// release's is no model, because it had nothing to be compared with.
func (w *headingWriter) withVersion(url string, model *outline.Release, release Release) string {
	oldest := len(w.released) == 1 && release.RepositoryURL != "" && release.PreviousTag != ""
	if model.Unreleased || release.unreleased() || oldest {
		return ""
	}
	if strings.Contains(url, model.Version.Text) {
		return strings.ReplaceAll(url, model.Version.Text, release.Version)
	}
	if base, ok := strings.CutSuffix(url, model.Version.Line()); ok {
		return base + release.parsed().Line()
	}
	return ""
}

// definitionBelow returns the definition of a heading's link if it is on the very next line.
func definitionBelow(f *outline.File, release *outline.Release) markdown.Span {
	if definition, ok := f.DefinitionOf(release); ok && definition.Start == release.Heading.End {
		return markdown.Span{Start: definition.Start, End: f.LineAt(definition.End).End}
	}
	return markdown.Span{}
}

// definesInPlace reports whether each release's link is defined within its own section.
func (w *headingWriter) definesInPlace() bool {
	if len(w.released) < 2 || w.ascending {
		return false
	}
	definition, ok := w.DefinitionOf(w.released[0])
	return ok && definition.Start > w.released[0].Start && definition.Start < w.released[1].Start
}

// define puts a heading's link definition next to those of its neighbours.
func (w *headingWriter) define(heading heading, below int) {
	if heading.definition == "" {
		return
	}
	offset := w.definitionPlace(below)
	if offset < 0 {
		w.closingDefinitions += heading.definition
		return
	}
	if offset == len(w.Source) {
		w.endLine(offset)
	}
	w.write(offset, heading.definition)
}

func (w *headingWriter) definitionPlace(below int) int {
	var newer, older []markdown.LinkDefinition
	for i, release := range w.released {
		if definition, ok := w.DefinitionOf(release); ok && i < below {
			newer = append(newer, definition)
		} else if ok {
			older = append(older, definition)
		}
	}
	all := slices.Concat(newer, older)
	oldestFirst := len(all) > 1 && all[0].Start > all[len(all)-1].Start
	beside := func(definition markdown.LinkDefinition, after bool) int {
		if after {
			return w.LineAt(definition.End).End
		}
		return w.LineAt(definition.Start).Start
	}
	if len(older) > 0 {
		return beside(older[0], oldestFirst)
	}
	if len(newer) > 0 {
		return beside(newer[len(newer)-1], !oldestFirst)
	}
	if definition, ok := w.DefinitionOf(w.unreleased); ok {
		return beside(definition, true)
	}
	return -1
}

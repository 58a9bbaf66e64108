package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// headingWriter puts the headings and link definitions of new releases in their places.
type headingWriter struct {
	series
	style      style
	released   []*outline.Release // newest first
	unreleased *outline.Release
	ascending  bool
	later      func(outline.Entry) bool
	habits     habits

	edits []markdown.Edit
	// closingDefinitions have no neighbours, and go at the end of the file, after any new heading.
	closingDefinitions string
	// moved counts entries taken from Unreleased, left those kept there, and renamed the Unreleased headings replaced.
	moved, left, renamed int
}

func newHeadingWriter(h series, later func(outline.Entry) bool, habits habits) *headingWriter {
	w := &headingWriter{series: h, later: later, habits: habits, unreleased: h.find(Release{})}
	w.ascending = outline.Ascending(h.releases)
	w.released = outline.Released(outline.NewestFirst(h.releases))
	w.style = styleOf(h)
	return w
}

// addHeadings takes releases newest first.
func (w *headingWriter) addHeadings(releases []Release) {
	if slices.ContainsFunc(releases, Release.unreleased) {
		w.habits.dropsUnreleased = false
	}
	closing := slices.IndexFunc(releases, func(r Release) bool { return !r.unreleased() })
	for n := range releases {
		i := n
		if w.ascending {
			i = len(releases) - 1 - n
		}
		w.addHeading(releases[i], i == closing)
	}
	if w.closingDefinitions != "" {
		w.insertAfter(len(w.Source), w.closingDefinitions)
	}
}

// addSameCommitVersions adds to the headings of existing sections the versions that share their commits.
func (w *headingWriter) addSameCommitVersions(present []Release) {
	for _, release := range present {
		if section := w.find(release); len(release.SameAs) > 0 && !section.VersionAt.Empty() {
			unnamed := slices.DeleteFunc(append([]string{release.Version}, release.SameAs...), func(other string) bool {
				return w.find(Release{Version: other}) != nil
			})
			w.edits = append(w.edits, w.addVersions(section, unnamed))
		}
	}
}

// addHeading is told whether the release is the highest of those being opened.
func (w *headingWriter) addHeading(release Release, highest bool) {
	below, newest := w.positionOf(release)
	heading := w.headingFor(release, below)
	heading.date, heading.comparison = w.dateLineFor(release, below), w.comparisonLineFor(release, below)
	if near := w.neighboursAt(below); len(near) > 0 {
		heading.dateComesSecond = near[0].DateComesSecond()
	}
	planned := w.planned(release, highest && newest)
	if planned == nil || planned.Start == planned.Heading.Start || planned.Version.Text == "" {
		heading.text = w.anchorFor(release, below) + heading.text
	}
	if near := w.neighboursAt(below); len(near) > 0 && !heading.hasLinesBelow() && !definitionBelow(w.File, near[0]).Empty() {
		heading.comparison, heading.definition = heading.definition, ""
	}
	renames := planned != nil && w.renames(planned, release)
	if highest && newest && (!renames || planned != w.unreleased) {
		w.relinkUnreleased(release)
	}
	switch {
	case renames && planned.Version.Text == "":
		w.rename(planned, heading, release)
		w.leaveBehind(planned, w.divide(planned), len(w.Opening(planned)))
		w.unlinkUnreleased(release)
		w.moved, w.renamed = w.moved+len(planned.Entries), w.renamed+1
	case renames:
		w.rename(planned, heading, release)
		w.dropPlaceholders(planned)
		w.closeComparison(planned, release)
		w.renamed++
	case planned != nil && w.takeOver(planned, heading, release):
	case highest && newest && !w.ascending && !w.habits.headless.Empty():
		w.write(w.habits.headless.Start, w.separation(w.habits.headless.Start)+heading.lines()+w.gapBelow(heading))
	case heading.definition != "" && w.definesInPlace():
		w.insert(heading.lines()+"\n"+heading.definition, below, newest)
		return
	default:
		w.insert(heading.lines(), below, newest)
	}
	w.define(heading, below)
}

// positionOf returns the index in released of the release that the new one goes above.
// Release lines may be interleaved, so that is the highest of the lower versions.
func (w *headingWriter) positionOf(release Release) (below int, newest bool) {
	if release.unreleased() {
		return 0, true
	}
	below, newest = len(w.released), true
	own := release.parsed()
	for i, other := range w.released {
		if other.Version.Compare(own) > 0 {
			// Versions from before a change of scheme, such as a date, don't count.
			newest = newest && other.Version.Calendar() != w.released[0].Version.Calendar()
		} else if below == len(w.released) || other.Version.Compare(w.released[below].Version) > 0 {
			below = i
		}
	}
	if newest {
		return 0, true
	}
	return below, false
}

func (w *headingWriter) insert(text string, below int, newest bool) {
	switch {
	case len(w.released) == 0:
		w.insertAfter(w.endOfText(), text)
	case w.ascending && below < len(w.released):
		w.insertAfter(w.released[below].End(), text)
	case w.ascending:
		w.insertBefore(w.released[below-1].Start, text)
	case newest || below < len(w.released):
		w.insertBefore(w.released[below].Start, text)
	default:
		w.insertAfter(w.released[below-1].End(), text)
	}
}

// endOfText is before the link definitions that close the file.
func (w *headingWriter) endOfText() int {
	for _, block := range slices.Backward(w.Blocks) {
		if block.Kind != markdown.Definition {
			return block.End
		}
	}
	return len(w.Source)
}

func (w *headingWriter) insertBefore(offset int, text string) {
	w.write(offset, w.separation(offset)+text+w.style.betweenReleases)
}

// endLine ends the file's last line, once, before something is written after it.
func (w *headingWriter) endLine(offset int) {
	if !endsLine(w.Source[:offset]) &&
		!slices.ContainsFunc(w.edits, func(e markdown.Edit) bool { return e.Start == offset }) {
		w.write(offset, "\n")
	}
}

func (w *headingWriter) insertAfter(offset int, text string) {
	w.endLine(offset)
	if !blankAt(w.File, offset) {
		text += "\n"
	}
	w.write(offset, w.style.betweenReleases+text)
}

// separation returns the blank line that keeps a heading from running into the text before it.
func (w *headingWriter) separation(offset int) string {
	if offset <= w.Start || strings.TrimSpace(w.LineAt(offset-1).In(w.Prose)) == "" {
		return ""
	}
	return "\n"
}

func (w *headingWriter) write(offset int, text string) {
	w.replace(markdown.Span{Start: offset, End: offset}, text)
}

func (w *headingWriter) replace(span markdown.Span, text string) {
	w.edits = append(w.edits, markdown.Edit{Span: span, Text: withNewline(w.File, span.Start, text)})
}

package changelog

import (
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/link"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// maxNeighbours is how many releases are looked at to learn a file's style.
const maxNeighbours = 12

// heading is a release's heading, the date and comparison lines under it, and the link definition
// that it needs, each in whole lines.
type heading struct {
	text, date, comparison, definition string
	dateComesSecond                    bool
}

func (h heading) lines() string {
	if h.dateComesSecond {
		return h.text + h.comparison + h.date
	}
	return h.text + h.date + h.comparison
}

// hasLinesBelow reports whether a line follows the heading, so that the notes need a blank line above them.
func (h heading) hasLinesBelow() bool { return h.date+h.comparison != "" }

func (w *headingWriter) headingFor(release Release, below int) heading {
	model := w.modelNear(below)
	if model == nil || release.unreleased() {
		return w.plainHeading(release, below)
	}
	edits, _ := w.markupFor(model, release.Version)
	edits = append(edits, markdown.Edit{Span: model.VersionAt, Text: release.Version})
	if model.DateLine.Empty() && !model.Date.Empty() {
		if release.Date == "" {
			return w.plainHeading(release, below)
		}
		edits = append(edits, model.Date.EditTo(w.Source, release.day()))
	}
	edits = append(edits, w.addVersions(model, release.SameAs))
	var definition string
	if link, ok := w.LinkOf(model); ok {
		url := w.urlNear(below, release)
		switch {
		case link.Inline && url == "":
			edits = append(edits, markdown.Edit{Span: markdown.Span{Start: link.Start, End: link.Text.Start}},
				markdown.Edit{Span: markdown.Span{Start: link.Text.End, End: link.End}})
		case link.Inline:
			edits = append(edits, markdown.Edit{Span: link.URL, Text: url})
		default:
			label := strings.Replace(link.Label.In(w.Source), model.Version.Text, release.Version, 1)
			if link.Label != link.Text {
				edits = append(edits, markdown.Edit{Span: link.Label, Text: label})
			}
			definition = w.definitionLike(model, label, url)
		}
	}
	text := w.Retitle(model.Heading, markdown.Apply(w.Source, model.Heading.Text, edits))
	if strings.HasPrefix(text, "#") && !w.RST {
		text = strings.Repeat("#", w.levelNear(below, release.parsed(), model)) + strings.TrimLeft(text, "#")
	}
	return heading{text: text, definition: definition}
}

// addVersions returns the edit that makes a heading name other versions too, as "1.2.1 / 1.2.0" does.
func (w *headingWriter) addVersions(section *outline.Release, versions []string) markdown.Edit {
	end := section.VersionAt.End
	if link, ok := w.LinkOf(section); ok {
		end = link.End
	}
	return markdown.Insert(end, alsoNamed(w.prefixOf(section), versions))
}

// alsoNamed leaves out prereleases, which nobody looks for beside their release.
func alsoNamed(prefix string, versions []string) (text string) {
	for _, other := range versions {
		if version.Parse(other).Stable() {
			text += " / " + prefix + other
		}
	}
	return text
}

// prefixOf returns the "v" before a heading's version, if it has one.
func (w *headingWriter) prefixOf(section *outline.Release) string {
	if section != nil && strings.HasSuffix(w.Source[:section.VersionAt.Start], "v") {
		return "v"
	}
	return ""
}

// dateLineFor returns a release's line, with the gap above it, if its neighbour has one.
func (w *headingWriter) dateLineFor(release Release, below int) string {
	near := w.neighboursAt(below)
	if len(near) == 0 || near[0].DateLine.Empty() || release.Date == "" || release.unreleased() {
		return ""
	}
	line := w.DateLineLike(near[0], release.Version, release.day(), release.PreviousTag, release.end())
	return strings.TrimRight(markdown.WithLF(line), "\n") + "\n"
}

// neighboursAt returns the releases around a place, the next older one first.
func (w *headingWriter) neighboursAt(below int) []*outline.Release {
	start := max(0, min(below, len(w.released)-1))
	return w.released[start:min(len(w.released), start+maxNeighbours)]
}

// modelNear returns a heading with nothing in it that is its release's alone, such as a code name.
func (w *headingWriter) modelNear(below int) *outline.Release {
	for _, release := range w.neighboursAt(below) {
		_, adapts := w.markupFor(release, "")
		if adapts && release.Remark == "" && release.Also == nil && !release.Yanked && !release.VersionAt.Empty() {
			return release
		}
	}
	return nil
}

// ownMarkup is a comment or an anchor.
var ownMarkup = lazyre.New(`<!--.*?(?:-->|$)|<a [^<>]*>|\{:? *#[^{}]*\}`)

// markupFor returns the edits that make a heading's comments, anchors and further links another version's.
// It reports false if one of them doesn't name the model's version, so that a copy would get it wrong.
func (w *headingWriter) markupFor(model *outline.Release, version string) (edits []markdown.Edit, ok bool) {
	text := model.Heading.Text
	for _, at := range ownMarkup().FindAllStringIndex(text.In(w.Source), -1) {
		span := markdown.Span{Start: text.Start + at[0], End: text.Start + at[1]}
		own, named := renumber(span.In(w.Source), model.Version.Text, version)
		if !named {
			return nil, false
		}
		edits = append(edits, markdown.Edit{Span: span, Text: own})
	}
	main, _ := w.LinkOf(model)
	for _, other := range w.LinksIn(text) {
		url, _ := w.Target(other)
		own, named := renumber(url.In(w.Source), model.Version.Text, version)
		_, compares := link.ParseComparison(url.In(w.Source))
		switch {
		case other == main || !named:
		case !other.Inline || compares:
			return nil, false
		default:
			edits = append(edits, markdown.Edit{Span: url, Text: own})
		}
	}
	return edits, true
}

// renumber replaces a version in an anchor or an address, which may have dashes for its dots.
func renumber(text, old, version string) (string, bool) {
	for _, dot := range []string{".", "-", "_"} {
		if from := strings.ReplaceAll(old, ".", dot); strings.Contains(text, from) {
			return strings.ReplaceAll(text, from, strings.ReplaceAll(version, ".", dot)), true
		}
	}
	return text, false
}

// anchorFor returns the lines that go above a release's heading, if its neighbour has an anchor there.
func (w *headingWriter) anchorFor(release Release, below int) string {
	near := w.neighboursAt(below)
	if len(near) == 0 || release.unreleased() {
		return ""
	}
	anchor := markdown.WithLF(w.Source[near[0].Start:near[0].Heading.Start])
	if own, named := renumber(anchor, near[0].Version.Text, release.Version); named {
		return own
	}
	return ""
}

// levelNear follows files that give patch releases a smaller heading than the others.
func (w *headingWriter) levelNear(below int, v version.Version, model *outline.Release) int {
	for _, release := range w.neighboursAt(below) {
		if release.Version.IsPatch() == v.IsPatch() && (release.Heading.Level < model.Heading.Level) != v.IsPatch() &&
			release.Heading.Level < outline.LabelLevel-1 {
			return release.Heading.Level
		}
		if release.Version.IsPatch() == v.IsPatch() {
			break
		}
	}
	return model.Heading.Level
}

// plainHeading is Keep a Changelog's form, at the file's level and linked if its other headings are.
func (w *headingWriter) plainHeading(release Release, below int) heading {
	neighbour := w.unreleased
	if near := w.neighboursAt(below); len(near) > 0 {
		neighbour = near[0]
	}
	name, url := release.Version, ""
	if release.unreleased() {
		name = unreleasedLabel
	} else {
		name = w.prefixOf(neighbour) + name
	}
	if _, defined := w.DefinitionOf(neighbour); defined || neighbour == nil {
		url = w.urlLike(neighbour, release)
	}
	text := name
	if url != "" {
		text = w.Reference(name)
	}
	if !release.unreleased() {
		text = w.namePrefix(neighbour) + text + alsoNamed(w.prefixOf(neighbour), release.SameAs)
		if release.Date != "" && (neighbour == nil || neighbour.Unreleased ||
			!neighbour.Date.Empty() && neighbour.DateLine.Empty()) {
			text += " - " + release.Date
		}
	}
	if neighbour == nil {
		return heading{text: w.NewHeading(2, text), definition: w.definitionLike(nil, name, url)}
	}
	return heading{text: w.Retitle(neighbour.Heading, text), definition: w.definitionLike(neighbour, name, url)}
}

func (w *headingWriter) namePrefix(neighbour *outline.Release) string {
	if neighbour == nil || neighbour.Component == "" ||
		!strings.Contains(neighbour.Heading.In(w.Source), neighbour.Component) {
		return ""
	}
	return neighbour.Component + " "
}

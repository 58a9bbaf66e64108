package changelog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Revision says what changes in the section of a release that is written down and not tagged yet.
type Revision struct {
	// Version is the one that the heading has. Linked is one that its links may still have, or empty.
	Version, Linked string
	// Redate gives the section the release's date.
	Redate bool
	// Drop, if set, chooses entries to remove, and Take those to move here from Unreleased.
	Drop, Take func(Item) bool
}

// Revise gives a section the release's version, and removes and moves entries. It changes no other byte, so all that
// people have made of the section stays. Update adds entries to it.
func (d *Document) Revise(release Release, revision Revision) (*Document, error) {
	d = d.In(release.RepositoryURL, release.Forge)
	if err := checkStructure(d.file); err != nil {
		return nil, err
	}
	return d.editSection(Release{Component: release.Component, Version: revision.Version},
		func(h series, section *outline.Release) []markdown.Edit { return h.drop(section, revision.Drop) },
		func(h series, section *outline.Release) []markdown.Edit { return h.take(section, revision.Take) },
		func(h series, section *outline.Release) []markdown.Edit {
			return h.renumber(section, release, revision)
		})
}

// editSection takes the steps in turn, each on a fresh parse.
func (d *Document) editSection(
	release Release, steps ...func(series, *outline.Release) []markdown.Edit,
) (*Document, error) {
	for _, step := range steps {
		h, section, err := d.sectionOf(release)
		if err == nil {
			d, err = d.edited(step(h, section))
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *Document) sectionOf(release Release) (series, *outline.Release, error) {
	h, err := seriesOf(d, release)
	if err != nil {
		return h, nil, err
	}
	if section := h.find(release); section != nil {
		return h, section, nil
	}
	return h, nil, fmt.Errorf("%w for %s", ErrNoSection, release.Version)
}

// chosen returns where those entries of a section start that pass a test. Either may be nil.
func (h series) chosen(section *outline.Release, test func(Item) bool) map[int]bool {
	starts := map[int]bool{}
	if section == nil || test == nil {
		return starts
	}
	reader := h.document.readerFor(section)
	for _, entry := range section.Entries {
		if h.document.isChange(entry) && !h.IsPlaceholder(entry.Block) && test(h.document.item(entry, reader)) {
			starts[entry.Start] = true
		}
	}
	return starts
}

func (h series) drop(section *outline.Release, test func(Item) bool) []markdown.Edit {
	starts := h.chosen(section, test)
	edits, only := h.removeBlocks(section, starts), map[string]bool{}
	if edits == nil {
		return nil
	}
	// A link definition goes with the last entry that uses it.
	for _, block := range section.Body {
		for _, link := range h.LinksIn(block.Span) {
			if label := markdown.FoldLabel(link.Label.In(h.Source)); starts[block.Start] && !link.Inline {
				only[label] = true
			}
		}
	}
	for _, link := range h.Links {
		isDropped := func(edit markdown.Edit) bool { return edit.Start <= link.Start && link.End <= edit.End }
		if label := markdown.FoldLabel(link.Label.In(h.Source)); only[label] && !slices.ContainsFunc(edits, isDropped) {
			delete(only, label)
		}
	}
	for _, definition := range h.Definitions {
		if only[markdown.FoldLabel(definition.Label)] {
			edits = append(edits, markdown.Edit{Span: markdown.Span{Start: definition.Start, End: h.LineAt(definition.End).End}})
		}
	}
	return edits
}

// removeBlocks also removes the headings that have nothing left under them.
func (h series) removeBlocks(section *outline.Release, starts map[int]bool) []markdown.Edit {
	if len(starts) == 0 {
		return nil
	}
	lost, kept := map[*outline.Section]bool{}, map[*outline.Section]bool{}
	for _, own := range section.Sections {
		for _, block := range own.Blocks {
			for s := own; s != nil; s = s.Parent {
				lost[s], kept[s] = lost[s] || starts[block.Start], kept[s] || !starts[block.Start]
			}
		}
	}
	gone := make([]bool, len(section.Body))
	for i, block := range section.Body {
		gone[i] = starts[block.Start]
	}
	for _, s := range section.Sections {
		if at := slices.Index(section.Body, s.Heading); at >= 0 && lost[s] && !kept[s] {
			gone[at] = true
		}
	}
	w := newHeadingWriter(h, nil, habits{})
	w.remove(section, gone)
	return w.edits
}

func (h series) take(section *outline.Release, test func(Item) bool) []markdown.Edit {
	pending := outline.Pending(h.releases)
	starts := h.chosen(pending, test)
	if len(starts) == 0 {
		return nil
	}
	pieces := slices.DeleteFunc(h.piecesOf(pending), func(p piece) bool { return !starts[p.Start] })
	return append(h.removeBlocks(pending, starts), h.addPieces(section, pieces)...)
}

// piece is a block of a section, ready to be written into another.
type piece struct {
	markdown.Block
	text string
	// title and heading are those of the section that it stands in, or empty.
	title, heading string
}

func (h series) piecesOf(release *outline.Release) (pieces []piece) {
	lines := func(block markdown.Block) string {
		return strings.TrimRight(markdown.WithLF(block.In(h.Source)), "\n") + "\n"
	}
	var title, heading string
	sections := release.Sections
	for _, block := range release.Body[len(h.Opening(release)):] {
		if len(sections) > 0 && sections[0].Heading == block {
			title, heading, sections = sections[0].Title, lines(block), sections[1:]
		} else if !h.IsPlaceholder(block) {
			pieces = append(pieces, piece{block, lines(block), title, heading})
		}
	}
	return pieces
}

// addPieces writes each under the heading that it had, which goes last in the release if it is new there.
func (h series) addPieces(into *outline.Release, pieces []piece) []markdown.Edit {
	out, top := newWriter(h.File), into.Body
	if len(into.Sections) > 0 {
		top = top[:slices.Index(top, into.Sections[0].Heading)]
	}
	lastOf := func(heading markdown.Block, blocks []markdown.Block) markdown.Block {
		return append([]markdown.Block{heading}, blocks...)[len(blocks)]
	}
	last := map[string]markdown.Block{"": lastOf(into.Heading, top)}
	for _, section := range slices.Backward(into.Sections) {
		last[sectionKey(section.Title)] = lastOf(section.Heading, section.Blocks)
	}
	var fresh []string
	texts, inList := map[string]string{}, map[string]bool{}
	for _, p := range pieces {
		key := sectionKey(p.title)
		before, known := last[key]
		if _, started := texts[key]; !started {
			if inList[key] = known && markdown.IsItem(before); !known {
				fresh, texts[key] = append(fresh, key), "\n"+p.heading
			}
		}
		if !inList[key] || !markdown.IsItem(p.Block) {
			texts[key] += "\n"
		}
		texts[key], inList[key] = texts[key]+p.text, markdown.IsItem(p.Block)
	}
	for key, block := range last {
		if texts[key] != "" {
			out.after(block.End, "", texts[key])
		}
	}
	for _, key := range fresh {
		out.after(into.End(), "", texts[key])
	}
	return out.edits()
}

// renumber sets the version wherever it belongs to the heading: there, in the lines that open
// the section, in its link and images, and in Unreleased's comparison.
func (h series) renumber(section *outline.Release, release Release, revision Revision) (edits []markdown.Edit) {
	if revision.Redate && !section.Date.Empty() && !release.day().IsZero() && section.Date.ISO() != release.Date {
		edits = append(edits, section.Date.EditTo(h.Source, release.day()))
	}
	former := cmp.Or(revision.Linked, revision.Version)
	if former == release.Version && revision.Version == release.Version {
		return h.inHeading(section, edits, section.Heading.Level)
	}
	old := regexp.MustCompile(`(?:^|[^\d.]|\.\.)(` + regexp.QuoteMeta(revision.Version) + `|` +
		regexp.QuoteMeta(former) + `)(?:$|[^\w.-]|\.\.|\.?\s|\.$)`)
	for _, span := range h.namingSpans(section, old) {
		for from := span.Start; ; {
			at := old.FindStringSubmatchIndex(h.Source[from:span.End])
			if at == nil {
				break
			}
			found := markdown.Span{Start: from + at[2], End: from + at[3]}
			edits, from = append(edits, markdown.Edit{Span: found, Text: release.Version}), found.End
		}
	}
	return h.inHeading(section, edits, h.levelFor(section, release.parsed()))
}

func (h series) namingSpans(section *outline.Release, old *regexp.Regexp) []markdown.Span {
	spans := []markdown.Span{{Start: section.Start, End: section.Heading.End}}
	for _, block := range h.Opening(section) {
		spans = append(spans, block.Span)
	}
	for _, image := range h.Images(section) {
		spans = append(spans, image.Ref)
	}
	for _, definition := range h.Definitions {
		if named, _ := outline.SplitTag(definition.Label); named.Numbered() && old.MatchString(named.Text) {
			spans = append(spans, definition.Span)
		}
	}
	if pending := outline.Pending(h.releases); pending != nil {
		url, _ := h.URLOf(pending)
		line, _ := h.ComparisonLineOf(pending)
		spans = append(spans, url, line.Span)
	}
	return spans
}

// levelFor follows files that give patch releases a smaller heading than the others.
func (h series) levelFor(section *outline.Release, v version.Version) int {
	if v.IsPatch() == section.Version.IsPatch() {
		return section.Heading.Level
	}
	return newHeadingWriter(h, nil, habits{}).levelNear(0, v, section)
}

// inHeading turns the edits within a heading into one, since its marks and its underline may have to follow.
func (h series) inHeading(section *outline.Release, edits []markdown.Edit, level int) (all []markdown.Edit) {
	heading := section.Heading
	var inside []markdown.Edit
	for _, edit := range edits {
		if edit.Start >= heading.Text.Start && edit.End <= heading.Text.End {
			inside = append(inside, edit)
		} else {
			all = append(all, edit)
		}
	}
	if inside == nil {
		return all
	}
	text := h.Retitle(heading, markdown.Apply(h.Source, heading.Text, inside))
	if strings.HasPrefix(text, "#") {
		text = strings.Repeat("#", level) + strings.TrimLeft(text, "#")
	}
	return append(all, markdown.Edit{Span: heading.Span, Text: withNewline(h.File, heading.Start, text)})
}

// Repeats reports whether the item has an entry's words and no others. format is as in UpdateOptions.
func (item Item) Repeats(entry Entry, format func(Entry, string) (string, error)) bool {
	words := func(text string) string { return outline.Letters(withoutLabels(text)) }
	return slices.ContainsFunc([]Entry{entry, entry.AsFix()}, func(entry Entry) bool {
		text := entry.body()
		if format != nil {
			entry.Text, entry.Migration = firstParagraph(text), ""
			own, _ := format(entry, "") // a form that fails repeats nothing
			text = own + text[len(entry.Text):]
		}
		return words(text) == words(item.Text)
	})
}

// IsGenerated reports whether a release's section is what Update would write, with nothing of a person's in it.
func (d *Document) IsGenerated(release Release, options UpdateOptions) bool {
	d = d.In(release.RepositoryURL, release.Forge)
	h, section, err := d.sectionOf(release)
	if err != nil || slices.ContainsFunc(release.Entries, func(entry Entry) bool { return entry.FromChangelog }) {
		return false
	}
	without, err := d.edited(append(h.removeDefinition(section), markdown.Edit{Span: h.spanWithGap(section)}))
	if err != nil {
		return false
	}
	options.Later = func(Item) bool { return true }
	updated, err := without.Update([]Release{release}, options)
	if err != nil {
		return false
	}
	fresh, again, err := updated.Document.sectionOf(release)
	return err == nil && slices.Equal(h.wordsOf(section), fresh.wordsOf(again))
}

// wordsOf leaves out the date and comparison lines, and how the text is wrapped.
func (h series) wordsOf(section *outline.Release) []string {
	return strings.Fields(h.document.text(section.Body[len(h.Opening(section)):]))
}

// Excerpt returns a version's heading and section as a file of their own.
func (d *Document) Excerpt(component, version string) (string, error) {
	h, section, err := d.sectionOf(Release{Component: component, Version: version})
	if err != nil {
		return "", err
	}
	return h.Excerpt(markdown.Span{Start: section.Start, End: section.End()}) + "\n", nil
}

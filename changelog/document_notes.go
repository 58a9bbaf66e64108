package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

func (d *Document) notes(from *outline.Release) Notes {
	f, reader := d.file, d.readerFor(from)
	notes := Notes{Line: f.Line(from.Heading.Start), Body: d.text(from.Body), Blank: f.IsBlank(from)}
	release := Release{Component: from.Component, Yanked: from.Yanked}
	if from.Unreleased {
		notes.Planned = from.Version.Text
	} else {
		release.Version, release.Date = from.Version.Text, from.Date.ISO()
	}
	for _, version := range from.Also {
		release.SameAs = append(release.SameAs, version.Text)
	}
	for _, image := range f.Images(from) {
		release.Images = append(release.Images, Image{Ref: image.Ref.In(f.Source)})
	}
	listing, cited := map[*outline.Section]bool{}, d.citedInProse(from, reader)
	for _, entry := range from.Entries {
		if listing[entry.Section] = true; d.isChange(entry) {
			item := d.item(entry, reader)
			notes.Items, cited = append(notes.Items, item), append(cited, item.Refs)
		}
	}
	notes.Items, release.Highlights = cutHighlights(notes.Items)
	for _, item := range notes.Items {
		release.Entries = append(release.Entries, item.Entry)
	}
	for _, section := range from.Sections {
		if !listing[section] && section.Topic != classify.Images &&
			slices.ContainsFunc(section.Blocks, outline.IsContent) {
			release.Sections = append(release.Sections, Section{Title: section.Title, Body: d.text(section.Blocks)})
		}
	}
	release.Intro = d.text(slices.DeleteFunc(slices.Clone(intro(from)), func(block markdown.Block) bool {
		return block == from.DateLine || f.ListsImages(block)
	}))
	notes.Release, notes.Cited = release, joinAll(cited)
	notes.Numbers = reader.Numbers(f.Document, markdown.Span{Start: from.Heading.End, End: from.End()})
	return notes
}

const highlightsTitle = "Highlights"

// cutHighlights takes out the lines under Highlights that are about changes with entries of their own.
func cutHighlights(all []Item) (items []Item, highlights []Highlight) {
	isHighlight := func(item Item) bool {
		return len(item.Headings) > 0 && strings.EqualFold(item.Headings[len(item.Headings)-1], highlightsTitle)
	}
	for _, item := range all {
		hasEntry := func(other Item) bool { return !isHighlight(other) && other.Overlaps(item.Refs) }
		if isHighlight(item) && slices.ContainsFunc(all, hasEntry) {
			highlights = append(highlights, Highlight{Text: item.Text, Refs: item.Refs})
		} else {
			items = append(items, item)
		}
	}
	return items, highlights
}

func joinAll(all []Refs) (joined Refs) {
	for _, refs := range all {
		joined.PRs = append(joined.PRs, refs.PRs...)
		joined.Backports = append(joined.Backports, refs.Backports...)
		joined.Commits = append(joined.Commits, refs.Commits...)
	}
	return joined.Join(Refs{})
}

// isChange tells an entry from an item in a list of images or of people.
func (d *Document) isChange(entry outline.Entry) bool {
	return !entry.Section.Under(classify.Images) && !entry.Section.Under(classify.Contributors) &&
		!d.file.ListsImages(entry.Block)
}

// intro returns the blocks before the first section or entry.
func intro(release *outline.Release) []markdown.Block {
	end := slices.IndexFunc(release.Body, func(block markdown.Block) bool {
		return block.Kind == markdown.Item ||
			len(release.Sections) > 0 && block.Start == release.Sections[0].Heading.Start
	})
	if end < 0 {
		return release.Body
	}
	return release.Body[:end]
}

func (d *Document) text(blocks []markdown.Block) string {
	if len(blocks) == 0 {
		return ""
	}
	return d.file.Standalone(markdown.Span{Start: blocks[0].Start, End: blocks[len(blocks)-1].End})
}

func (d *Document) item(entry outline.Entry, reader cite.Reader) Item {
	f := d.file
	read := reader.Read(f.Document, entry.Text)
	item := Item{Line: f.Line(entry.Start), Column: f.Column(entry.Text.Start), Markdown: f.Unindented(entry.Text)}
	item.Entry = Entry{Text: read.Text, Breaking: entry.Breaking, Refs: Refs(read.Refs)}
	item.Section, _ = cutTag(read.Text)
	item.takeTopic(topicOfTag(item.Section))
	for section := entry.Section; section != nil; section = section.Parent {
		item.Headings = slices.Insert(item.Headings, 0, section.Title)
		item.takeTopic(section.Topic)
		if section.Topic == "" && item.Area == "" {
			item.Area = section.Title
		}
	}
	if tag, _ := cutAnyTag(read.Text); item.Kind == "" { // under a kind, "fix:" is left over from a title
		item.takeTopic(classify.TopicOf(tag.name))
	}
	switch {
	case item.Kind == "":
		item.Kind, item.KindGuessed = Changed, true
	case item.Dependency && item.Kind != Security && item.Kind != Fixed: // a dropped module is no removal for users
		item.Kind = Changed
	}
	item.Area = cmp.Or(item.Area, General)
	return item
}

// takeTopic is called with the innermost topic first.
func (item *Item) takeTopic(topic classify.Topic) {
	item.Dependency = item.Dependency || topic == classify.Dependencies
	if item.Kind == "" && topic.Kind() {
		item.Kind = Kind(topic)
	}
}

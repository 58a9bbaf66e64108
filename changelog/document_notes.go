package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
)

func (d *Document) notes(from *outline.Release) Notes {
	f := d.file
	notes := Notes{Line: f.Line(from.Heading.Start), Body: d.text(from.Body)}
	release := Release{Component: from.Component, Yanked: from.Yanked}
	if !from.Unreleased {
		release.Version, release.Date = from.Version.Text, from.Date.ISO()
	}
	for _, version := range from.Also {
		release.SameAs = append(release.SameAs, version.Text)
	}
	for _, image := range f.Images(from) {
		release.Images = append(release.Images, Image{Ref: image.Ref.In(f.Source)})
	}
	listing := map[*outline.Section]bool{}
	for _, entry := range from.Entries {
		listing[entry.Section] = true
		if !entry.Section.Under(outline.Images) && !entry.Section.Under(outline.Contributors) && !f.ListsImages(entry.Block) {
			item := d.item(entry)
			notes.Items, release.Entries = append(notes.Items, item), append(release.Entries, item.Entry)
		}
	}
	for _, section := range from.Sections {
		if body := section.Blocks; !listing[section] && section.Topic != outline.Images && slices.ContainsFunc(body, outline.IsContent) {
			release.Sections = append(release.Sections, Section{Title: section.Title, Body: d.text(body)})
		}
	}
	release.Intro = d.text(slices.DeleteFunc(slices.Clone(intro(from)), f.ListsImages))
	notes.Release = release
	return notes
}

// intro returns the blocks before the first section or entry.
func intro(release *outline.Release) []markdown.Block {
	end := slices.IndexFunc(release.Body, func(block markdown.Block) bool {
		return block.Kind == markdown.Item || len(release.Sections) > 0 && block.Start == release.Sections[0].Heading.Start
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

func (d *Document) item(entry outline.Entry) Item {
	f := d.file
	column := f.Column(entry.Text.Start)
	written := f.Unindented(entry.Text)
	item := Item{Line: f.Line(entry.Start), Column: column, Markdown: written}
	item.Entry = Entry{Text: withoutReferences(written), Breaking: entry.Breaking, Refs: Refs{PRs: f.Cited(entry.Text)}}
	if tag := f.TagOf(entry); outline.TopicOf(tag).Kind() {
		item.Kind = Kind(outline.TopicOf(tag))
	}
	for section := entry.Section; section != nil; section = section.Parent {
		item.Headings = slices.Insert(item.Headings, 0, section.Title)
		switch {
		case section.Topic.Kind() && item.Kind == "":
			item.Kind = Kind(section.Topic)
		case section.Topic == outline.Dependencies:
			item.Dependency = true
		case section.Topic == "" && item.Area == "":
			item.Area = section.Title
		}
	}
	if item.Kind == "" {
		item.Kind, item.KindGuessed = Changed, true
	}
	if item.Area == "" {
		item.Area = General
	}
	return item
}

const (
	reference  = `(?:\[(?:\\?#|GH-)\d+\](?:\([^\s()]*\))?|#\d+)`
	references = reference + `(?:,? ` + reference + `)*`
)

var blankLine = lazyre.New(`[ \t]*\n[ \t]*\n`)

var closingReferences = lazyre.New(`(?:\s+(?:\((?:backport )?` + references + `\)|` + references + `))+$`)

// withoutReferences removes the "#1, #2" or "(#1)" that closes the first paragraph.
func withoutReferences(text string) string {
	first := text
	if gap := blankLine().FindStringIndex(text); gap != nil {
		first = text[:gap[0]]
	}
	if first == "" || !strings.ContainsAny(first[len(first)-1:], "0123456789)]") {
		return text
	}
	return closingReferences().ReplaceAllString(first, "") + text[len(first):]
}

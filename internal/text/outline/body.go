package outline

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const maxLabelSize = 80

// Section is a heading within a release, or a paragraph that serves as one.
type Section struct {
	Heading markdown.Block
	// Title is the heading's text without emphasis or a closing colon.
	Title  string
	Topic  classify.Topic
	Level  int
	Parent *Section
	// Blocks run to the next section at any level.
	Blocks []markdown.Block
	// Filled is set if it, or a section within it, has content.
	Filled bool
	// breaking is set if it, or a section that it is within, is marked as breaking.
	breaking bool
}

// Under reports whether the section, which may be nil, is about the topic or within one that is.
func (s *Section) Under(topic classify.Topic) bool {
	for ; s != nil; s = s.Parent {
		if s.Topic == topic {
			return true
		}
	}
	return false
}

// dropVersion reads a heading such as "Bug fixes - 1.2.0", which names its release only to be unique.
func (s *Section) dropVersion(version string) {
	if name, named := strings.CutSuffix(strings.TrimSuffix(s.Title, ")"), version); named && version != "" {
		if name = strings.TrimRight(strings.TrimSuffix(name, "v"), " -–(:"); classify.TopicOf(name) != "" {
			s.Title, s.Topic = name, classify.TopicOf(name)
		}
	}
}

// Entry is a top-level list item, or a paragraph or quotation that announces a breaking change.
type Entry struct {
	markdown.Block
	// Section is nil before the release's first section.
	Section  *Section
	Breaking bool
}

func (f *File) readBody(release *Release) {
	var section *Section
	release.Entries = make([]Entry, 0, len(release.Body))
	opening := len(f.Opening(release))
	for i, block := range release.Body {
		if i < opening {
			continue
		}
		if next := f.sectionAt(block, release.Body[i+1:]); next != nil {
			next.dropVersion(release.Version.Text)
			for next.Parent = section; next.Parent != nil && next.Parent.Level >= next.Level; {
				next.Parent = next.Parent.Parent
			}
			name, _, _ := strings.Cut(next.Title, " (") // "Urgent Upgrade Notes (read this first)"
			next.breaking = classify.TopicOf(name) == classify.Breaking || classify.MarksBreaking(next.Title) ||
				next.Parent != nil && next.Parent.breaking
			section, release.Sections = next, append(release.Sections, next)
			continue
		}
		// In Prometheus' template, "BREAKING CHANGES:" is empty and the bare tags below it start the other entries.
		if section != nil && section.breaking && section.Level == LabelLevel && section.Parent == nil && f.isBareTag(block) {
			section = nil
		}
		// A bulleted section ends with its nested list.
		if section != nil && section.Heading.Level == LabelLevel && block.Text.Start-block.Start <= section.Heading.Text.Start-section.Heading.Start {
			section = nil
		}
		if section != nil {
			section.Blocks = release.Body[i-len(section.Blocks) : i+1 : i+1]
		}
		for s := section; s != nil && IsContent(block); s = s.Parent {
			s.Filled = true
		}
		if entry, ok := f.entryAt(block, section, release.Body[i+1:]); ok {
			release.Entries = append(release.Entries, entry)
		}
	}
}

func (f *File) entryAt(block markdown.Block, section *Section, rest []markdown.Block) (Entry, bool) {
	quoted := block.Kind == markdown.Other && strings.HasPrefix(block.Text.In(f.Source), ">")
	if block.Kind != markdown.Item && block.Kind != markdown.Paragraph && !quoted || f.IsPlaceholder(block) {
		return Entry{}, false
	}
	entry := Entry{block, section, classify.MarksBreaking(block.Text.In(f.Prose))}
	underBreaking := section != nil && section.breaking
	if block.Kind == markdown.Item {
		entry.Breaking = entry.Breaking || underBreaking
		return entry, true
	}
	// Under a heading of breaking changes, prose that leads to no list is one entry.
	if !underBreaking || f.isSubtitle(block) ||
		slices.IndexFunc(section.Blocks, f.isStatement) < len(section.Blocks)-1 ||
		len(rest) > 0 && rest[0].Kind == markdown.Item {
		return entry, entry.Breaking
	}
	for i, next := range rest {
		if next.Kind == markdown.Item || !IsContent(next) || f.sectionAt(next, rest[i+1:]) != nil ||
			classify.MarksBreaking(next.In(f.Prose)) {
			break
		}
		entry.Text.End = next.Text.End
	}
	entry.Breaking = true
	return entry, true
}

// isSubtitle reports whether a block is an aside to its heading, such as "*(Read this before you upgrade)*".
func (f *File) isSubtitle(block markdown.Block) bool {
	text := strings.Trim(block.Text.In(f.Source), "*_> ")
	return block.Kind != markdown.Item && strings.HasPrefix(text, "(") && strings.Index(text, ")") == len(text)-1
}

func (f *File) isStatement(block markdown.Block) bool {
	return IsContent(block) && !f.isSubtitle(block)
}

func (f *File) sectionAt(block markdown.Block, rest []markdown.Block) *Section {
	text := block.Text.In(f.Source)
	if block.Kind != markdown.Heading &&
		(block.Kind != markdown.Paragraph || len(text) > maxLabelSize || strings.ContainsAny(text, "\r\n[<")) {
		return nil
	}
	if len(text) <= maxTitleSize {
		text = f.visibleText(block.Text)
	}
	title := strings.Trim(text, "*_: \t")
	section := &Section{Heading: block, Title: title, Topic: classify.TopicOf(title), Level: block.Level}
	if block.Kind == markdown.Heading && f.isSubtitle(block) {
		section.Topic = classify.OtherSection
	}
	if block.Kind == markdown.Heading {
		return section
	}
	section.Level = LabelLevel
	shouted := title == strings.ToUpper(title) && title != strings.ToLower(title)
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(strings.TrimSuffix(text, ":"), "**")
	leadsList := len(rest) > 0 && rest[0].Kind == markdown.Item
	if section.Topic != "" || block.Level == LabelLevel || leadsList && (shouted || bold) && len(words(title)) <= 4 &&
		!strings.ContainsAny(title, ":`") {
		return section
	}
	return nil
}

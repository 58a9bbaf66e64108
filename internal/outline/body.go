package outline

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/markdown"
)

const maxLabelSize = 80

// Section is a heading within a release, or a paragraph that serves as one.
type Section struct {
	Heading markdown.Block
	// Title is the heading's text without emphasis or a closing colon.
	Title  string
	Topic  Topic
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
func (s *Section) Under(topic Topic) bool {
	for ; s != nil; s = s.Parent {
		if s.Topic == topic {
			return true
		}
	}
	return false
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
	for i, block := range release.Body {
		if next := f.sectionAt(block, release.Body[i+1:]); next != nil {
			for next.Parent = section; next.Parent != nil && next.Parent.Level >= next.Level; {
				next.Parent = next.Parent.Parent
			}
			next.breaking = next.Topic == Breaking || MarksBreaking(next.Title) || next.Parent != nil && next.Parent.breaking
			section, release.Sections = next, append(release.Sections, next)
			continue
		}
		if section != nil {
			section.Blocks = append(section.Blocks, block)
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
	if block.Kind != markdown.Item && block.Kind != markdown.Paragraph && !quoted || f.SaysNothing(block) {
		return Entry{}, false
	}
	entry := Entry{block, section, MarksBreaking(block.Text.In(f.Prose))}
	underBreaking := section != nil && section.breaking
	if block.Kind == markdown.Item {
		entry.Breaking = entry.Breaking || underBreaking
	} else if underBreaking && len(section.Blocks) == 1 && (len(rest) == 0 || rest[0].Kind != markdown.Item) {
		entry.Breaking = true
	}
	return entry, block.Kind == markdown.Item || entry.Breaking
}

func (f *File) sectionAt(block markdown.Block, rest []markdown.Block) *Section {
	text := block.Text.In(f.Source)
	if block.Kind != markdown.Heading && (block.Kind != markdown.Paragraph || len(text) > maxLabelSize || strings.ContainsAny(text, "\r\n[<")) {
		return nil
	}
	if len(text) <= maxTitleSize {
		text = f.visible(block.Text)
	}
	title := strings.Trim(text, "*_: \t")
	section := &Section{Heading: block, Title: title, Topic: TopicOf(title), Level: block.Level}
	if block.Kind == markdown.Heading {
		return section
	}
	section.Level = LabelLevel
	shouted := title == strings.ToUpper(title) && title != strings.ToLower(title)
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(strings.TrimSuffix(text, ":"), "**")
	leadsList := len(rest) > 0 && rest[0].Kind == markdown.Item
	if section.Topic != "" || leadsList && (shouted || bold) && len(words(title)) <= 4 && !strings.ContainsAny(title, ":`") {
		return section
	}
	return nil
}

var nothingPattern = lazyre.New(`^(|none|n a|nil|empty|tb[ad]|todo|nothing( (yet|here|new|so far|to report)\b.*)?|none yet|` +
	`(there (are|were) |this (release|version) (has|contains) )?no (\w+ ){0,2}changes?( yet| (were|are) \w+)?( in this (release|version))?)$`)

// SaysNothing reports whether a block only holds a place, as "- Nothing yet." does.
func (f *File) SaysNothing(block markdown.Block) bool {
	text := block.Text.In(f.Source)
	if len(text) > maxLabelSize || block.Kind != markdown.Item && block.Kind != markdown.Paragraph {
		return false
	}
	return nothingPattern().MatchString(NameOf(text))
}

// Vacant reports whether a release has only what waits for entries: headings, hints, placeholders and its comparison line.
func (f *File) Vacant(release *Release) bool {
	line, _ := f.ComparisonLineOf(release)
	frame := map[markdown.Block]bool{line.Block: true}
	for _, section := range release.Sections {
		frame[section.Heading] = true
	}
	return !slices.ContainsFunc(release.Body, func(block markdown.Block) bool { return IsContent(block) && !frame[block] && !f.SaysNothing(block) })
}

// TagOf returns the "BUGFIX" of an entry that starts with "[BUGFIX]", or "".
func (f *File) TagOf(entry Entry) string {
	text, opened := strings.CutPrefix(entry.Text.In(f.Prose), "[")
	tag, rest, _ := strings.Cut(text, "]")
	if !opened || len(tag) > maxLabelSize || !strings.HasPrefix(rest, " ") || TopicOf(tag) == "" {
		return ""
	}
	return tag
}

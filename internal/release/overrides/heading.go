package overrides

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/render"
)

// placement is what the headings above an entry say of it.
type placement struct {
	area, section string
	// kind is what the heading kindTitle stands for.
	kind                 changelog.Kind
	kindTitle            string
	breaking, dependency bool
}

// keepSections leaves the sections only the blocks that are to be read, and returns one for those before the first.
func (r *reader) keepSections(sections []*outline.Section, blocks []markdown.Block) *outline.Section {
	top, starts := &outline.Section{}, map[int]*outline.Section{}
	for _, section := range sections {
		starts[section.Heading.Start] = section
	}
	current, kept := top, map[*outline.Section]bool{}
	for at, block := range blocks {
		next := starts[block.Start]
		if next == nil || block.Kind != markdown.Heading && !r.leadsEntries(next, blocks[at+1:]) {
			current.Blocks = append(current.Blocks, block)
			continue
		}
		parent := next.Parent
		for parent != nil && !kept[parent] {
			parent = parent.Parent
		}
		if parent == nil {
			parent = top
		}
		next.Blocks, next.Title = nil, unescaped(next.Title)
		current, kept[next], r.children[parent] = next, true, append(r.children[parent], next)
	}
	return top
}

// leadsEntries reports whether a label such as "BUG FIXES:" is the heading of entries, and not a part of some text.
func (r *reader) leadsEntries(label *outline.Section, rest []markdown.Block) bool {
	if strings.Contains(r.release.Intro, r.text(label.Heading)+"\n") || len(rest) == 0 {
		return false
	}
	_, known := r.knownHeading(label, placement{})
	return r.isChangelog || known && r.isEntry(rest[0])
}

// all returns the blocks of a section and of those within it, without its own heading.
func (r *reader) all(s *outline.Section) []markdown.Block {
	blocks := slices.Clone(s.Blocks)
	for _, child := range r.children[s] {
		blocks = append(append(blocks, child.Heading), r.all(child)...)
	}
	return blocks
}

// isLine reports whether a block could be an entry. A paragraph is one if it announces a break and cites the change.
func (r *reader) isLine(block markdown.Block) bool {
	_, isItem := r.items[r.doc.Line(block.Start)]
	return markdown.IsItem(block) || isItem && slices.ContainsFunc(r.bullet(block).refs, r.inRelease)
}

// isEntry reports whether a block is a line that cites a change of the release or is one of its entries.
func (r *reader) isEntry(block markdown.Block) bool {
	return r.isLine(block) &&
		(r.texts[markdown.OneLine(r.bullet(block).text)] || slices.ContainsFunc(r.bullet(block).refs, r.inRelease))
}

// isCitedOnlyHere reports whether a block is an entry that relnotes' own headings don't have.
func (r *reader) isCitedOnlyHere(block markdown.Block) bool {
	if r.isChangelog && r.isLine(block) && r.texts[markdown.OneLine(r.bullet(block).text)] {
		return true // a change may have entries under several headings
	}
	return r.isEntry(block) && !slices.ContainsFunc(r.bullet(block).refs, func(one ref) bool { return r.listed[one] })
}

func (r *reader) byProvider() bool {
	return r.layout == render.ByProvider || r.layout == render.ByProviderKind
}

// knownHeading reads a heading that is one of the release's areas or sections, or whose topic is for entries.
func (r *reader) knownHeading(s *outline.Section, above placement) (placement, bool) {
	next := above
	section := slices.IndexFunc(r.release.SectionOrder, func(name string) bool { return strings.EqualFold(name, s.Title) })
	showsSections := r.isChangelog || r.layout == render.ByKind || r.layout == render.ByProviderKind && above.area != ""
	switch {
	case s.Topic == classify.Breaking:
		next.breaking, next.kindTitle = true, s.Title
	case s.Topic == classify.Dependencies:
		next.dependency = true
	case section >= 0 && showsSections:
		next.section = r.release.SectionOrder[section]
	case r.isArea(s.Title) && (!s.Topic.Kind() || r.byProvider() && above.area == "" && !r.isChangelog):
		next.area = s.Title
	case !s.Topic.Kind():
		return above, false
	case !above.dependency: // "Removed" among the dependencies is no removal for users
		next.kind, next.kindTitle = changelog.Kind(s.Topic), s.Title
	}
	return next, true
}

// isOwnHeading reports whether a heading is one that relnotes writes over entries. Any other needs some to prove it.
func (r *reader) isOwnHeading(s *outline.Section, above placement) bool {
	next, known := r.knownHeading(s, above)
	return known && (r.isChangelog || next.area != above.area || next.section != above.section || isLayoutsKind(s.Title) ||
		sliceutil.ContainsFold([]string{"Breaking changes", "Dependencies"}, s.Title) ||
		r.layout == render.Flat && strings.EqualFold(s.Title, "Changes"))
}

// isFreeSection reports whether a section is one of the release's free sections.
func (r *reader) isFreeSection(s *outline.Section) bool {
	at := r.freeSection(s)
	if at < 0 {
		return false
	}
	return !r.isOwnHeading(s, placement{}) || sameText(r.prose(r.all(s)), r.release.Sections[at].Body) || !slices.ContainsFunc(r.all(s), r.isEntry)
}

func (r *reader) freeSection(s *outline.Section) int {
	return slices.IndexFunc(r.release.Sections, func(free changelog.Section) bool {
		return strings.EqualFold(free.Title, markdown.OneLine(r.text(s.Heading))) || strings.EqualFold(free.Title, s.Title)
	})
}

// markListed notes the changes that are cited under relnotes' own headings.
func (r *reader) markListed(parent *outline.Section) {
	for _, s := range r.children[parent] {
		if !r.isOwnHeading(s, placement{}) || r.isFreeSection(s) {
			continue
		}
		for _, block := range sliceutil.Filter(s.Blocks, r.isLine) {
			for _, one := range r.bullet(block).refs {
				r.listed[one] = true
			}
		}
		r.markListed(s)
	}
}

func isLayoutsKind(title string) bool {
	return slices.Contains(changelog.Kinds(), changelog.Kind(classify.NameOf(title)))
}

// entriesHeading decides whether a section lists entries, and what its title says of them.
func (r *reader) entriesHeading(parent *outline.Section, at int, above placement) (placement, bool) {
	s, siblings := r.children[parent][at], r.children[parent]
	next, _ := r.knownHeading(s, above)
	if r.isFreeSection(s) {
		return above, false
	}
	if r.isOwnHeading(s, above) {
		return next, slices.ContainsFunc(r.all(s), r.isLine)
	}
	beforeGeneral := !r.isChangelog && !next.breaking && slices.ContainsFunc(siblings[at:], func(other *outline.Section) bool {
		return strings.EqualFold(other.Title, changelog.General)
	})
	if beforeGeneral || !slices.ContainsFunc(r.all(s), r.isCitedOnlyHere) {
		return above, false
	}
	among := func(test func(placement) bool, sections []*outline.Section) bool {
		return slices.ContainsFunc(sections, func(other *outline.Section) bool {
			named, _ := r.knownHeading(other, above)
			return test(named)
		})
	}
	namesArea := func(p placement) bool { return p.area != above.area }
	namesKind := func(p placement) bool { return p.kind != above.kind || p.section != above.section }
	switch {
	case s.Topic != "", above.area != "", r.isChangelog && !among(namesArea, siblings),
		!slices.ContainsFunc(s.Blocks, markdown.IsItem) && (among(namesArea, r.children[s]) ||
			r.layout != render.ByProviderKind && among(namesKind, r.children[s])):
		if !r.isChangelog {
			r.warn(s.Heading, "the heading %q is not stored; its entries stand under the layout's own headings", s.Title)
		}
	case !r.byProvider() && (among(namesKind, siblings) || r.layout == render.Flat) || s.Title == "":
		return above, false
	default:
		next.area = s.Title
	}
	return next, true
}

// suits reports whether a heading or a tag about some kind leaves an entry's kind as it is. A project that lacks a
// heading for each kind puts an entry under the nearest, and "Changes" may stand over all of them.
func suits(title string, entry changelog.Entry) bool {
	name, topic := classify.NameOf(title), classify.TopicOf(title)
	switch {
	case name == classify.NameOf(entry.Section), slices.Contains(classify.Topic(entry.Kind).Names(), name):
		return true
	case isLayoutsKind(title):
		return false
	}
	return topic == classify.Changed || topic == classify.Fixed && entry.Kind == changelog.Security ||
		name == "minor changes" || name == "major changes" && changelog.Semver.Needs("1.0.0", entry) == changelog.Major
}

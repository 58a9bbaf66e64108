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

// placement is the area, section and kind that the headings above an entry give it.
type placement struct {
	area, section        string
	kind                 changelog.Kind
	breaking, dependency bool
}

// draftSection is a heading of the draft with what stands under it. The root has no heading.
type draftSection struct {
	heading  markdown.Block
	title    string
	blocks   []markdown.Block
	children []*draftSection
}

// all returns the blocks of the section and its children, without its own heading.
func (p *draftSection) all() []markdown.Block {
	blocks := slices.Clone(p.blocks)
	for _, child := range p.children {
		blocks = append(append(blocks, child.heading), child.all()...)
	}
	return blocks
}

func (r *reader) tree(blocks []markdown.Block) *draftSection {
	open := []*draftSection{{}}
	for at, block := range blocks {
		if block.Kind == markdown.Paragraph && at+1 < len(blocks) && markdown.IsItem(blocks[at+1]) &&
			r.isLabel(block, blocks[at+1]) {
			block.Level = outline.LabelLevel
		}
		if block.Level == 0 {
			last := open[len(open)-1]
			last.blocks = append(last.blocks, block)
			continue
		}
		for open[len(open)-1].heading.Level >= block.Level {
			open = open[:len(open)-1]
		}
		next, parent := &draftSection{heading: block, title: r.title(block)}, open[len(open)-1]
		parent.children, open = append(parent.children, next), append(open, next)
	}
	return open[0]
}

func (r *reader) title(block markdown.Block) string {
	title := strings.Trim(r.text(block), "*_ ")
	// The colon of a label goes, and that of a shortcode such as ":bug:" stays.
	if !strings.HasPrefix(title[strings.LastIndex(title, " ")+1:], ":") {
		title = strings.TrimRight(title, "*_: ")
	}
	return unescaped(title)
}

// isLabel reports whether a paragraph such as "BUG FIXES:" is the heading of the entries after it.
func (r *reader) isLabel(paragraph, item markdown.Block) bool {
	title := r.title(paragraph)
	_, own := r.layoutHeading(title, placement{})
	return (own || classify.TopicOf(title).Kind()) && r.isEntry(item) &&
		!strings.Contains(r.release.Intro, r.text(paragraph)+"\n")
}

// isEntry reports whether a block is a bullet that cites a change of the release or is one of its entries.
func (r *reader) isEntry(block markdown.Block) bool {
	return markdown.IsItem(block) &&
		(r.texts[markdown.OneLine(r.bullet(block).text)] || slices.ContainsFunc(r.bullet(block).refs, r.inRelease))
}

// isCitedOnlyHere reports whether a block is an entry that the layout's own headings don't have.
func (r *reader) isCitedOnlyHere(block markdown.Block) bool {
	return r.isEntry(block) && !slices.ContainsFunc(r.bullet(block).refs, func(one ref) bool {
		return r.citedInLayout[one]
	})
}

func (r *reader) byProvider() bool {
	return r.layout == render.ByProvider || r.layout == render.ByProviderKind
}

// layoutHeading reads a title that a built-in layout writes, under the headings above it.
func (r *reader) layoutHeading(title string, above placement) (placement, bool) {
	kind, next := changelog.Kind(strings.ToLower(title)), above
	isKind := slices.Contains(changelog.Kinds(), kind)
	section := slices.IndexFunc(r.release.SectionOrder, func(name string) bool {
		return strings.EqualFold(name, title)
	})
	switch {
	case strings.EqualFold(title, "Breaking changes"):
		next.breaking = true
	case strings.EqualFold(title, "Dependencies"):
		next.dependency = true
	case section >= 0 && (r.layout == render.ByKind || r.layout == render.ByProviderKind && above.area != ""):
		next.section = r.release.SectionOrder[section]
	case r.isArea(title) && (!isKind || r.byProvider() && above.area == ""):
		next.area = title
	case isKind:
		next.kind = kind
	default:
		return above, r.layout == render.Flat && strings.EqualFold(title, "Changes")
	}
	return next, true
}

// isFreeSection reports whether a section is one of the release's free sections.
func (r *reader) isFreeSection(p *draftSection) bool {
	at := slices.IndexFunc(r.release.Sections, func(s changelog.Section) bool {
		return strings.EqualFold(s.Title, markdown.OneLine(r.text(p.heading)))
	})
	if at < 0 {
		return false
	}
	_, own := r.layoutHeading(p.title, placement{})
	return !own || sameText(r.prose(p.all()), r.release.Sections[at].Body) || !slices.ContainsFunc(p.all(), r.isEntry)
}

// markCited notes the changes that are cited under the layout's own headings.
func (r *reader) markCited(p *draftSection) {
	for _, child := range p.children {
		if _, ofLayout := r.layoutHeading(child.title, placement{}); !ofLayout || r.isFreeSection(child) {
			continue
		}
		for _, item := range sliceutil.Filter(child.blocks, markdown.IsItem) {
			for _, one := range r.bullet(item).refs {
				r.citedInLayout[one] = true
			}
		}
		r.markCited(child)
	}
}

// entriesHeading decides whether a section lists entries, and what its title says of them.
func (r *reader) entriesHeading(parent *draftSection, at int, above placement) (placement, bool) {
	p := parent.children[at]
	next, own := r.layoutHeading(p.title, above)
	if r.isFreeSection(p) || !own && !slices.ContainsFunc(p.all(), r.isCitedOnlyHere) {
		return above, false
	}
	if own {
		return next, slices.ContainsFunc(p.all(), markdown.IsItem)
	}
	amongKinds := slices.ContainsFunc(parent.children, func(other *draftSection) bool {
		named, _ := r.layoutHeading(other.title, above)
		return other != p && (classify.TopicOf(other.title).Kind() || named.section != "")
	})
	beforeGeneral := slices.ContainsFunc(parent.children[at:], func(other *draftSection) bool {
		return strings.EqualFold(other.title, changelog.General)
	})
	switch topic := classify.TopicOf(p.title); {
	case topic == classify.Breaking:
		next.breaking = true
	case topic == classify.Dependencies:
		next.dependency = true
	case beforeGeneral:
		return above, false
	case topic.Kind() && (amongKinds || topic != classify.Changed && !r.byProvider()):
		next.kind = changelog.Kind(topic)
	case topic == classify.Changed && len(r.citedInLayout) == 0, above.area != "",
		!slices.ContainsFunc(p.blocks, markdown.IsItem) && r.hasLayoutChild(p):
		// The title only gathers entries.
	case !r.byProvider() && (amongKinds || r.layout == render.Flat) || p.title == "":
		return above, false
	default:
		next.area = p.title
		return next, true
	}
	r.warn(p.heading, "the heading %q is not stored; its entries stand under the layout's own headings", p.title)
	return next, true
}

func (r *reader) hasLayoutChild(p *draftSection) bool {
	return slices.ContainsFunc(p.children, func(child *draftSection) bool {
		next, own := r.layoutHeading(child.title, placement{})
		return own && (next.area != "" || r.layout != render.ByProviderKind) ||
			!own && classify.TopicOf(child.title).Kind()
	})
}

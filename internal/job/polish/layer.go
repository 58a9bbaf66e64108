package polish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// layer returns the overrides that the accepted lines make.
func (r *run) layer(accepted []*proposal) (m overrides.Model) {
	for _, p := range accepted {
		var selectors []overrides.Selector
		for _, c := range p.changes {
			selectors = append(selectors, overrides.SelectorsOf(c.refs)...)
		}
		text := overrides.Markdown(notes.LinkAdvisories(p.withAdvisories()))
		switch p.part {
		case entryPart:
			entry := overrides.ModelEntry{For: selectors, Text: text, Area: r.area(p)}
			entry.Kind, entry.Section = r.place(p)
			if kind := r.tooLarge(entry, p); kind != "" {
				entry.Kind, entry.Section = "", ""
				if first := p.changes[0]; !first.isListed() {
					entry.Kind = changelog.Changed
				}
				doubt := "It would be listed as " + string(kind) + ", but that needs a larger version than the other changes."
				m.Doubts = append(m.Doubts, overrides.Line{For: selectors, Text: overrides.Markdown(doubt)})
			}
			m.Entries = append(m.Entries, entry)
		case omitPart:
			reason := evidence.Shorten(markdown.OneLine(p.Reason), longestReason)
			if last := len(m.Omit) - 1; last >= 0 && m.Omit[last].Reason == reason {
				m.Omit[last].For = append(m.Omit[last].For, selectors...)
			} else {
				m.Omit = append(m.Omit, overrides.Omit{For: selectors, Reason: reason})
			}
		case doubtPart:
			m.Doubts = append(m.Doubts, overrides.Line{For: selectors, Text: text})
		case highlightPart:
			m.Highlights = append(m.Highlights, overrides.Line{For: selectors, Text: text})
		case introPart:
			m.Intro = text
		}
	}
	return m
}

// withAdvisories returns a line's text, and for an entry the advisories of its changes that it leaves out.
func (p *proposal) withAdvisories() string {
	if p.part != entryPart || p.Text == "" {
		return p.Text
	}
	ids := notes.AdvisoriesIn(p.Text)
	named := len(ids)
	for _, c := range p.changes {
		for _, entry := range c.Entries {
			ids = sliceutil.AppendNew(ids, entry.Advisories...)
		}
	}
	return markdown.Aside(p.Text, strings.Join(ids[named:], ", "))
}

// place returns an entry's kind and section. Each is empty where the model's is none of the project's.
func (r *run) place(p *proposal) (kind changelog.Kind, section string) {
	if kind = changelog.Kind(outline.Letters(p.Kind)); !slices.Contains(changelog.Kinds(), kind) {
		kind = ""
	}
	section = r.style.heading(p.Section)
	topic := classify.TopicOf(cmp.Or(section, p.Section))
	if topic == classify.Breaking && !slices.ContainsFunc(p.changes, (*change).isBreaking) {
		return kind, "" // it would be read back as a break
	}
	// A heading that is a kind's needs no section, and must not stand beside the kind's own.
	if named := changelog.Kind(topic); topic.Kind() && (kind == "" || strings.EqualFold(section, named.Heading())) {
		if kind = named; section == named.Heading() && !slices.Contains(r.n.Release.SectionOrder, section) {
			section = ""
		}
	}
	return kind, section
}

// tooLarge returns the kind that an entry would be read back with from a changelog, if that would raise the version.
func (r *run) tooLarge(entry overrides.ModelEntry, p *proposal) changelog.Kind {
	if r.n.Range.Tagged() || r.n.Range.Previous.Name == "" {
		return ""
	}
	needs := func(e changelog.Entry) changelog.Bump {
		return r.w.Config.Check.Policy.Needs(r.n.Range.Previous.Version.Text, e)
	}
	own := p.changes[0].Entries[0]
	for _, kind := range []changelog.Kind{cmp.Or(entry.Kind, own.Kind), changelog.Kind(classify.TopicOf(entry.Section))} {
		bump := needs(changelog.Entry{Kind: kind})
		isOwn := kind == own.Kind && p.changes[0].isListed()
		if !isOwn && bump > changelog.Patch &&
			!slices.ContainsFunc(r.n.Edits.Unpolished.Entries, func(e changelog.Entry) bool { return needs(e) >= bump }) {
			return kind
		}
	}
	return ""
}

// area returns where an entry belongs, or "" to leave that to the rules. The model may move it only to a provider
// that one of its changes touches.
func (r *run) area(p *proposal) string {
	own := p.changes[0].Entries[0].Area
	for _, area := range r.n.Scope.Areas {
		inArea := func(file git.File) bool { return config.MatchesAny(area.Paths, file.Path) }
		touches := func(c *change) bool {
			return c.Entries[0].Area == area.Name || slices.ContainsFunc(c.Change.Files, inArea)
		}
		if p.Area != "" && area.Answers(p.Area) && slices.ContainsFunc(p.changes, touches) {
			return area.Name
		}
	}
	differs := slices.ContainsFunc(p.changes, func(c *change) bool { return c.Entries[0].Area != own })
	if own != changelog.General && (differs && p.Text != "" || strings.EqualFold(p.Area, changelog.General)) {
		return changelog.General
	}
	return ""
}

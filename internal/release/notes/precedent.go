package notes

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// followPrecedent lets the project's past overrule the built-in guesses about a change: whether it is
// listed, and where. Settings, labels and history's facts stand.
func (r *rules) followPrecedent(s *changeFacts, d *Decision, reason, rule string, kept bool) (string, string) {
	if r.Precedent == nil && !r.Learning || reason != "" && !slices.Contains(classify.Guesses(), reason) {
		return reason, rule
	}
	if reason != "" && onlyEditsNotes(s.files) {
		return reason, rule
	}
	first := d.Entries[0]
	c := precedent.Change{
		Title: s.title.Title, Labels: slices.Concat(s.labels...), Files: s.files, Omitted: reason,
		Kind: classify.Topic(first.Kind), KindGuessed: first.KindGuessed,
		Breaking: first.Breaking, Dependency: first.Dependency,
		Bot: s.Bot, PlainCommit: s.Number == 0, Protected: reason == "" && (kept || d.isDeclared()),
	}
	if r.Learning {
		d.Evidence = &c
		return reason, rule
	}
	traits := c.Traits(nil)
	// With --path every change to that path is listed, whatever past notes did.
	if len(r.Precedent.Listing) > 0 && !c.Protected && len(r.Limit) == 0 {
		switch lists := r.Precedent.Lists(traits); {
		case lists && reason != "" && !r.Config.Skip.Unwritten:
			d.record("listed", "though "+reason, r.Precedent.WhyListed(traits, true))
			reason, rule = "", ""
		case !lists && reason == "":
			reason, rule = Precedent, r.Precedent.WhyListed(traits, false)
		}
	}
	if len(r.Config.Sections) == 0 && len(d.Entries) == 1 && first.Section == "" && reason == "" {
		placeByPrecedent(&d.Entries[0], r.Precedent.SectionOf(c, traits), traits, d)
	}
	return reason, rule
}

// onlyEditsNotes keeps an edit of the changelog from passing for a change that comes with its own line.
func onlyEditsNotes(files []classify.File) bool {
	return len(files) > 0 && sliceutil.All(files, func(f classify.File) bool { return classify.IsReleaseNotes(f.Path) })
}

// isDeclared reports whether leaving the change out would lose what somebody declared, or lower the next version.
func (d *Decision) isDeclared() bool {
	return d.mustBeListed() || slices.ContainsFunc(d.Entries, func(e changelog.Entry) bool {
		return e.Bump > changelog.Patch || !e.KindGuessed && e.Kind != changelog.Changed && e.Kind != changelog.Fixed
	})
}

func placeByPrecedent(entry *changelog.Entry, section *precedent.Section, traits []string, d *Decision) {
	if section == nil {
		return
	}
	entry.Section = section.Title
	d.record("section", section.Title, section.Why(traits))
	// The heading gives the kind when the notes are read back, so a mere guess follows it.
	// "Enhancements" suits an addition as well as a change.
	suits := slices.Contains(classify.Topic(entry.Kind).Names(), classify.NameOf(section.Title))
	if topic := classify.TopicOf(section.Title); entry.KindGuessed && topic.Kind() && !suits {
		entry.Kind = changelog.Kind(topic)
		d.record("kind", string(topic), "guessed again from that section")
	}
}

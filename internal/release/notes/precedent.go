package notes

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// evidence returns what the project's past may judge a change by: whether it is listed, and where.
// It is nil where there is no precedent, or where settings, labels or history's facts have decided.
func (r *rules) evidence(s *changeFacts, d *Decision, v verdict) *precedent.Change {
	if r.Precedent == nil && !r.Learning ||
		v.reason != "" && (!slices.Contains(classify.Guesses(), v.reason) || onlyEditsNotes(s.files)) {
		return nil
	}
	first := d.Entries[0]
	return &precedent.Change{
		Title: s.title.Title, Labels: slices.Concat(s.labels...), Files: s.files, Omitted: v.reason,
		Kind: classify.Topic(first.Kind), KindGuessed: first.KindGuessed,
		Breaking: first.Breaking, Dependency: first.Dependency,
		Bot: s.Bot, PlainCommit: s.Number == 0, Protected: v.reason == "" && (v.kept || d.isDeclared()),
	}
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

// sectionByPrecedent returns the heading that past notes would give a lone entry that has none, or "".
func (r *rules) sectionByPrecedent(d *Decision, evidence *precedent.Change) string {
	if evidence == nil || len(r.Config.Sections) > 0 || len(d.Entries) > 1 || d.Entries[0].Section != "" {
		return ""
	}
	if d.Fragment && d.Entries[0].Bump != 0 { // its heading, such as Minor Changes, is declared
		return ""
	}
	traits := evidence.Traits(nil)
	section := r.Precedent.SectionOf(*evidence, traits)
	if section == nil {
		return ""
	}
	d.record("section", section.Title, section.Why(traits))
	return section.Title
}

// guessKindFromSection lets a mere guess follow the heading, which gives the kind when the notes are read back.
func guessKindFromSection(entry *changelog.Entry, d *Decision) {
	// "Enhancements" suits an addition as well as a change.
	suits := slices.Contains(classify.Topic(entry.Kind).Names(), classify.NameOf(entry.Section))
	if topic := classify.TopicOf(entry.Section); entry.KindGuessed && topic.Kind() && !suits {
		entry.Kind = changelog.Kind(topic)
		d.record("kind", string(topic), "guessed again from that section")
	}
}

package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// changeFacts is a change, with its title, notes and files parsed once for all the rules.
type changeFacts struct {
	*history.Change
	title     title
	fragments []fragments.Note
	written   writtenNotes
	lines     []typedLine
	// messages are read through messagesOf.
	messages []message
	// feature is the first of lines with the type feat, or nil.
	feature *typedLine
	people  []git.Person
	// labels has the backport's own set, if any, before the original's.
	labels [][]string
	// files are those inside the component.
	files                               []classify.File
	botUpdate, releaseChore, editsNotes bool
	// inRelease is set for a release's pull request that also has features or fixes, which only lines names.
	inRelease bool
	// setsVersion is set for a releaseChore that its diff shows to be one.
	setsVersion bool
	// trailer is the value of its Changelog trailer, if that names a kind.
	trailer  string
	warnings []string
}

func (r *rules) read(change *history.Change, t title) (*changeFacts, error) {
	s := &changeFacts{
		Change: change, title: t, people: change.People(),
		files: r.inside(change.Files), botUpdate: isBotUpdate(change),
	}
	for _, pr := range pullRequestsOf(change) {
		s.labels = append(s.labels, pr.Labels)
	}
	s.editsNotes = slices.ContainsFunc(change.Files, func(f git.File) bool { return classify.IsReleaseNotes(f.Path) })
	s.lines, s.trailer = typedLinesOf(s), changelogTrailer(change)
	if err := r.readRelease(s); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(s.lines, func(line typedLine) bool { return line.Type == "feat" }); at >= 0 {
		s.feature = &s.lines[at]
	}
	return s, nil
}

// readWritten adds the notes in the change's messages and fragments.
func (s *changeFacts) readWritten(own []fragments.Note) {
	s.fragments, s.written = own, writtenFor(s.Change, own)
	if s.releaseChore && s.written.origin == underHeading { // those are the notes of the whole release
		s.written = writtenNotes{}
	}
	s.written.notes = slices.DeleteFunc(s.written.notes, func(n note) bool {
		return s.keepIfParsable(n.text, n.source) == ""
	})
}

// keepIfParsable returns text if a changelog that holds it can be read again. Otherwise it warns, and returns "".
func (s *changeFacts) keepIfParsable(text, source string) string {
	const surelyFits = 60 // bytes; each level of nesting takes one at least
	if len(text) < surelyFits && !strings.Contains(text, ">") {
		return text
	}
	if _, err := markdown.Parse("- " + strings.ReplaceAll(text, "\n", "\n  ")); err != nil {
		s.warnings = append(s.warnings, s.Name()+": "+source+" is left out: "+err.Error())
		return ""
	}
	return text
}

func (r *rules) decide(s *changeFacts) *Decision {
	const usualReasons = 4
	d := &Decision{
		Change: s.Change, Written: len(s.written.notes) > 0, Reasons: make([]Reason, 0, usualReasons), title: s.title.whole,
	}
	area, areaRule := r.area(s)
	ofChange := r.kindOfChange(s)
	notes := s.written.notes
	if !d.Written {
		notes = r.notesInTitles(s, area, ofChange)
		if declared := s.written.textless; declared != nil {
			declared.text = notes[0].text
			notes, d.Written = []note{*declared}, true
		}
	}
	d.Fragment = d.Written && s.written.origin == inFragment
	breakage, authors := r.breakage(s, notes), s.authors()
	for _, n := range notes {
		kind := ofChange
		if d.Written || n.line != nil {
			kind = kindOfNote(n, ofChange)
		}
		entry := changelog.Entry{
			Text: n.text, Kind: kind.kind, KindGuessed: kind.guessed, Area: area.Name, Refs: s.Refs(), Authors: authors,
			Type:          cmp.Or(n.typ, s.title.TypeAsWritten, s.title.Type),
			FromChangelog: d.Written && s.written.origin == inChangelog,
			FixText:       n.fixText, RST: n.rst,
		}
		if breakage.rule != "" {
			entry = entry.AsFix()
		}
		d.record("text", entry.Text, n.source)
		d.record("kind", string(kind.kind), kind.rule)
		breakage.apply(&entry, n, d)
		r.declareBump(&entry, n, s, d)
		d.Entries = append(d.Entries, entry)
	}
	assignAdvisories(s, d)
	for i, n := range notes {
		entry := &d.Entries[i]
		if entry.Advisories != nil {
			markAsSecurity(entry, d)
		}
		if entry.Advisories != nil && !entry.FromChangelog {
			entry.Text = withAdvisories(entry.Text, entry.Advisories)
		}
		entry.Dependency = isPlainBotUpdate(*entry, n, s, d)
	}
	r.applyDiff(s, d)
	for i, n := range notes {
		r.assignSection(&d.Entries[i], n, s, d)
	}
	d.record("area", area.Name, areaRule)
	if d.ReleaseAs = releaseAs(s); d.ReleaseAs != "" {
		d.record("release", d.ReleaseAs, "its Release-As footer")
	}
	byRules := r.omissionByRules(s, d)
	evidence := r.evidence(s, d, byRules)
	if r.Learning {
		d.Evidence, evidence = evidence, nil
	}
	if left := r.omission(d, byRules, evidence); left.reason != "" {
		d.Omitted = left.reason
		d.record("omitted", left.reason, left.rule)
	} else if section := r.sectionByPrecedent(d, evidence); section != "" {
		d.Entries[0].Section = section
		guessKindFromSection(&d.Entries[0], d)
	}
	return d
}

// notesInTitles makes a note of the title, and one of each further typed paragraph in a commit.
func (r *rules) notesInTitles(s *changeFacts, area config.Area, kind kindDecision) []note {
	isFix := kind.kind == changelog.Fixed && !kind.guessed || s.title.Type == "fix"
	notes := []note{r.noteOfTitle(s.title.Title, area, isFix)}
	notes[0].source = s.title.source
	for _, line := range s.lines {
		if line.standalone {
			n := r.noteOfTitle(line.Title, area, line.Type == "fix")
			n.typ, n.line = line.Type, &line
			if n.source = "a typed paragraph of its commit message"; line.Mark != "" {
				n.breaks = "the " + line.Mark + " in that paragraph"
			}
			notes = append(notes, n)
		}
	}
	if s.inRelease {
		notes = notes[1:]
	}
	for i := range notes {
		notes[i].findMark()
	}
	return notes
}

// assignSection gives an entry the project's own section: the config's, else its note's.
func (r *rules) assignSection(entry *changelog.Entry, n note, s *changeFacts, d *Decision) {
	title, rule := r.section(*entry, cmp.Or(n.typ, s.title.Type), slices.Concat(s.labels...))
	if title == "" {
		title, rule = n.section, n.source
	}
	if entry.Section = title; title != "" {
		d.record("section", title, rule)
		if !r.isForFixes(title) {
			*entry = entry.AsFix()
		}
	}
}

func (s *changeFacts) authors() []string {
	var names []string
	for _, person := range s.people {
		names = append(names, person.Name)
	}
	if s.Author != "" { // the login stands for the first author
		names = append([]string{s.Author}, names[min(1, len(names)):]...)
	}
	return names
}

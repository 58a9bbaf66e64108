package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/render"
)

// editedEntry is the entry that a line of the draft asks for.
type editedEntry struct {
	resultEntry
	line      line
	selectors []Selector
	byHand    bool
	// original is the entry that the line was before the edit. It has what the layout doesn't show.
	original *resultEntry
}

func (l *learner) readEdited(lines []line) {
	citingLines := map[ref][]int{}
	for at := range lines {
		lines[at].refs = l.resolveBackports(lines[at])
		for _, r := range lines[at].refs {
			citingLines[r] = append(citingLines[r], at)
		}
	}
	originals := l.matchOriginals(lines, citingLines)
	for at, from := range lines {
		e := editedEntry{line: from}
		for _, r := range from.refs {
			original := originals[citation{at, r}]
			e.original = cmp.Or(e.original, original)
			l.cite(&e, r, original, len(citingLines[r]) == 1)
		}
		e.byHand = e.byHand || len(e.changes) == 0
		e.Entry = l.entryOf(e)
		if e.Text == "" {
			l.warn(from.number, "an entry without words is left out")
			continue
		}
		l.edited = append(l.edited, e)
	}
}

// resolveBackports returns a line's references, with each backport as what it carried.
func (l *learner) resolveBackports(from line) (refs []ref) {
	for _, r := range from.refs {
		changes := l.find(r.selector())
		worded := sliceutil.Filter(changes, func(one changeRef) bool {
			return sameText(l.sources[one.source].Text, from.text)
		})
		if worded != nil {
			changes = worded
		}
		if changes == nil {
			refs = sliceutil.AppendNew(refs, r)
		}
		for _, one := range changes {
			refs = sliceutil.AppendNew(refs, one.ref)
		}
	}
	if refs == nil {
		return []ref{{}}
	}
	return refs
}

// cite adds to an edited entry the changes that one of its references stands for.
func (l *learner) cite(e *editedEntry, r ref, original *resultEntry, alone bool) {
	changes := l.find(r.selector())
	if r == (ref{}) && original != nil {
		changes = original.changes
	}
	if len(changes) == 0 {
		if r != (ref{}) {
			e.selectors, e.byHand = append(e.selectors, r.selector()), true
			if original == nil {
				l.warn(e.line.number, "%s is not in this release; it is cited as written", r.selector())
			}
		}
		return
	}
	// Where a pull request has several entries, the line stands for the most similar, unless it replaces them all.
	unchanged := func(one changeRef) bool {
		entry := l.sources[one.source].Entry
		return sameText(fullText(entry), e.line.text) || sameText(fullText(entry.AsFix()), e.line.text)
	}
	if len(changes) > 1 && (!alone || slices.ContainsFunc(changes, unchanged)) {
		sortBy(changes, func(one changeRef) int {
			if original != nil && slices.Contains(original.changes, one) {
				return -100 - similarity(l.sources[one.source].Text, e.line.text)
			}
			return -similarity(l.sources[one.source].Text, e.line.text)
		})
		changes = changes[:1]
	}
	selector := r.selector()
	if len(changes) == 1 {
		selector = l.selector(changes[0])
	}
	e.selectors, e.changes = sliceutil.AppendNew(e.selectors, selector), sliceutil.AppendNew(e.changes, changes...)
}

// entryOf returns the entry that a line shows, completed by the one it was.
func (l *learner) entryOf(e editedEntry) changelog.Entry {
	entry := l.merge(e.changes, Entry{})
	if e.original != nil {
		entry = e.original.Entry
	}
	was, from := entry, e.line
	led := e.original != nil && l.showsAreaPrefix(entry)
	// Where the layout writes no area, one is the author's text, unless it came along with the line.
	if from.area != "" && !l.isChangelog && !from.under.breaking && (from.under.area != "" || from.under.dependency) {
		if !led || from.area != entry.Area {
			from.text = from.withArea
		}
		from.area = ""
	}
	if from.text != "" {
		entry.Text, entry.Migration = splitMigration(from.text, entry)
	}
	entry.Breaking = l.isBreaking(was, entry, from)
	if l.isChangelog {
		l.placeAsInChangelog(&entry, from)
		return entry
	}
	under := from.under
	if led && !under.dependency {
		entry.Area = changelog.General // unless the line still says otherwise
	}
	entry.Area = cmp.Or(from.area, under.area, entry.Area)
	isSuited := under.section == "" && !isLayoutsKind(under.kindTitle) && suits(under.kindTitle, entry)
	if title := cmp.Or(under.section, under.kind.Heading()); title != "" && title != l.headingOf(entry) && !isSuited {
		setSection(&entry, under.section, title)
	}
	if !entry.Breaking {
		entry.Dependency = under.dependency
	}
	return entry
}

func setSection(entry *changelog.Entry, section, heading string) {
	if entry.Section = section; classify.TopicOf(heading).Kind() {
		entry.Kind = changelog.Kind(classify.TopicOf(heading))
	}
}

// isBreaking goes by the line's heading and its marks. was is the entry before the edit.
func (l *learner) isBreaking(was, entry changelog.Entry, from line) bool {
	switch {
	case from.under.breaking:
		return was.Breaking || !l.isChangelog || !suits(from.under.kindTitle, was)
	case !from.breaking:
		if was.Breaking {
			l.warn(from.number, "%q no longer counts as breaking, since neither a heading nor a mark says so",
				excerpt(entry.Text))
		}
		return false
	case !was.Breaking && classify.MarksBreaking(was.Text) && entry.Text == was.Text:
		return false // the mark has been overruled
	case !l.isChangelog:
		l.warn(from.number, "this entry is marked as breaking, so it stands under Breaking changes")
	}
	return true
}

// showsAreaPrefix reports whether the layout writes the entry's area before its text.
func (l *learner) showsAreaPrefix(entry changelog.Entry) bool {
	return entry.Breaking || !entry.Dependency && (l.layout == render.ByKind || l.layout == render.Flat)
}

func fullText(entry changelog.Entry) string {
	return strings.TrimSpace(entry.Text + "\n\n" + entry.Migration)
}

// splitMigration divides a line's text as that of the entry it was is divided.
func splitMigration(full string, was changelog.Entry) (text, migration string) {
	if sameText(full, fullText(was)) || sameText(full, fullText(was.AsFix())) {
		return was.Text, was.Migration
	}
	if was.Migration == "" {
		return full, ""
	}
	if text, ok := strings.CutSuffix(full, "\n\n"+was.Migration); ok {
		return text, was.Migration
	}
	if migration, ok := strings.CutPrefix(full, was.Text+"\n\n"); ok {
		return was.Text, migration
	}
	text, migration, _ = strings.Cut(full, "\n\n")
	return text, migration
}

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
	unchanged := func(one changeRef) bool { return sameText(fullText(l.sources[one.source].Entry), e.line.text) }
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
	under, text, area := e.line.under, e.line.text, e.line.area
	led := e.original != nil && l.showsAreaPrefix(entry)
	if area != "" && !under.breaking && (under.area != "" || under.dependency) {
		// Here the layout writes no area: it is the author's text, unless it came along with the line.
		if !led || area != entry.Area {
			text = e.line.withArea
		}
		area = ""
	}
	if text != "" {
		entry.Text, entry.Migration = splitMigration(text, entry)
	}
	if led && !under.dependency {
		entry.Area = changelog.General // unless the line still says otherwise
	}
	if entry.Breaking && !under.breaking {
		l.warn(e.line.number, "%q no longer counts as breaking, since it is not under Breaking changes",
			excerpt(entry.Text))
	}
	entry.Area = cmp.Or(area, under.area, entry.Area)
	if title := cmp.Or(under.section, under.kind.Heading()); title != "" && title != l.headingOf(entry) {
		if entry.Section = under.section; classify.TopicOf(title).Kind() {
			entry.Kind = changelog.Kind(classify.TopicOf(title))
		}
	}
	entry.Breaking = under.breaking
	if !under.breaking {
		entry.Dependency = under.dependency
	}
	return entry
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
	if sameText(full, fullText(was)) {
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

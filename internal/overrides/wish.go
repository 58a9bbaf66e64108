package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

// wish is the entry that a line of the draft asks for.
type wish struct {
	placed
	line      line
	selectors []Selector
	byHand    bool
	// twin is the entry that the line was before the edit. It has what the layout doesn't show.
	twin *placed
}

// citation is one reference of one line.
type citation struct {
	line int
	ref
}

func (l *learner) readWishes(lines []line) {
	citers := map[ref][]int{}
	for at := range lines {
		lines[at].refs = l.originals(lines[at])
		for _, r := range lines[at].refs {
			citers[r] = append(citers[r], at)
		}
	}
	twins := l.pair(lines, citers)
	for at, from := range lines {
		w := wish{line: from}
		for _, r := range from.refs {
			twin := twins[citation{at, r}]
			w.twin = cmp.Or(w.twin, twin)
			l.cite(&w, r, twin, len(citers[r]) == 1)
		}
		w.byHand = w.byHand || len(w.picks) == 0
		w.Entry = l.wanted(w)
		if w.Text == "" {
			l.remark(from.number, "an entry without words is left out")
			continue
		}
		l.wishes = append(l.wishes, w)
	}
}

// originals returns a line's references, with each backport as what it carried.
func (l *learner) originals(from line) (refs []ref) {
	for _, r := range from.refs {
		picks := l.find(r.selector())
		if worded := only(picks, func(one pick) bool { return sameText(l.sources[one.source].Text, from.text) }); worded != nil {
			picks = worded
		}
		if picks == nil {
			refs = appendNew(refs, r)
		}
		for _, one := range picks {
			refs = appendNew(refs, one.ref)
		}
	}
	if refs == nil {
		return []ref{{}}
	}
	return refs
}

// pair finds, for each reference of each line, the entry that cited it before.
// Of several, the most alike are paired first.
func (l *learner) pair(lines []line, citers map[ref][]int) map[citation]*placed {
	type match struct {
		line     int
		twin     *placed
		likeness int
	}
	matches := map[ref][]match{}
	for i := range l.before.entries {
		twin := &l.before.entries[i]
		for _, r := range refsOf(twin.Refs) {
			for _, at := range citers[r] {
				if score := likeness(lines[at].text, fullText(twin.Entry)); r != (ref{}) || score >= alike {
					matches[r] = append(matches[r], match{at, twin, score})
				}
			}
		}
	}
	twins := map[citation]*placed{}
	for r, candidates := range matches {
		sortBy(candidates, func(m match) int { return -m.likeness })
		paired := map[*placed]bool{}
		for _, reuse := range []bool{false, r != (ref{})} {
			for _, m := range candidates {
				if key := (citation{m.line, r}); twins[key] == nil && (reuse || !paired[m.twin]) {
					twins[key], paired[m.twin] = m.twin, true
				}
			}
		}
	}
	return twins
}

// alike is the likeness from which two entries that cite nothing are taken for one.
const alike = 50

// likeness is the share of their words that two texts have in common, up to 100 for the same text.
func likeness(a, b string) int {
	if sameText(a, b) {
		return 100
	}
	first, second := strings.Fields(strings.ToLower(a)), strings.Fields(strings.ToLower(b))
	shared := only(first, func(word string) bool { return slices.Contains(second, word) })
	return 99 * len(shared) / max(len(first), len(second), 1)
}

// cite adds to a wish the changes that one of its references stands for.
func (l *learner) cite(w *wish, r ref, twin *placed, alone bool) {
	picks := l.find(r.selector())
	if r == (ref{}) && twin != nil {
		picks = twin.picks
	}
	if len(picks) == 0 {
		if r != (ref{}) {
			w.selectors, w.byHand = append(w.selectors, r.selector()), true
			if twin == nil {
				l.remark(w.line.number, "%s is not in this release; it is cited as written", r.selector())
			}
		}
		return
	}
	// Of a pull request's several entries, a line is one, unless it replaces them all.
	unchanged := func(one pick) bool { return sameText(fullText(l.sources[one.source].Entry), w.line.text) }
	if len(picks) > 1 && (!alone || slices.ContainsFunc(picks, unchanged)) {
		sortBy(picks, func(one pick) int {
			if twin != nil && slices.Contains(twin.picks, one) {
				return -100 - likeness(l.sources[one.source].Text, w.line.text)
			}
			return -likeness(l.sources[one.source].Text, w.line.text)
		})
		picks = picks[:1]
	}
	selector := r.selector()
	if len(picks) == 1 {
		selector = l.selector(picks[0])
	}
	w.selectors, w.picks = appendNew(w.selectors, selector), appendNew(w.picks, picks...)
}

// wanted returns the entry that a line shows, completed by the one it was.
func (l *learner) wanted(w wish) changelog.Entry {
	entry := l.merge(w.picks, Entry{})
	if w.twin != nil {
		entry = w.twin.Entry
	}
	under, text, area := w.line.under, w.line.text, w.line.area
	led := w.twin != nil && l.leadsWithArea(entry)
	if area != "" && !under.breaking && (under.area != "" || under.dependency) {
		// Here the layout writes no area: it is the author's text, unless it came along with the line.
		if !led || area != entry.Area {
			text = w.line.withArea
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
		l.remark(w.line.number, "%q no longer counts as breaking, since it is not under Breaking changes", excerpt(entry.Text))
	}
	entry.Area = cmp.Or(area, under.area, entry.Area)
	entry.Kind = cmp.Or(under.kind, entry.Kind)
	entry.Breaking = under.breaking
	if !under.breaking {
		entry.Dependency = under.dependency
	}
	return entry
}

// leadsWithArea reports whether the layout writes the entry's area before its text.
func (l *learner) leadsWithArea(entry changelog.Entry) bool {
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

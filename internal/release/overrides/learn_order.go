package overrides

import (
	"slices"
	"strconv"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// learnOrder sets the file's order and areas so that the entries stand as the
// draft has them. Those it has are kept if they still do.
func (l *learner) learnOrder(file *File) {
	arranged := func() *applier { return apply(l.release, "", *file) }
	a := arranged()
	listed := a.indexOfResult()
	file.Order = sliceutil.Filter(file.Order, func(selector Selector) bool { return listed.find(selector) != nil })
	file.Areas = sliceutil.Filter(file.Areas, func(area string) bool { return listed.areas[areaKey(area)] != "" })
	if l.orderFor(a) != nil {
		file.Order = nil
		file.Order = l.orderFor(arranged())
	}
	if l.areasFor(arranged()) != nil {
		file.Areas = nil
		file.Areas = l.areasFor(arranged())
	}
}

// orderFor returns the entries that must move to the top of their headings.
func (l *learner) orderFor(a *applier) (order []Selector) {
	places := map[string]int{}
	for at, entry := range a.entries {
		places[entry.identity()] = at
	}
	var headings []placement
	wanted := map[placement][]int{}
	for _, e := range l.edited {
		if at, ok := places[e.identity()]; ok {
			under := e.line.under
			under.breaking, under.kindTitle = e.Breaking, ""
			headings, wanted[under] = sliceutil.AppendNew(headings, under), append(wanted[under], at)
		}
	}
	listed := a.indexOfResult()
	for _, under := range headings {
		for _, at := range wanted[under][:unsortedPrefix(wanted[under])] {
			order = append(order, listed.selector(listed.refsOfSource(at)[0]))
		}
	}
	return order
}

// identity is a key that is the same for an edited entry and for the entry that applying the file gives.
func (e resultEntry) identity() string {
	if e.override != noOverride {
		return "override " + strconv.Itoa(e.override)
	}
	return "source " + strconv.Itoa(e.changes[0].source)
}

// areasFor returns the headings up to the last that must move or be respelled.
func (l *learner) areasFor(a *applier) []string {
	var current, wanted []string
	for _, entry := range a.entries {
		if underArea(entry.Entry) {
			current = sliceutil.AppendNew(current, entry.Area)
		}
	}
	var places []int
	respelled := 0
	for _, e := range l.edited {
		area := e.line.under.area
		at := slices.IndexFunc(current, func(name string) bool { return areaKey(name) == areaKey(area) })
		if at < 0 || current[at] == changelog.General || slices.Contains(places, at) || !underArea(e.Entry) {
			continue
		}
		wanted, places = append(wanted, area), append(places, at)
		if area != current[at] {
			respelled = len(wanted)
		}
	}
	if count := max(unsortedPrefix(places), respelled); count > 0 {
		return wanted[:count]
	}
	return nil
}

// unsortedPrefix returns how many places stand before the rising run at the end.
func unsortedPrefix(places []int) int {
	at := len(places) - 1
	for at > 0 && places[at-1] < places[at] {
		at--
	}
	return max(at, 0)
}

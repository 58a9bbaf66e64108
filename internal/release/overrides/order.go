package overrides

import (
	"cmp"
	"math"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// sort puts each entry where its first change stood, then follows the file's order and areas.
func (a *applier) sort(file File) {
	sortBy(a.entries, func(entry resultEntry) int {
		if len(entry.changes) == 0 {
			return math.MaxInt
		}
		return entry.changes[0].source
	})
	a.sortEntries(file.Order)
	a.sortAreas(file.Areas)
}

func (a *applier) sortEntries(order []Selector) {
	if len(order) == 0 {
		return
	}
	listed := a.indexOfResult()
	var sorted []resultEntry
	moved := map[int]bool{}
	for _, selector := range order {
		changes := listed.find(selector)
		if len(changes) == 0 {
			a.warnUnmatched("order", selector)
		}
		for _, one := range changes {
			if !moved[one.source] {
				moved[one.source] = true
				sorted = append(sorted, a.entries[one.source])
			}
		}
	}
	for at, entry := range a.entries {
		if !moved[at] {
			sorted = append(sorted, entry)
		}
	}
	a.entries = sorted
}

// indexOfResult indexes the entries after the overrides, since `order` names those and not the generated ones.
func (a *applier) indexOfResult() *index {
	listed := newIndex(changelog.Release{})
	for _, entry := range a.entries {
		listed.add(source{Entry: entry.Entry})
	}
	return listed
}

func (a *applier) sortAreas(areas []string) {
	rank := map[string]int{}
	for at, area := range areas {
		key, found := areaKey(area), false
		rank[key] = at - len(areas)
		for i := range a.entries {
			if entry := &a.entries[i]; areaKey(entry.Area) == key {
				found = true
				if entry.Area != changelog.General {
					entry.Area = markdown.OneLine(area)
				}
			}
		}
		if !found {
			a.warnUnmatched("areas", Selector(area))
		}
	}
	sortBy(a.entries, func(entry resultEntry) int {
		if !underArea(entry.Entry) {
			return 0
		}
		return rank[areaKey(entry.Area)]
	})
}

// underArea reports whether a layout by provider lists the entry under its area.
func underArea(entry changelog.Entry) bool {
	return !entry.Breaking && !entry.Dependency
}

func sortBy[T any](list []T, rank func(T) int) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
}

// Package sliceutil has the few functions on slices that the standard library lacks.
package sliceutil

import (
	"cmp"
	"slices"
	"strings"
)

// Filter returns a new slice of the items that pass the test, or nil if none does.
func Filter[S ~[]E, E any](items S, keep func(E) bool) (kept S) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns the converted items, or nil if there are none.
func Map[From, To any](items []From, convert func(From) To) (converted []To) {
	converted = slices.Grow(converted, len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// All reports whether every item passes the test, which holds for no items too.
func All[E any](items []E, test func(E) bool) bool {
	return !slices.ContainsFunc(items, func(item E) bool { return !test(item) })
}

// AppendNew appends those of the items that list does not have yet. It is for short lists.
func AppendNew[S ~[]E, E comparable](list S, items ...E) S {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// SortedSet returns a new slice of the items in ascending order, each once.
func SortedSet[E cmp.Ordered](items []E) []E {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// ContainsFold reports whether list has the text, in any letter case.
func ContainsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, text) })
}

// Commonest returns the value that most items have, and how many do. Of equals, the first to get there wins.
func Commonest[T any, V comparable](items []T, value func(T) V) (winner V, count int) {
	counts := map[V]int{}
	for _, item := range items {
		v := value(item)
		if counts[v]++; counts[v] > count {
			winner, count = v, counts[v]
		}
	}
	return winner, count
}

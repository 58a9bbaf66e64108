package sliceutil

import (
	"slices"
	"testing"
)

func TestEachConcurrentlyVisitsEveryItemOnce(t *testing.T) {
	for _, size := range []int{0, 1, 2, 1000} {
		items, sums := make([]int, size), make([]int, size)
		for i := range items {
			items[i] = i + 1
		}
		EachConcurrently(items, func(i, item int) { sums[i] += item })
		if !slices.Equal(sums, items) {
			t.Errorf("%d items: got %v", size, sums)
		}
	}
}

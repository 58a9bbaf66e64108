package sliceutil

import (
	"slices"
	"strconv"
	"testing"
)

func isOdd(n int) bool { return n%2 == 1 }

func TestResultsLeaveTheInputAlone(t *testing.T) {
	input := []int{3, 2, 3, 1}
	if got := Filter(input, isOdd); !slices.Equal(got, []int{3, 3, 1}) {
		t.Errorf("Filter gave %v", got)
	}
	if got := SortedSet(input); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("SortedSet gave %v", got)
	}
	if got := Map(input, strconv.Itoa); !slices.Equal(got, []string{"3", "2", "3", "1"}) {
		t.Errorf("Map gave %v", got)
	}
	if got := AppendNew([]int{1}, input...); !slices.Equal(got, []int{1, 3, 2}) {
		t.Errorf("AppendNew gave %v", got)
	}
	if !slices.Equal(input, []int{3, 2, 3, 1}) {
		t.Errorf("the input is now %v", input)
	}
}

// Callers compare these results with nil.
func TestEmptyResultsAreNil(t *testing.T) {
	if Filter([]int{2}, isOdd) != nil || Map([]int{}, strconv.Itoa) != nil {
		t.Error("an empty result is not nil")
	}
}

func TestPredicates(t *testing.T) {
	if !All(nil, isOdd) || !All([]int{1, 3}, isOdd) || All([]int{1, 2}, isOdd) {
		t.Error("All is wrong")
	}
	if !ContainsFold([]string{"a", "Bug"}, "bUG") || ContainsFold([]string{"bugs"}, "bug") {
		t.Error("ContainsFold is wrong")
	}
}

// Package merge combines two sets of changes to one text.
package merge

import (
	"errors"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// ErrConflict means that two changes can't both be kept.
var ErrConflict = errors.New("conflict")

// Lines makes in base the changes of both sides. Unlike git, it accepts changes to lines that are next to each other.
func Lines(base, first, second string) (string, error) {
	x, y := edits(base, first), edits(base, second)
	for _, edit := range x {
		competes := func(other udiff.Edit) bool { return other.Start == edit.Start && other != edit }
		if edit.Start == edit.End && slices.ContainsFunc(y, competes) {
			return "", ErrConflict
		}
	}
	return apply(base, x, y)
}

// Union is like Lines, but where both sides insert lines at one place it takes the first's and then the second's.
func Union(base, first, second string) (string, error) {
	return apply(base, edits(base, first), edits(base, second))
}

func apply(base string, x, y []udiff.Edit) (string, error) {
	both, ok := udiff.Merge(x, y)
	if !ok || strings.ContainsRune(base, 0) {
		return "", ErrConflict
	}
	return udiff.Apply(base, both)
}

// edits joins a deletion and the insertion after it, or two rewordings of one line would both be kept.
func edits(before, after string) (joined []udiff.Edit) {
	for _, edit := range udiff.Lines(before, after) {
		if last := len(joined) - 1; last >= 0 && joined[last].End == edit.Start {
			joined[last].End, joined[last].New = edit.End, joined[last].New+edit.New
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

package history

import (
	"slices"

	"github.com/relnotes/relnotes/internal/git"
)

// indexView is the index as one release sees it. It hides what the release before
// contains, so that an index of the whole history answers like one of the rest.
type indexView struct {
	*index
	// base is the release before, or nil.
	base *node
}

func (x indexView) released(change *Change) bool {
	return x.base != nil && contains(x.base, x.graph.byID[change.Landing.ID])
}

// earliest returns the first of changes to be written or to land, or nil. One that says it is a copy comes last.
func (x indexView) earliest(changes []*Change) (first *Change) {
	precedes := func(a, b *Change) bool {
		if a.isCopy() != b.isCopy() {
			return b.isCopy()
		}
		return writtenBefore(a, b) || !writtenBefore(b, a) && compareLandings(a, b) < 0
	}
	for _, change := range changes {
		if (first == nil || precedes(change, first)) && !x.released(change) {
			first = change
		}
	}
	return first
}

// originalOf returns the pull request that first had a commit or what it was copied from, or nil.
func (x indexView) originalOf(commit *git.Commit) *Change {
	if owner := x.owners[pickedFrom(commit)]; owner != nil && !x.released(owner) {
		return owner
	}
	return x.earliest(x.byFingerprint[fingerprintOf(commit)])
}

// landed returns where a pull request first landed, or nil.
func (x indexView) landed(number int) *Change {
	if change := x.byPR[number]; change != nil && !x.released(change) {
		return change
	}
	return nil
}

// firstOriginals sees through a backport of a backport. For any other pull request it returns its number.
func (x indexView) firstOriginals(number int) []int {
	step := x.landed(number)
	if step == nil {
		return []int{number}
	}
	wording := readBackport(step)
	if len(wording.certain) > 0 {
		return wording.certain
	}
	if !wording.marked || len(step.Commits) == 0 {
		return []int{number}
	}
	first := x.originalOf(step.Commits[0])
	if first == nil || slices.ContainsFunc(step.Commits, func(c *git.Commit) bool { return x.originalOf(c) != first }) {
		return []int{number}
	}
	return []int{first.Number}
}

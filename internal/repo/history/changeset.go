package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// ChangeSet recognises changes on other branches: by their pull request, or by their commits' copies.
type ChangeSet struct {
	numbers map[int]bool
	// ids has the commits, and those that they were picked from.
	ids          map[string]bool
	fingerprints map[fingerprint]bool
	titles       map[string]bool
}

// NewChangeSet returns a set of those changes that history does not exclude.
func NewChangeSet(changes ...*Change) ChangeSet {
	set := ChangeSet{map[int]bool{}, map[string]bool{}, map[fingerprint]bool{}, map[string]bool{}}
	set.Add(changes...)
	return set
}

// Add adds those changes that history does not exclude.
func (s ChangeSet) Add(changes ...*Change) {
	for _, change := range changes {
		if change.Excluded != nil {
			continue
		}
		s.titles[spelling.Key(change.Title)] = true
		if change.Number != 0 && !change.partial {
			s.numbers[change.Number] = true
		}
		for _, commit := range change.Commits {
			if s.fingerprints[fingerprintOf(commit)] = true; change.recovered { // the id is the whole squash's
				continue
			}
			s.ids[commit.ID] = true
			if source := pickedFrom(commit); source != "" {
				s.ids[source] = true
			}
		}
	}
}

// Has reports whether the set has the change's pull request, or all of its commits.
func (s ChangeSet) Has(change *Change) bool {
	missing := func(commit *git.Commit) bool {
		return !s.fingerprints[fingerprintOf(commit)] && !s.ids[commit.ID] && !s.ids[pickedFrom(commit)]
	}
	return s.numbers[change.Number] || len(change.Commits) > 0 && !slices.ContainsFunc(change.Commits, missing)
}

// HasTitleOf reports whether the set has a change with the same title, and that is long enough to mean the same work.
func (s ChangeSet) HasTitleOf(change *Change) bool {
	return len(strings.Fields(change.Title)) >= minDistinctTitleWords && s.titles[spelling.Key(change.Title)]
}

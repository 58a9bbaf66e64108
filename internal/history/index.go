package history

import (
	"cmp"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
)

// index knows where pull requests landed on any branch, so that a backport can
// find its original.
type index struct {
	graph *graph
	// changes has every pull request's landing, parents before children.
	changes []*Change
	byPR    map[int]*Change
	// owners gives the pull request that a commit belongs to.
	owners map[string]*Change
	// byPrint and byTitle give the earliest pull request that has them.
	byPrint map[fingerprint]*Change
	byTitle map[string]*Change
}

// fingerprint is what a cherry-pick keeps of a commit.
type fingerprint struct {
	author, subject string
	written         int64
}

func fingerprintOf(commit *git.Commit) fingerprint {
	return fingerprint{commit.Author.Email, commit.Subject, commit.AuthorDate.Unix()}
}

func newIndex(g *graph) *index {
	x := &index{graph: g, byPR: map[int]*Change{}, owners: map[string]*Change{}, byPrint: map[fingerprint]*Change{}, byTitle: map[string]*Change{}}
	var changes []*Change
	// A fork's pull request, or a copy of a merge commit, belongs to the pull request around it.
	numbers, foreign := map[*node]int{}, map[string]bool{}
	for _, n := range g.nodes {
		pr := named(n.Commit)
		if pr.Number == 0 {
			continue
		}
		side := sideOf(n)
		for _, inner := range side {
			if inner != n && numbers[inner] != 0 && (numberedByFork(numbers[inner], pr.Number) || !isMerge(inner.Commit) && isMergeSubject(inner.Subject)) {
				foreign[inner.ID] = true
			}
		}
		numbers[n], changes = pr.Number, append(changes, &Change{PullRequest: pr, Landing: n.Commit, Commits: withoutMerges(side)})
	}
	for _, change := range changes {
		if !foreign[change.Landing.ID] {
			x.add(change)
		}
	}
	return x
}

func ownCommits(n *node) []*git.Commit { return withoutMerges(sideOf(n)) }

// sideOf returns what a merge brought in, oldest first; for any other commit, itself.
func sideOf(n *node) []*node {
	if !isMerge(n.Commit) {
		return []*node{n}
	}
	side := slices.Collect(maps.Keys(between(n.parents[0], n.parents[1])))
	slices.SortFunc(side, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.generation, b.generation), cmp.Compare(a.ID, b.ID))
	})
	return side
}

func withoutMerges(nodes []*node) []*git.Commit {
	var commits []*git.Commit
	for _, n := range nodes {
		if !isMerge(n.Commit) {
			commits = append(commits, n.Commit)
		}
	}
	return commits
}

func (x *index) add(change *Change) {
	x.changes = append(x.changes, change)
	keepEarliest(x.byPR, change.Number, change)
	keepEarliest(x.byTitle, config.Key(change.Title), change)
	for _, commit := range change.Messages() {
		if x.owners[commit.ID] == nil { // a pull request inside another comes first
			x.owners[commit.ID] = change
			keepEarliest(x.byPrint, fingerprintOf(commit), change)
		}
	}
}

func keepEarliest[K comparable](changes map[K]*Change, key K, change *Change) {
	if known := changes[key]; known == nil || change.Landing.Date.Before(known.Landing.Date) {
		changes[key] = change
	}
}

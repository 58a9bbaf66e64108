package history

import (
	"cmp"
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
	for _, n := range g.nodes {
		if pr := named(n.Commit); pr.Number != 0 {
			x.add(&Change{PullRequest: pr, Landing: n.Commit, Commits: ownCommits(n)})
		}
	}
	return x
}

func ownCommits(n *node) []*git.Commit {
	if !isMerge(n.Commit) {
		return []*git.Commit{n.Commit}
	}
	var side []*node
	for inner := range between(n.parents[0], n.parents[1]) {
		if !isMerge(inner.Commit) {
			side = append(side, inner)
		}
	}
	slices.SortFunc(side, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.generation, b.generation), cmp.Compare(a.ID, b.ID))
	})
	commits := make([]*git.Commit, len(side))
	for i, inner := range side {
		commits[i] = inner.Commit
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

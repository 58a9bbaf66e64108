package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

var pickedFromLine = lazyre.New(`picked from commit ([0-9a-f]{7,64})`)

// pickedFrom returns the id that `git cherry-pick -x` recorded, or "".
func pickedFrom(commit *git.Commit) string {
	if !strings.Contains(commit.Body, "picked from commit ") {
		return ""
	}
	if match := pickedFromLine().FindStringSubmatch(commit.Body); match != nil {
		return match[1]
	}
	return ""
}

// index knows where pull requests landed on any branch, so that a backport can
// find its original.
type index struct {
	graph *graph
	// changes has every pull request's landing, parents before children.
	changes []*Change
	byPR    map[int]*Change
	// owners gives the pull request that a commit belongs to.
	owners map[string]*Change
	// byFingerprint and byTitle give the pull requests that have them.
	byFingerprint map[fingerprint][]*Change
	byTitle       map[string][]*Change
}

// fingerprint is what a cherry-pick keeps of a commit.
type fingerprint struct {
	// origin is the author's address, or in a rewrittenFingerprint the tree.
	origin, subject string
	written         int64
}

func fingerprintOf(commit *git.Commit) fingerprint {
	return fingerprint{commit.Author.Email, commit.Subject, commit.AuthorDate.Unix()}
}

func newIndex(g *graph, links link.Links) *index {
	x := &index{
		graph: g, byPR: map[int]*Change{}, owners: map[string]*Change{},
		byFingerprint: map[fingerprint][]*Change{}, byTitle: map[string][]*Change{},
	}
	var changes []*Change
	// A fork's pull request, or a copy of a merge commit, belongs to the pull request around it.
	numbers, foreign := map[*node]int{}, map[string]bool{}
	add := func(n *node, batched bool) {
		pr, subtree := pullRequestOf(n.Commit, links), isMerge(n.Commit) && subtreeFolder(n.Commit) != ""
		if pr.Number == 0 && !subtree {
			return
		}
		side := mergedCommits(n)
		for _, inner := range side {
			if numbers[inner] == 0 {
				continue
			}
			copied := !isMerge(inner.Commit) && isMergeSubject(inner.Subject)
			foreign[inner.ID] = foreign[inner.ID] || subtree || copied || looksLikeForkNumber(numbers[inner], pr.Number)
		}
		if numbers[n] = pr.Number; pr.Number != 0 {
			commits := withoutMerges(side)
			changes = append(changes, &Change{PullRequest: pr, Landing: n.Commit, Commits: commits,
				batched: batched, links: links})
		}
	}
	for _, n := range g.nodes {
		for _, merge := range splitBatch(n) {
			add(merge, true)
		}
		add(n, false)
	}
	for _, change := range changes {
		if !foreign[change.Landing.ID] {
			x.add(change)
		}
	}
	return x
}

func ownCommits(n *node) []*git.Commit { return withoutMerges(mergedCommits(n)) }

// mergedCommits returns what a merge brought in, oldest first; for any other commit, itself.
func mergedCommits(n *node) []*node {
	if !isMerge(n.Commit) {
		return []*node{n}
	}
	var side []*node
	if n.onTrunk {
		side = sameStep(n.parents[1], n.step)
	} else {
		side = slices.Collect(maps.Keys(between(n.parents[1], n.parents[0])))
	}
	slices.SortFunc(side, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.generation, b.generation), cmp.Compare(a.ID, b.ID))
	})
	return side
}

// sameStep returns tip and its ancestors as far as they came into the trunk at step.
// Unlike between it need not walk down the trunk, which BenchmarkGenerate shows.
func sameStep(tip *node, step int) (found []*node) {
	seen := map[*node]bool{}
	for todo := []*node{tip}; len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; n != nil && n.step == step && !seen[n] {
			seen[n], found, todo = true, append(found, n), append(todo, n.parents...)
		}
	}
	return found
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
	if known := x.byPR[change.Number]; known == nil || compareLandings(change, known) < 0 {
		x.byPR[change.Number] = change
	}
	title := spelling.Key(change.Title)
	x.byTitle[title] = append(x.byTitle[title], change)
	for _, commit := range change.Messages() {
		if x.owners[commit.ID] == nil { // a pull request inside another comes first
			x.owners[commit.ID] = change
			mark := fingerprintOf(commit)
			x.byFingerprint[mark] = append(x.byFingerprint[mark], change)
		}
	}
}

// isOnlyIn reports whether a commit is like no other pull request's, as most are.
func (x *index) isOnlyIn(commit *git.Commit, pr int) bool {
	return pickedFrom(commit) == "" &&
		sliceutil.All(x.byFingerprint[fingerprintOf(commit)], func(change *Change) bool { return change.Number == pr })
}

// follows reports whether change landed on top of other.
func (x *index) follows(change, other *Change) bool {
	return contains(x.graph.byID[change.Landing.ID], x.graph.byID[other.Landing.ID])
}

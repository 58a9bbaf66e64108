package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
)

// collector turns landings into changes: one for each pull request, however it
// was merged, and one for each commit outside them.
type collector struct {
	prs     *pullRequestCache
	links   link.Links
	changes []*Change
	// last is the latest change of each pull request, for rebased commits to join.
	last map[int]*Change
}

func collect(landings []*landing, prs *pullRequestCache, links link.Links) []*Change {
	c := collector{prs: prs, links: links, last: map[int]*Change{}}
	c.addAll(landings)
	return c.changes
}

func (c *collector) addAll(landings []*landing) {
	for _, l := range landings {
		c.add(l)
	}
}

func (c *collector) add(l *landing) {
	change := &Change{PullRequest: c.prs.describe(l.pr), Landing: l.Commit, batched: l.batched, links: c.links}
	switch earlier := c.last[l.pr.Number]; {
	case earlier != nil && c.continues(earlier, l):
		earlier.Landing, earlier.Commits = l.Commit, append(earlier.Commits, l.Commit)
		earlier.Found = "its rebased commits"
		return
	case !isMerge(l.Commit):
		change.Commits, change.Found = []*git.Commit{l.Commit}, "a commit with no pull request"
		if l.pr.Number != 0 {
			change.Found, c.last[l.pr.Number] = "its squashed or rebased commit", change
		}
	case l.pr.Number == 0 && l.single && len(l.inner) == 0 && !l.late:
		change.Commits, change.Found = []*git.Commit{l.Commit}, "its merge commit"
		change.Title = cmp.Or(change.Title, l.Subject)
	case l.pr.Number == 0 && !l.single:
		change.merged, change.Found = c.addInner(l), "a merge with no pull request"
		change.Excluded = &Exclusion{Merge, "the commits that it merges are changes of their own"}
	case l.mergesLongLivedBranch():
		change.merged, change.Found = c.addInner(l), "its merge commit"
		change.Excluded = &Exclusion{Merge, "it merges a long-lived branch, whose changes are listed on their own"}
	default:
		c.addMerged(change, l)
	}
	change.Bot = change.Bot || classify.IsBot(change.Author) || change.committedByBot()
	c.changes = append(c.changes, change)
}

// addInner adds what a merge brought, and returns the ids of the landings that are changes to list.
func (c *collector) addInner(merge *landing) (ids []string) {
	before := len(c.changes)
	c.addAll(merge.inner)
	for _, inner := range c.changes[before:] {
		if inner.Excluded == nil {
			ids = append(ids, inner.Landing.ID)
		}
	}
	return ids
}

// continues reports whether l is one more commit of the pull request that earlier is.
// Unrelated commits can end in the same number too: an issue's.
func (c *collector) continues(earlier *Change, l *landing) bool {
	undoesEarlier := isRevert(l.Subject) != isRevert(earlier.Landing.Subject) &&
		pullRequestOf(l.Commit, c.links).Number != 0
	if isMerge(l.Commit) || undoesEarlier {
		return false
	}
	_, known := c.prs.known[l.pr.Number]
	return known || slices.Contains(l.Parents, earlier.Landing.ID) || l.Subject == earlier.Landing.Subject
}

// addMerged looks inside a pull request's merge, for its own commits and for
// other pull requests that it carries.
func (c *collector) addMerged(change *Change, merge *landing) {
	change.Found = "its merge commit"
	own, carried := c.split(merge, merge.inner, c.carriesSquashes(change, merge))
	change.Commits = own
	if change.Title == "" && len(own) > 0 {
		change.Title = own[0].Subject
	}
	change.Title = cmp.Or(change.Title, change.HeadRef, merge.Subject)
	before := len(c.changes)
	c.addAll(carried)
	var names []string
	for _, inner := range c.changes[before:] {
		inner.Found += ", inside " + change.Name()
		names = append(names, inner.Name())
	}
	switch {
	case merge.late:
		change.Excluded = &Exclusion{AlreadyReleased, "its commits are in the previous release; the merge came later"}
	case len(names) > 0 && len(own) == 0:
		change.Excluded = &Exclusion{Merge, "it only carries " + strings.Join(names, ", ")}
	}
}

func (c *collector) split(merge *landing, inner []*landing, squashes bool) (own []*git.Commit, carried []*landing) {
	for _, l := range inner {
		another := l.pr.Number != 0 && l.pr.Number != merge.pr.Number
		switch {
		case another && isMerge(l.Commit) && !c.fromFork(l, merge),
			another && !isMerge(l.Commit) && (squashes || c.prs.known[l.pr.Number].MergeCommit == l.ID):
			carried = append(carried, l)
		case isMerge(l.Commit):
			moreOwn, moreCarried := c.split(merge, l.inner, squashes)
			own, carried = append(own, moreOwn...), append(carried, moreCarried...)
		default:
			own = append(own, l.Commit)
		}
	}
	return own, carried
}

// carriesSquashes tells squashed pull requests inside a merge from commits that
// merely end in an issue's number. A backport's commits are left to name its originals.
func (c *collector) carriesSquashes(change *Change, merge *landing) bool {
	if readBackport(change).marked {
		return false
	}
	var numbers []int
	byGitHub := false
	visitLandings(merge.inner, nil, func(l, _ *landing) {
		another := l.pr.Number != 0 && l.pr.Number != merge.pr.Number
		if another && !isMerge(l.Commit) && !slices.Contains(numbers, l.pr.Number) && !c.fromFork(l, merge) {
			numbers = append(numbers, l.pr.Number)
			byGitHub = byGitHub || l.CommitterEmail == "noreply@github.com"
		}
	})
	return len(numbers) > 1 || byGitHub
}

// fromFork recognises a pull request that was merged in a contributor's fork,
// whose number means something else here.
func (c *collector) fromFork(l, merge *landing) bool {
	if pr, known := c.prs.known[l.pr.Number]; known && pr.MergeCommit != "" {
		if pr.MergeCommit == l.ID {
			return false
		}
		if pr.HeadRef != "" && l.pr.HeadRef != "" {
			return pr.HeadRef != l.pr.HeadRef
		}
	}
	return looksLikeForkNumber(l.pr.Number, merge.pr.Number)
}

// looksLikeForkNumber guesses from the numbers alone that the inner is another repository's:
// a fork has far fewer pull requests, and a project that this one is a subtree of far more.
func looksLikeForkNumber(inner, outer int) bool {
	const youngRepository = 50
	return outer > youngRepository && (inner < outer/4 || inner > outer*4)
}

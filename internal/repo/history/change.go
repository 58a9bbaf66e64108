package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Change is one pull request, or one commit that has none. It holds facts only;
// package notes decides what to say about them.
type Change struct {
	// PullRequest is filled from git, and from the Source where that knows it.
	// Number is 0 for a plain commit. For a backport it describes the original.
	forge.PullRequest
	// Backport is the pull request that carried the original here, or nil.
	Backport *forge.PullRequest
	// Landing is the merge, the squash, or the last of the rebased commits.
	Landing *git.Commit
	// Commits are the change's own commits, oldest first, without merges.
	Commits []*git.Commit
	// Files is what changed. All of a vendored folder stands as one file in it.
	Files []git.File
	// Found says how the change was recognised.
	Found string
	// Excluded is set if the history itself shows that there is nothing to list.
	Excluded *Exclusion
	// RepeatedIn is the patch release of the line before that had already shipped it, unless the habit is KeepRepeats.
	RepeatedIn string

	// original is where a backport's original landed, if that was found.
	original *Change
	// sharesLanding is set where one commit brought several changes.
	sharesLanding bool
	// recovered is set on a change that is known only from a squash's message.
	recovered bool
	// partial is set on a backport of a small part of its original.
	partial bool
	// batched is set if the merge lands other pull requests too.
	batched bool
	// merged has, for a merge whose commits are changes of their own, the ids of their landings.
	merged []string
	// copied is the result of isCopy, once that is known.
	copied  *bool
	links   link.Links
	mailmap mailmap
}

// Exclusion is why a change brings nothing to its release.
type Exclusion struct{ Reason, Detail string }

// The reasons of an Exclusion.
const (
	Merge           = "merge"
	Reverted        = "reverted"
	AlreadyReleased = "already-released"
)

// Refs returns what the notes cite for the change.
func (c *Change) Refs() changelog.Refs {
	var refs changelog.Refs
	if c.Number == 0 {
		refs.Commits = []string{c.Landing.ID}
	} else {
		refs.PRs = []int{c.Number}
	}
	if c.Backport != nil && c.Backport.Number != 0 {
		refs.Backports = []int{c.Backport.Number}
	}
	return refs
}

// Numbers returns the pull requests of changes, with those of their backports.
func Numbers(changes ...*Change) (numbers []int) {
	for _, change := range changes {
		refs := change.Refs()
		numbers = append(append(numbers, refs.PRs...), refs.Backports...)
	}
	return numbers
}

// Name is "#123", GitLab's "!123", or the start of a plain commit's id.
func (c *Change) Name() string {
	if c.Number == 0 {
		return c.Landing.ShortID()
	}
	return c.links.Cite(c.Number)
}

// Is reports whether pr is the change or the backport that carried it.
func (c *Change) Is(pr int) bool {
	return pr != 0 && (c.Number == pr || c.Backport != nil && c.Backport.Number == pr)
}

// Messages returns the landing commit and the change's own commits, each once.
func (c *Change) Messages() []*git.Commit {
	if c.Landing == nil || slices.Contains(c.Commits, c.Landing) {
		return c.Commits
	}
	return append([]*git.Commit{c.Landing}, c.Commits...)
}

// isPlainMerge reports whether the change is a merge whose commits are changes of their own.
func (c *Change) isPlainMerge() bool {
	return c.Number == 0 && isMerge(c.Landing) && len(c.Commits) == 0
}

func compareLandings(a, b *Change) int {
	return cmp.Or(a.Landing.Date.Compare(b.Landing.Date), cmp.Compare(a.Number, b.Number),
		strings.Compare(a.Landing.ID, b.Landing.ID))
}

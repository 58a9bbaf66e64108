package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// minDistinctTitleWords is how many words a backport's title needs to count as its own wording.
const minDistinctTitleWords = 4

// releaseCutTitle is a title that tells of the release, and not of the fix that it takes in.
var releaseCutTitle = lazyre.New(`(?i)\b(?:cut|prepare|create|release) (?:\w+ )?v?\d+\.\d+\.\d+`)

// backportCandidate is a change that may be a backport.
type backportCandidate struct {
	change  *Change
	wording backportWording
	// originals are the pull requests that it repeats; evidence says how that is known.
	originals []int
	evidence  string
	// hasOwnWork is set if some of its commits are in none of the originals.
	hasOwnWork bool
}

// backportCandidateOf returns nil for a change that nothing marks as a backport. In a patch
// release any change may be one.
func backportCandidateOf(change *Change, inPatch bool) *backportCandidate {
	if change.Excluded != nil && change.Excluded.Reason != Merge || change.isPlainMerge() {
		return nil
	}
	wording := readBackport(change)
	if !inPatch && !change.hasPickedCommit() && !wording.marked && len(wording.likely) == 0 {
		return nil
	}
	return &backportCandidate{change: change, wording: wording}
}

func (c *Change) hasPickedCommit() bool {
	return slices.ContainsFunc(c.Commits, func(commit *git.Commit) bool { return pickedFrom(commit) != "" })
}

// isCopy reports whether the change says that it is a backport.
func (c *Change) isCopy() bool {
	if c.copied == nil {
		c.copied = new(c.hasPickedCommit() || readBackport(c).marked)
	}
	return *c.copied
}

// findOriginals goes by the numbers that the change names, then by its commits,
// then by its title.
func (c *backportCandidate) findOriginals(x indexView, prs *pullRequestCache) {
	if c.findByNumber(x, prs); len(c.originals) > 0 {
		c.evidence = "it names the original"
	} else if c.findByCommits(x); len(c.originals) > 0 {
		c.evidence = "it has the original's commits"
	} else if c.findByTitle(x); len(c.originals) > 0 {
		c.evidence = "it has the original's title"
	}
}

func (c *backportCandidate) findByTitle(x indexView) {
	others := x.byTitle[spelling.Key(c.wording.title)]
	if !slices.ContainsFunc(others, func(other *Change) bool { return other.Number != c.change.Number }) ||
		!c.hasOwnWording() {
		return
	}
	original := x.earliest(others)
	if !c.mayBeCopyOf(original, x) {
		return
	}
	gap := c.change.Landing.Date.Sub(original.Landing.Date)
	// A squashed backport keeps no more than the title and the author.
	resubmitted := c.change.Number > original.Number && sameAuthor(c.change, original) && gap.Abs() < backportWindow
	// Titles recur, so one that landed later needs more than that.
	if c.wording.marked && gap >= 0 || resubmitted {
		c.addUnnamed(original, x)
	}
}

func sameAuthor(a, b *Change) bool {
	return len(a.Commits) > 0 && len(b.Commits) > 0 && a.Commits[0].Author == b.Commits[0].Author && !a.committedByBot()
}

func (c *backportCandidate) findByNumber(x indexView, prs *pullRequestCache) {
	for _, n := range c.wording.certain {
		if !prs.ruledOut(n) {
			c.add(x.firstOriginals(n))
		}
	}
	for _, n := range c.wording.likely {
		pr, known := prs.known[n]
		landed := x.landed(n)
		sameTitle := spelling.Key(pr.Title) == spelling.Key(c.wording.title)
		if c.mayBeCopyOf(landed, x) || known && landed == nil && (c.wording.marked || sameTitle) {
			c.add(x.firstOriginals(n))
		}
	}
}

func (c *backportCandidate) findByCommits(x indexView) {
	copied := 0
	for _, commit := range c.change.Commits {
		if x.isOnlyIn(commit, c.change.Number) {
			continue
		}
		if original := x.originalOf(commit); c.mayBeCopyOf(original, x) && c.addUnnamed(original, x) {
			copied++
		}
	}
	c.hasOwnWork = copied > 0 && copied < len(c.change.Commits)
	if len(c.originals) == 1 && c.hasOwnWork {
		// A backport often needs a commit or two more to fit its branch.
		const commitsPerCopy = 3
		adapted := copied*commitsPerCopy >= len(c.change.Commits)
		landed := x.landed(c.originals[0])
		c.hasOwnWork = !adapted && (landed == nil || !similarTitles(landed.Title, c.wording.title))
	}
}

// mayBeCopyOf reports whether the change can be a copy of original. If it landed first, it must say that it is a
// copy or be written later. If it follows original on the same branch, it must say so: otherwise it builds on
// original or lands it again.
func (c *backportCandidate) mayBeCopyOf(original *Change, x indexView) bool {
	if original == nil || original.Number == c.change.Number {
		return false
	}
	if original.Landing.Date.After(c.change.Landing.Date) {
		// A later one that speaks of backports is the same fix for another release branch.
		sibling := original.isCopy() || mentionsPick(original.Title)
		return (c.change.isCopy() || writtenBefore(original, c.change)) && !sibling && !x.follows(original, c.change)
	}
	return c.wording.marked || c.change.Excluded != nil || !x.follows(c.change, original)
}

// writtenBefore reports whether a was both committed and opened before b, whichever was merged first.
// Work from a branch that is named after a release is the backport all the same.
func writtenBefore(a, b *Change) bool {
	return a.Number < b.Number && len(a.Commits) > 0 && len(b.Commits) > 0 &&
		a.Commits[0].Date.Before(b.Commits[0].Date) && !seriesInBranch().MatchString(a.HeadRef)
}

// addUnnamed adds an original that the candidate does not name. It refuses a sibling:
// the same fix, made by another pull request for another release branch.
func (c *backportCandidate) addUnnamed(original *Change, x indexView) bool {
	numbers := x.firstOriginals(original.Number)
	if c.change.Number != 0 && numbers[0] == original.Number && readBackport(original).marked {
		return false
	}
	c.add(numbers)
	return true
}

func (c *backportCandidate) add(numbers []int) {
	for _, n := range numbers {
		if !slices.Contains(c.originals, n) && n != c.change.Number {
			c.originals = append(c.originals, n)
		}
	}
}

func (c *backportCandidate) hasOwnWording() bool {
	return len(strings.Fields(c.wording.title)) >= minDistinctTitleWords &&
		(!strings.Contains(c.wording.title, ".") || !releaseCutTitle().MatchString(c.wording.title))
}

func similarTitles(a, b string) bool {
	a, b = spelling.Key(a), spelling.Key(b)
	return strings.Contains(a, b) || strings.Contains(b, a)
}

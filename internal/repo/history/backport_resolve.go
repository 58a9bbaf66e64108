package history

import (
	"cmp"
	"slices"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// resolve returns the changes that stand for the candidate: one for each original,
// and the candidate itself if it has none, has work of its own, or is a merge to account for.
func (c *backportCandidate) resolve(x indexView, prs *pullRequestCache, inRange map[int]*Change) []*Change {
	carrier := c.change
	var changes []*Change
	for _, n := range c.originals {
		if inner := inRange[n]; inner != nil && carrier.Excluded != nil { // it was merged, not picked
			inner.Backport = &carrier.PullRequest
		} else {
			changes = append(changes, c.backportOf(n, x.landed(n), prs))
		}
	}
	if len(c.originals) > 0 && !c.hasOwnWork && carrier.Excluded == nil {
		return changes
	}
	carrier.Title = cmp.Or(c.wording.ownTitle, carrier.Title)
	return append(changes, carrier)
}

func (c *backportCandidate) backportOf(number int, landed *Change, prs *pullRequestCache) *Change {
	carrier := c.change
	original := forge.PullRequest{Number: number}
	if landed != nil {
		original = landed.PullRequest
	}
	backport := *carrier
	backport.PullRequest, backport.Backport, backport.Excluded = prs.describe(original), &carrier.PullRequest, nil
	if landed != nil { // it may be a backport itself, of something unknown
		wording := readBackport(&Change{PullRequest: backport.PullRequest, Landing: landed.Landing,
			links: landed.links})
		backport.Title = cmp.Or(wording.ownTitle, backport.Title)
	}
	backport.original, backport.sharesLanding = landed, len(c.originals) > 1 || c.hasOwnWork
	backport.Found = "its backport " + carrier.Name() + ": " + c.evidence
	backport.Bot = backport.Bot || classify.IsBot(backport.Author) || landed != nil && landed.committedByBot()
	if backport.sharesLanding && landed != nil {
		backport.Commits = landed.Commits
	}
	reworded := carrier.Number != 0 && c.hasOwnWording() && !similarTitles(c.wording.title, backport.Title)
	if reworded && !backport.sharesLanding {
		backport.Title = c.wording.title
	}
	mergedOneCommit := len(carrier.Commits) == 1 && carrier.Commits[0] != carrier.Landing
	if backport.Title == "" && c.wording.title == "" && mergedOneCommit {
		backport.Title = pullRequestOf(carrier.Commits[0], carrier.links).Title
	}
	if backport.Title == "" && c.wording.title == "" && landed != nil && len(landed.Commits) > 0 {
		backport.Title = landed.Commits[0].Subject
	}
	backport.Title = cmp.Or(backport.Title, c.wording.title, carrier.Title)
	return &backport
}

// joinPicks makes one change of the commits that were cherry-picked, without a pull
// request, from one original. A small part of an original is not what its title says.
func joinPicks(changes []*Change) []*Change {
	picks := map[int]*Change{}
	changes = slices.DeleteFunc(changes, func(change *Change) bool {
		if change.Backport == nil || change.Backport.Number != 0 || change.original == nil || change.sharesLanding {
			return false
		}
		first := cmp.Or(picks[change.Number], change)
		if picks[change.Number] = first; first != change {
			first.Landing, first.Commits = change.Landing, slices.Concat(first.Commits, change.Commits)
		}
		return first != change
	})
	for _, change := range picks {
		if 2*len(change.Commits) < len(change.original.Commits) {
			change.Title, change.partial = change.Backport.Title, true
		}
	}
	return changes
}

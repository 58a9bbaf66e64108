package history

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
)

// pullRequestCache is what the Source has said so far. Nothing is asked twice.
type pullRequestCache struct {
	source   forge.PullRequestSource
	complete bool
	asked    map[int]bool
	// owners has the pull request, or 0, of each commit that was asked about.
	owners map[string]int
	known  map[int]forge.PullRequest
}

func (h *History) newPullRequestCache() *pullRequestCache {
	complete := h.Source != nil && h.SourceIsComplete
	return &pullRequestCache{h.Source, complete, map[int]bool{}, map[string]int{}, map[int]forge.PullRequest{}}
}

func (c *pullRequestCache) fetch(ctx context.Context, numbers []int) error {
	var wanted []int
	for _, n := range numbers {
		if n != 0 && !c.asked[n] {
			c.asked[n] = true
			wanted = append(wanted, n)
		}
	}
	if c.source == nil || len(wanted) == 0 {
		return nil
	}
	slices.Sort(wanted)
	found, err := c.source.PullRequests(ctx, wanted)
	maps.Copy(c.known, found)
	return err
}

// ruledOut reports whether number is surely no pull request.
func (c *pullRequestCache) ruledOut(number int) bool {
	_, known := c.known[number]
	return c.complete && c.asked[number] && !known
}

// describe prefers what the Source says to what git does, since people correct it there.
func (c *pullRequestCache) describe(fromGit forge.PullRequest) forge.PullRequest {
	pr, known := c.known[fromGit.Number]
	if !known {
		return fromGit
	}
	pr.Title, pr.HeadRef = cmp.Or(pr.Title, fromGit.Title), cmp.Or(pr.HeadRef, fromGit.HeadRef)
	return pr
}

// identify settles which pull request each landing is: the one it names, else the
// one the Source has for its commit.
func (c *pullRequestCache) identify(ctx context.Context, landings []*landing) error {
	if c.source == nil {
		return nil
	}
	var numbers []int
	visitLandings(landings, nil, func(l, _ *landing) { numbers = append(numbers, l.pr.Number) })
	if err := c.fetch(ctx, numbers); err != nil {
		return err
	}

	unsure := map[string][]*landing{}
	visitLandings(landings, nil, func(l, holder *landing) {
		if c.ruledOut(l.pr.Number) { // an issue's number, or a fork's
			l.pr = forge.PullRequest{Title: l.Subject}
		}
		if holder == nil && (l.pr.Number == 0 || c.complete && !c.known[l.pr.Number].Merged) {
			unsure[l.ID] = append(unsure[l.ID], l)
		}
	})
	var ids []string
	for id := range unsure {
		if _, asked := c.owners[id]; !asked {
			c.owners[id], ids = 0, append(ids, id)
		}
	}
	if slices.Sort(ids); len(ids) > 0 {
		owners, err := c.source.PullRequestsOfCommits(ctx, ids)
		if err != nil {
			return err
		}
		maps.Copy(c.owners, owners)
	}
	numbers = nil
	for id, landings := range unsure {
		for _, l := range landings {
			l.pr.Number = cmp.Or(c.owners[id], l.pr.Number)
			numbers = append(numbers, l.pr.Number)
		}
	}
	return c.fetch(ctx, numbers)
}

// missing lists the pull requests among changes that an incomplete Source lacks.
func (c *pullRequestCache) missing(changes []*Change) []int {
	if c.source == nil || c.complete {
		return nil
	}
	var numbers []int
	for _, change := range changes {
		if _, known := c.known[change.Number]; !known && change.Number != 0 && change.Excluded == nil {
			numbers = append(numbers, change.Number)
		}
	}
	return sliceutil.SortedSet(numbers)
}

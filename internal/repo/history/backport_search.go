package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
)

// backportWindow limits the search for originals, so that its cost does not follow the repository's age.
const backportWindow = 120 * 24 * time.Hour

// resolveBackports replaces each backport with the changes that it repeats.
func (h *reader) resolveBackports(ctx context.Context) error {
	var originals []int
	mentioned, candidates := make([][]int, len(h.distinct)), 0
	sliceutil.EachConcurrently(h.distinct, func(i int, r *rangeChanges) { mentioned[i] = r.findCandidates() })
	for _, r := range h.distinct {
		candidates += len(r.candidates)
	}
	if err := h.prs.fetch(ctx, slices.Concat(mentioned...)); err != nil {
		return err
	}
	for _, change := range allChanges(h.distinct) {
		if change.recovered {
			change.PullRequest = h.prs.describe(change.PullRequest)
		}
	}
	if candidates == 0 {
		return nil
	}
	x, err := h.indexOfOriginals(ctx)
	if err != nil {
		return err
	}
	for _, r := range h.distinct {
		for _, s := range r.candidates {
			s.findOriginals(r.view(x), h.prs)
			originals = append(originals, s.originals...)
		}
	}
	if err := h.prs.fetch(ctx, originals); err != nil {
		return err
	}
	for _, r := range h.distinct {
		r.replaceBackports(r.view(x), h.prs)
		r.candidates = nil
	}
	return nil
}

// findCandidates returns the numbers that the Source has yet to be asked about.
func (r *rangeChanges) findCandidates() (mentioned []int) {
	r.candidates = map[*Change]*backportCandidate{}
	for _, change := range r.changes {
		mentioned = append(mentioned, change.Number)
		if s := backportCandidateOf(change, r.inPatch); s != nil {
			r.candidates[change] = s
			mentioned = append(append(mentioned, s.wording.certain...), s.wording.likely...)
		}
	}
	return mentioned
}

func (r *rangeChanges) view(x *index) indexView {
	return indexView{x, x.graph.byID[cmp.Or(r.shippedFor, r.From.Commit)]}
}

func (r *rangeChanges) replaceBackports(x indexView, prs *pullRequestCache) {
	var changes []*Change
	byPR := map[int]*Change{}
	for _, change := range r.changes {
		byPR[change.Number] = change
		if s := r.candidates[change]; s != nil {
			changes = append(changes, s.resolve(x, prs, byPR)...)
		} else {
			changes = append(changes, change)
		}
	}
	r.changes = joinPicks(changes)
}

// indexOfWhole indexes the whole history, which is loaded.
func (h *History) indexOfWhole() *index {
	if h.wholeIndex == nil {
		h.wholeIndex = newIndex(h.whole, h.Links)
	}
	return h.wholeIndex
}

// indexOfOriginals indexes the whole history if that is loaded, else the part where the candidates' originals can be.
// Those of what another branch has shipped matter only if they are in the graph.
func (h *reader) indexOfOriginals(ctx context.Context) (*index, error) {
	if h.whole != nil {
		return h.indexOfWhole(), nil
	}
	searching := sliceutil.Filter(h.own(), func(r *rangeChanges) bool { return len(r.candidates) > 0 })
	if len(searching) == 0 {
		return newIndex(h.graph, h.Links), nil
	}
	since := slices.MinFunc(sliceutil.Map(searching, (*rangeChanges).searchedSince), time.Time.Compare)
	ends := sliceutil.Map(searching, (*rangeChanges).searchedUntil)
	var until time.Time
	if !slices.ContainsFunc(ends, time.Time.IsZero) {
		until = slices.MaxFunc(ends, time.Time.Compare)
	}
	walk := git.Walk{Exclude: endsOf(h.distinct), Include: slices.DeleteFunc(h.tipsSince(since, searching...),
		func(id string) bool { return h.graph.byID[id] != nil || id == h.base })}
	if len(walk.Include) == 0 {
		return newIndex(h.graph, h.Links), nil
	}
	if h.base != "" {
		walk.Exclude = append(walk.Exclude, h.base)
	}
	if !h.search.Serves(walk) {
		h.search.Close()
		h.search = h.Git.StartFeed(ctx, slices.Concat(walk.Include, walk.Exclude))
	}
	commits, err := h.search.Between(walk, since, until)
	if err == nil && h.lacksSource(ctx, searching, commits) {
		commits, err = h.search.Between(walk, time.Time{}, until)
	}
	h.search.Stop()
	for _, n := range slices.Backward(h.graph.nodes) {
		commits = append(commits, n.Commit)
	}
	return newIndex(newGraph(commits), h.Links), err
}

// lacksSource reports whether a candidate was picked from a commit of the clone that the search has not come to.
// That may lie below one with too early a date. Most that are not found were picked from a fork.
func (h *reader) lacksSource(ctx context.Context, ranges []*rangeChanges, found []*git.Commit) bool {
	if partial, _ := h.Git.IsPartial(ctx); partial { // asking for a missing commit would have git download it
		return false
	}
	sources := map[string]bool{}
	for _, r := range ranges {
		for change := range r.candidates {
			for _, commit := range change.Commits {
				if id := pickedFrom(commit); len(id) == len(commit.ID) && h.graph.byID[id] == nil {
					sources[id] = true
				}
			}
		}
	}
	for _, commit := range found {
		delete(sources, commit.ID)
	}
	for id := range sources {
		if _, err := h.Git.Resolve(ctx, id); err == nil {
			return true
		}
	}
	return false
}

// tipsSince returns the commits of the tags and branches that may have the originals of the ranges' changes.
func (h *reader) tipsSince(since time.Time, ranges ...*rangeChanges) (ids []string) {
	add := func(commit string, date time.Time) {
		if !date.Before(since) {
			ids = append(ids, commit)
		}
	}
	// Without a later line, the originals may be in none of the component's releases yet.
	if slices.ContainsFunc(ranges, func(r *rangeChanges) bool { return r.laterLine() < 0 }) {
		for _, branch := range h.Branches {
			add(branch.Commit, branch.Date)
		}
		for _, tag := range h.Tags {
			add(tag.Commit, tag.Date)
		}
	}
	for _, r := range ranges {
		for _, tag := range r.searchedTags() {
			add(tag.Commit, tag.Date)
		}
	}
	return ids
}

// searchedSince returns a time after which the candidates' originals were committed.
func (r *rangeChanges) searchedSince() (since time.Time) {
	saysSo := false
	earlier := func(than time.Time) {
		if since.IsZero() || than.Before(since) {
			since = than
		}
	}
	for change, candidate := range r.candidates {
		saysSo = saysSo || change.isCopy() || len(candidate.wording.certain)+len(candidate.wording.likely) > 0
		// Where nothing says so, a copy has its original's title and came soon after, or has its author's date.
		earlier(change.Landing.Date.Add(-backportWindow))
		for _, commit := range change.Commits {
			earlier(commit.AuthorDate)
		}
	}
	if saysSo {
		start, _ := r.lineStart()
		earlier(start)
	}
	return since
}

// lineStart returns a time before the previous release's line branched off, after which a backport's original landed.
func (r *rangeChanges) lineStart() (before time.Time, known bool) {
	first := slices.IndexFunc(r.Component.Releases, func(tag Tag) bool {
		// Alphas come from the trunk, and may be years older than the branch.
		return tag.Version.SameLine(r.Previous.Version) && (!tag.Version.Early() || tag.Commit == r.Previous.Commit)
	})
	if r.Previous.Commit == "" || first < 0 {
		return time.Unix(0, 0), false
	}
	return r.Component.Releases[first].Date.Add(-backportWindow), true
}

// searchedUntil returns a time by which the originals had landed, or the zero time.
func (r *rangeChanges) searchedUntil() time.Time {
	if !r.Tagged() || r.To.Commit != r.Tag.Commit {
		return time.Time{}
	}
	return r.Tag.Date.Add(backportWindow) // an original may be merged after its backport, but not long after
}

// searchedTags returns the component's tags that may have the originals.
func (r *rangeChanges) searchedTags() (tags []Tag) {
	all, until, later := r.Component.Releases, r.searchedUntil(), r.laterLine()
	if until.IsZero() {
		return all
	}
	for i, tag := range all {
		// Of a line's tags after that time, the first has all that matters.
		passed := i > 0 && all[i-1].Date.After(until) && all[i-1].Version.Stable() && all[i-1].Version.SameLine(tag.Version)
		if (later < 0 || i <= later) && !passed {
			tags = append(tags, tag)
		}
	}
	return tags
}

// laterLine returns the position of the first release that has all the window after r, or -1.
// From today's branches git would walk down through all the years since.
func (r *rangeChanges) laterLine() int {
	return slices.IndexFunc(r.Component.Releases, func(tag Tag) bool {
		v := tag.Version
		return r.Tagged() && r.To.Commit == r.Tag.Commit && v.Stable() && !v.IsPatch() &&
			v.Compare(r.Tag.Version) > 0 && tag.Date.After(r.Tag.Date.Add(backportWindow))
	})
}

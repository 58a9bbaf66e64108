package history

import (
	"context"
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/git"
)

// backportWindow limits the search for one release's originals, so that its cost does not follow
// the repository's age: from this long before the previous line's first tag to this long after the release.
const backportWindow = 120 * 24 * time.Hour

// resolveBackports replaces each backport with the changes that it repeats.
func (h *History) resolveBackports(ctx context.Context, releases []*rangeChanges, prs *pullRequestCache) error {
	var mentioned, originals []int
	candidates := 0
	for _, r := range releases {
		mentioned = append(mentioned, r.findCandidates()...)
		candidates += len(r.candidates)
	}
	if err := prs.fetch(ctx, mentioned); err != nil {
		return err
	}
	for _, change := range allChanges(releases) {
		if change.recovered {
			change.PullRequest = prs.describe(change.PullRequest)
		}
	}
	if candidates == 0 {
		return nil
	}
	x, err := h.indexFor(ctx, releases[0].Range)
	if err != nil {
		return err
	}
	for _, r := range releases {
		for _, s := range r.candidates {
			s.findOriginals(r.view(x), prs)
			originals = append(originals, s.originals...)
		}
	}
	if err := prs.fetch(ctx, originals); err != nil {
		return err
	}
	for _, r := range releases {
		r.replaceBackports(r.view(x), prs)
	}
	// The index is kept for callers that read one or two ranges at a time. It is a fifth of the memory of --all.
	if len(releases) > 2 {
		h.wholeIndex = nil
	}
	return nil
}

// findCandidates returns the numbers that the Source has yet to be asked about.
func (r *rangeChanges) findCandidates() (mentioned []int) {
	r.candidates = map[*Change]*backportCandidate{}
	inPatch := r.Unreleased() || r.Tag.Version.IsPatch()
	for _, change := range r.changes {
		mentioned = append(mentioned, change.Number)
		if s := backportCandidateOf(change, inPatch); s != nil {
			r.candidates[change] = s
			mentioned = append(append(mentioned, s.wording.certain...), s.wording.likely...)
		}
	}
	return mentioned
}

func (r *rangeChanges) view(x *index) indexView { return indexView{x, x.graph.byID[r.From.Commit]} }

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

// indexFor indexes the whole history if that is loaded, else the part where the originals of r can be.
func (h *History) indexFor(ctx context.Context, r Range) (*index, error) {
	if h.whole != nil {
		if h.wholeIndex == nil {
			h.wholeIndex = newIndex(h.whole, h.Links)
		}
		return h.wholeIndex, nil
	}
	walk := git.Range(r.From.Commit, r.To.Commit)
	walk.Everything, walk.Loose = true, true
	// Originals land after the previous release's line has branched off, which spares
	// reading every old release branch. That also cuts off the commits of pull requests
	// that were open for long, which a patch release, being all backports, can't do without.
	sameLine := func(tag Tag) bool { return tag.Version.SameLine(r.Previous.Version) }
	if r.Previous.Commit != "" && !r.Unreleased() && !sameLine(r.Tag) {
		if first := slices.IndexFunc(r.Component.Releases, sameLine); first >= 0 {
			// With a start to exclude as well, git would walk to the oldest tag all the same.
			walk.Since, walk.Exclude = r.Component.Releases[first].Date.Add(-backportWindow), nil
		}
	}
	if r.Tagged() && r.To.Commit == r.Tag.Commit { // an original may be merged after its backport, but not long after
		walk.Until = r.Tag.Date.Add(backportWindow)
		// From today's branches git would walk down through all the years since. A later line has the window too.
		later := slices.IndexFunc(r.Component.Releases, func(tag Tag) bool {
			v := tag.Version
			return v.Stable() && !v.IsPatch() && v.Compare(r.Tag.Version) > 0 && tag.Date.After(walk.Until)
		})
		if walk.Everything = later < 0; later >= 0 {
			for i, tag := range r.Component.Releases {
				if i <= later || tag.Version.SameLine(r.Component.Releases[later].Version) {
					walk.Include = append(walk.Include, tag.Commit)
				}
			}
		}
	}
	commits, err := h.Git.Log(ctx, walk)
	return newIndex(newGraph(commits), h.Links), err
}

package history

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
)

// loadLone loads one range's commits, those that other branches have shipped, and no others,
// so that its cost follows the range and not the repository.
func (h *reader) loadLone(ctx context.Context, r *rangeChanges) error {
	commits, err := h.commitsOf(ctx, r)
	if err == nil && h.distrustsClocks {
		commits, err = h.Git.DropExcluded(ctx, git.Range(r.From.Commit, r.To.Commit), commits)
	}
	if err != nil {
		return err
	}
	h.graph, h.base = newGraph(commits), r.From.Commit
	tip := h.graph.byID[r.To.Commit]
	h.loadFilesAhead(ctx, likelyDiffed(landingsOf(tip, between(tip), h.Links)), h.closed())

	reached := reachedBy(commits, r.To.Commit)
	h.distinct = slices.DeleteFunc(h.distinct, func(other *rangeChanges) bool {
		return other != r && reached[other.To.Commit]
	})
	if !h.distrustsClocks {
		h.checking.Go(func() error {
			right, err := h.Git.DropExcluded(ctx, git.Range(r.From.Commit, r.To.Commit), commits)
			if err == nil && len(right) < len(commits) {
				return errWrongClock
			}
			return err
		})
	}
	if len(h.distinct) == 1 {
		return nil
	}
	walk := git.Walk{Include: endsOf(h.distinct[1:]), Exclude: []string{r.To.Commit}, Loose: true}
	shipped, err := h.Git.Log(ctx, walk)
	if len(shipped) > 0 {
		h.graph = newGraph(slices.Concat(shipped, commits))
	}
	return err
}

// commitsOf returns the log of a lone range. Where any change may be a backport, the search for originals
// starts at once, and passes the range's commits on its way.
func (h *reader) commitsOf(ctx context.Context, r *rangeChanges) ([]*git.Commit, error) {
	if since, known := r.lineStart(); known && r.inPatch {
		since = since.AddDate(-1, 0, 0) // some commit may have been written long before it landed
		h.search = h.Git.StartFeed(ctx, append(h.tipsSince(since, r), endsOf(h.distinct)...))
	}
	if h.search == nil || r.read != nil {
		return h.logOf(ctx, r.Range)
	}
	h.Git.ExpectChanges(h.closed())
	return h.search.Between(git.Range(r.From.Commit, r.To.Commit), time.Time{}, time.Time{})
}

// errWrongClock means that a range was read with commits that are not in it.
var errWrongClock = errors.New("a commit has a wrong date")

// loadSinceCommonBase loads the commits of several ranges.
func (h *reader) loadSinceCommonBase(ctx context.Context) (err error) {
	starts := sliceutil.SortedSet(sliceutil.Map(h.own(), func(r *rangeChanges) string { return r.From.Commit }))
	walk := git.Walk{Include: endsOf(h.distinct)}
	if starts[0] != "" {
		h.base, err = h.commonBase(ctx, starts)
	}
	if err != nil {
		return err
	}
	if h.base != "" {
		walk.Exclude = []string{h.base}
	}
	commits, err := h.Git.Log(ctx, walk)
	h.graph = newGraph(commits)
	return err
}

// commonBase returns a late commit that all of commits contain, or "".
func (h *History) commonBase(ctx context.Context, commits []string) (string, error) {
	if !h.skeleton.hasAll(commits) {
		return h.Git.CommonAncestor(ctx, commits)
	}
	base := h.skeleton.byID[commits[0]]
	for _, id := range commits {
		for base != nil && !contains(h.skeleton.byID[id], base) {
			base = base.firstParent()
		}
	}
	if base == nil {
		return "", nil
	}
	return base.ID, nil
}

func endsOf(ranges []*rangeChanges) (ends []string) {
	for _, r := range ranges {
		if ends = append(ends, r.To.Commit); r.From.Commit != "" {
			ends = append(ends, r.From.Commit)
		}
	}
	return sliceutil.SortedSet(ends)
}

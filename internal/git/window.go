package git

import (
	"context"
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// LogBetween returns those commits of a loose walk that were made between two times. A zero until is no limit.
//
// Git is only asked for all that the ends contain, and is stopped here. Given the limits, it would walk on below since
// for as long as any branch has an older commit in its queue, which one that is seldom used has for years.
func (r *Repo) LogBetween(ctx context.Context, walk Walk, since, until time.Time) ([]*Commit, error) {
	walking, stop := context.WithCancel(ctx)
	defer stop()
	f := frontier{wanted: map[string]bool{}, excluded: map[string]bool{}, seen: map[string]*Commit{}}
	f.exclude(walk.Exclude)
	f.want(walk.Include)
	var commits []*Commit
	err := r.EachCommit(walking, Walk{Include: slices.Concat(walk.Include, walk.Exclude)}, func(commit *Commit) {
		if walking.Err() != nil || commit.Date.Before(since) || f.endsBefore(commit) {
			stop()
		} else if f.pass(commit); until.IsZero() || !commit.Date.After(until) {
			commits = append(commits, commit)
		}
	})
	if walking.Err() != nil {
		err = ctx.Err()
	}
	return sliceutil.Filter(commits, func(commit *Commit) bool { return !f.excluded[commit.ID] }), err
}

// frontier follows a walk, newest first.
type frontier struct {
	// wanted are the commits that are still to come, and not excluded.
	wanted, excluded map[string]bool
	seen             map[string]*Commit
	// last is the date of the last wanted commit.
	last time.Time
}

// endsBefore reports whether all wanted commits have come, and none of the rest is late enough to exclude one.
func (f *frontier) endsBefore(commit *Commit) bool {
	return len(f.wanted) == 0 && (f.last.IsZero() || commit.Date.Before(f.last))
}

func (f *frontier) pass(commit *Commit) {
	if f.seen[commit.ID] = commit; f.excluded[commit.ID] {
		f.exclude(commit.Parents)
		return
	}
	delete(f.wanted, commit.ID)
	f.last = commit.Date
	f.want(commit.Parents)
}

func (f *frontier) want(ids []string) {
	for _, id := range ids {
		if f.seen[id] == nil && !f.excluded[id] {
			f.wanted[id] = true
		}
	}
}

// exclude also takes back commits that have come: one may come before a child of the same date.
func (f *frontier) exclude(ids []string) {
	for todo := slices.Clip(ids); len(todo) > 0; todo = todo[1:] {
		if id := todo[0]; !f.excluded[id] {
			f.excluded[id] = true
			delete(f.wanted, id)
			if commit := f.seen[id]; commit != nil {
				todo = append(todo, commit.Parents...)
			}
		}
	}
}

package git

import (
	"context"
	"slices"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Feed is a walk through all that some tips contain, which git starts on before it is known how much is wanted.
// Nor does git get those limits: it would walk on below them while any branch has an older commit in its queue,
// which one that is seldom used has for years.
type Feed struct {
	tips    []string
	commits chan *Commit
	stop    context.CancelFunc
	// err is set before commits is closed.
	err error
	// read are those that have been taken from commits.
	read []*Commit
}

// StartFeed returns a feed that the caller closes.
func (r *Repo) StartFeed(ctx context.Context, tips []string) *Feed {
	const runsAhead = 100 // commits
	ctx, stop := context.WithCancel(ctx)
	f := &Feed{tips: sliceutil.SortedSet(tips), commits: make(chan *Commit, runsAhead), stop: stop}
	go func() {
		defer close(f.commits)
		f.err = r.EachCommit(ctx, Walk{Include: f.tips}, func(commit *Commit) { f.commits <- commit })
	}()
	return f
}

// Serves reports whether the feed, which may be nil, has the ends of a walk among its tips.
func (f *Feed) Serves(walk Walk) bool {
	return f != nil && sliceutil.All(slices.Concat(walk.Include, walk.Exclude), func(id string) bool {
		_, found := slices.BinarySearch(f.tips, id)
		return found
	})
}

// Between returns those commits of a loose walk that were made between two times. A zero time is no limit.
func (f *Feed) Between(walk Walk, since, until time.Time) ([]*Commit, error) {
	at := frontier{reached: map[string]bool{}, pending: map[string]bool{}, excluded: map[string]bool{}, seen: map[string]*Commit{}}
	at.exclude(walk.Exclude)
	at.reach(walk.Include)
	count := 0
	for ; f.has(count) && !f.read[count].Date.Before(since) && !at.endsBefore(f.read[count]); count++ {
		at.pass(f.read[count])
	}
	if !f.has(count) && f.err != nil {
		return nil, f.err
	}
	return sliceutil.Filter(f.read[:count], func(c *Commit) bool {
		return at.reached[c.ID] && !at.excluded[c.ID] && (until.IsZero() || !c.Date.After(until))
	}), nil
}

// has waits for the commit at a position, which is at most the next, and reports whether there is one.
func (f *Feed) has(position int) bool {
	if position == len(f.read) {
		if commit, more := <-f.commits; more {
			f.read = append(f.read, commit)
		}
	}
	return position < len(f.read)
}

// Stop tells git to end, and does not wait for that.
func (f *Feed) Stop() { f.stop() }

// Close ends git. The feed may be nil.
func (f *Feed) Close() {
	if f != nil {
		f.stop()
		for range f.commits { //nolint:revive // it is closed once git has ended
		}
	}
}

// frontier follows a walk, newest first.
type frontier struct {
	seen map[string]*Commit
	// reached and excluded are what the walk's Include and Exclude are known to contain.
	reached, excluded map[string]bool
	// pending are reached, not excluded, and still to come.
	pending map[string]bool
	// last is the date of the last of those that came.
	last time.Time
}

// endsBefore reports whether all wanted commits have come, and none of the rest is late enough to exclude one.
func (f *frontier) endsBefore(commit *Commit) bool {
	return len(f.pending) == 0 && (f.last.IsZero() || commit.Date.Before(f.last))
}

func (f *frontier) pass(commit *Commit) {
	switch f.seen[commit.ID] = commit; {
	case f.excluded[commit.ID]:
		f.exclude(commit.Parents)
	case f.reached[commit.ID]:
		delete(f.pending, commit.ID)
		f.last = commit.Date
		f.reach(commit.Parents)
	}
}

func (f *frontier) reach(ids []string) {
	f.mark(f.reached, ids, func(id string) {
		if f.seen[id] == nil && !f.excluded[id] {
			f.pending[id] = true
		}
	})
}

func (f *frontier) exclude(ids []string) {
	f.mark(f.excluded, ids, func(id string) { delete(f.pending, id) })
}

// mark goes on through the commits that have come, as one may come before a child of the same date.
func (f *frontier) mark(set map[string]bool, ids []string, marked func(id string)) {
	for todo := slices.Clip(ids); len(todo) > 0; todo = todo[1:] {
		if id := todo[0]; !set[id] {
			set[id] = true
			marked(id)
			if commit := f.seen[id]; commit != nil {
				todo = append(todo, commit.Parents...)
			}
		}
	}
}

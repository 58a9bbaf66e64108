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
	const runsAhead = 300 // commits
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
	at := frontier{known: map[string]*marks{}}
	at.mark(walk.Exclude, false, true)
	at.mark(walk.Include, true, false)
	count := 0
	for ; f.has(count) && !f.read[count].Date.Before(since) && !at.endsBefore(f.read[count]); count++ {
		at.pass(f.read[count])
	}
	if !f.has(count) && f.err != nil {
		return nil, f.err
	}
	return sliceutil.Filter(f.read[:count], func(c *Commit) bool {
		return at.known[c.ID].wanted() && (until.IsZero() || !c.Date.After(until))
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
	known map[string]*marks
	// pending counts the commits that are wanted and still to come.
	pending int
	// last is the date of the last wanted one that came.
	last time.Time
}

// marks are what is known of a commit: itself once it has come, and whether the walk's Include and Exclude contain it.
type marks struct {
	commit            *Commit
	reached, excluded bool
}

func (m *marks) wanted() bool { return m.reached && !m.excluded }

// change keeps pending up to date.
func (f *frontier) change(id string, change func(*marks)) *marks {
	m := f.known[id]
	if m == nil {
		m = new(marks)
		f.known[id] = m
	}
	if m.wanted() && m.commit == nil {
		f.pending--
	}
	if change(m); m.wanted() && m.commit == nil {
		f.pending++
	}
	return m
}

// endsBefore reports whether all wanted commits have come, and none of the rest is late enough to exclude one.
func (f *frontier) endsBefore(commit *Commit) bool {
	return f.pending == 0 && (f.last.IsZero() || commit.Date.Before(f.last))
}

func (f *frontier) pass(commit *Commit) {
	m := f.change(commit.ID, func(m *marks) { m.commit = commit })
	if m.wanted() {
		f.last = commit.Date
	}
	f.mark(commit.Parents, m.reached, m.excluded)
}

// mark goes on through the commits that have come, as one may come before a child of the same date.
func (f *frontier) mark(ids []string, reached, excluded bool) {
	for todo := slices.Clip(ids); len(todo) > 0; todo = todo[1:] {
		f.change(todo[0], func(m *marks) {
			if m.commit != nil && (reached && !m.reached || excluded && !m.excluded) {
				todo = append(todo, m.commit.Parents...)
			}
			m.reached, m.excluded = m.reached || reached, m.excluded || excluded
		})
	}
}

package release

import (
	"context"
	"runtime"

	"github.com/relnotes/relnotes/internal/base/ahead"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
)

// reading gathers the facts of ranges. Most of that is waiting for git, so its steps overlap: the history and the
// diff have a goroutine each, and only the caller's uses the workspace.
type reading struct {
	*Generator
	ranges  []history.Range
	limit   []config.Glob
	edits   editFiles
	written *fragments.Reader
	diff    bool
	// changes waits for those of each range.
	changes func() ([][]*history.Change, error)
}

// read returns each range's changes, and its notes with their scope, header, diff and images.
func (r *reading) read(ctx context.Context) (all []*Notes, changes [][]*history.Change, err error) {
	learned, err := r.readPrecedent()
	if err != nil {
		return nil, nil, err
	}
	r.History.Habit = func(component *history.Component) history.Repeats { return r.habitOf(learned.Of(component.Name)) }
	// A partial clone reads no file ahead: it does best to download them all at once, when the changes are known.
	partial, _ := r.Git.IsPartial(ctx)
	var preview chan []*history.Change
	if len(r.ranges) == 1 && !partial {
		preview = make(chan []*history.Change, 1)
	}
	routed := !isOfOneComponent(r.ranges) // then the scopes say which commits matter
	if !routed {
		r.startChanges(ctx, preview)
		defer func() { _, _ = r.changes() }() // nothing runs on after an error
	}
	if all, err = r.blankNotes(learned); err != nil {
		return nil, nil, err
	}
	if routed {
		found, err := r.History.RoutedChanges(ctx, r.ranges, r.newRouter(ctx, all, r.edits))
		r.changes = func() ([][]*history.Change, error) { return found, err }
	}
	compared := r.startDiff(ctx, all, 0)
	defer func() { _, _ = compared() }()
	if preview != nil {
		r.readChangelogAhead(all[0])
		r.written.Expect(r.fragmentQuery(all[0], <-preview))
	}
	if changes, err = r.changes(); err != nil {
		return nil, nil, err
	}
	for i := 0; r.diff && i < len(all); i++ {
		r.Log.Progressf("comparing the files of release %d of %d", i+1, len(all))
		if i > 0 {
			compared = r.startDiff(ctx, all, i)
		}
		if partial {
			_, _ = compared()
		}
		r.detectImages(ctx, all[i])
		r.takeDiff(ctx, all[i], compared)
	}
	return all, changes, ctx.Err()
}

// startChanges sends the likely changes to preview, if there is one, or closes it.
func (r *reading) startChanges(ctx context.Context, preview chan<- []*history.Change) {
	r.changes = ahead.Start(func() ([][]*history.Change, error) {
		if preview == nil {
			return r.History.Changes(ctx, r.ranges...)
		}
		defer close(preview)
		return r.History.PreviewChanges(ctx, r.ranges, func(likely []*history.Change) { preview <- likely })
	})
	runtime.Gosched() // else it waits until another core wakes, and git with it
}

// startDiff compares the two ends of a release, as far as it can before it waits for the changes.
// The report is nil with the diff turned off, and for a first release, which has only one end.
func (r *reading) startDiff(ctx context.Context, all []*Notes, at int) (wait func() (*surface.Report, error)) {
	n := all[at]
	if !r.diff || n.Range.From.Commit == "" {
		return func() (*surface.Report, error) { return nil, nil }
	}
	request := r.rangeRequest(n.Scope, n.Range, nil)
	return ahead.Start(func() (*surface.Report, error) {
		comparison := surface.Begin(ctx, r.Git, request)
		changes, err := r.changes()
		if err != nil {
			comparison.Close()
			return nil, err
		}
		found, err := comparison.Finish(changes[at])
		return &found, err
	})
}

// blankNotes returns each range's notes with their scope and header.
func (r *reading) blankNotes(learned precedent.File) ([]*Notes, error) {
	all := make([]*Notes, len(r.ranges))
	for i, one := range r.ranges {
		scope, err := r.Scope(one)
		if err != nil {
			return nil, err
		}
		scope.Limit, scope.Precedent, scope.Learning = r.limit, learned.Of(one.Component.Name), r.options.Learning
		all[i] = &Notes{Range: one, Scope: scope, Release: r.Header(one)}
	}
	return all, nil
}

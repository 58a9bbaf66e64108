package release

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/relnotes/relnotes/internal/base/ahead"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/releasecommit"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/text/classify"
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
	// compared is the request's.
	compared *surface.Report
	// messages, if set, waits for the first half of the rules on a lone range.
	messages func() (*notes.Reading, error)
	// changes waits for those of each range.
	changes func() ([][]*history.Change, error)
	// cutOff is the first failure of a partial clone to download the files of a possible release commit.
	cutOff atomic.Pointer[error]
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
		r.messages = ahead.Start(r.messagesOf(ctx, all, 0, r.hasDiff(all[0]) || r.compared != nil))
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
		if !partial {
			r.detectImages(ctx, all[i])
		}
		if r.takeDiff(ctx, all[i], compared); partial {
			r.detectImages(ctx, all[i])
		}
	}
	return all, changes, ctx.Err()
}

// finish waits for what an error has left running.
func (r *reading) finish() {
	if r.changes != nil {
		_, _ = r.changes()
	}
	if r.messages != nil {
		_, _ = r.messages()
	}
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

// hasDiff is false for a first release, which has only one end.
func (r *reading) hasDiff(n *Notes) bool { return r.diff && n.Range.From.Commit != "" }

// startDiff compares the two ends of a release, as far as it can before it waits for the changes.
// The report is nil for one that has no diff.
func (r *reading) startDiff(ctx context.Context, all []*Notes, at int) (wait func() (*surface.Report, error)) {
	n := all[at]
	if !r.hasDiff(n) {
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

// messagesOf returns what applies the first half of the rules to a release. Release commits are told by few files,
// so that is done with the diff off too, though less thoroughly.
func (r *reading) messagesOf(ctx context.Context, all []*Notes, at int, thorough bool) func() (*notes.Reading, error) {
	n := all[at]
	detector := releasecommit.Detector{
		Repo: r.Git, Objects: r.Objects, Range: n.Range, Names: r.ownNames(n.Scope.Component), Thorough: thorough,
	}
	partial, _ := r.Git.IsPartial(ctx)
	n.Scope.OnlySetsVersion = func(change *history.Change, files []classify.File) (bool, error) {
		if r.cutOff.Load() != nil {
			return false, nil
		}
		only, err := detector.OnlySetsVersion(ctx, change, files)
		if err != nil && partial {
			r.cutOff.CompareAndSwap(nil, &err)
			return false, ctx.Err()
		}
		return only, err
	}
	scope := n.Scope
	return func() (*notes.Reading, error) {
		changes, err := r.changes()
		if err != nil {
			return nil, err
		}
		detector.Changes = changes[at]
		return notes.Read(changes[at], scope)
	}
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

package release

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
)

// NotesOf writes the notes of each range, reading git and the forge once for all.
// The ranges take the place of the request's version and ends.
func (g *Generator) NotesOf(ctx context.Context, ranges []history.Range, request Request) ([]*Notes, error) {
	g.noticeSource()
	g.Log.Progressf("reading the history")
	defer g.Log.Done()
	limit, err := g.pathFilter(request.Paths, ranges[0])
	if err != nil {
		return nil, err
	}
	editFiles, err := g.listEditFiles()
	if err != nil {
		return nil, err
	}
	var firsts history.FirstContributions
	if request.Contributors || g.Config.Contributors {
		if firsts, err = g.History.FirstContributions(ctx); err != nil {
			return nil, err
		}
	}
	all, changes, err := g.readRanges(ctx, ranges, limit, editFiles, g.WantsDiff(request.All || len(ranges) > 1))
	if err != nil {
		return nil, err
	}
	warnings, err := g.decideAll(ctx, all, changes, request.Compared)
	if err != nil {
		return nil, err
	}
	for i, n := range all {
		for _, warning := range warnings[i] {
			g.Log.Warn(warning)
		}
		if firsts != nil {
			n.Release.Contributors = notes.Contributors(n.Decisions, firsts)
		}
		if err := g.applyEdits(ctx, n, editFiles); err != nil {
			return nil, err
		}
	}
	if !isOfOneComponent(ranges) { // routing has left out all but a few of these
		for _, n := range all {
			n.Release.Omitted = slices.DeleteFunc(n.Release.Omitted, func(o changelog.Omission) bool {
				return o.Reason == notes.OutsideComponent
			})
		}
	}
	return all, nil
}

// readRanges returns each range's changes, and its notes with their scope, header and diff.
func (g *Generator) readRanges(ctx context.Context, ranges []history.Range, limit []config.Glob, edits editFiles,
	diff bool) (all []*Notes, changes [][]*history.Change, err error) {
	learned, err := g.readPrecedent()
	if err != nil {
		return nil, nil, err
	}
	g.History.Habit = func(component *history.Component) history.Repeats { return g.habitOf(learned.Of(component.Name)) }
	// The trees are read while git is still busy with the commits, unless they say which commits matter.
	var reading errgroup.Group
	routed := !isOfOneComponent(ranges)
	if !routed {
		reading.Go(func() (err error) {
			changes, err = g.History.Changes(ctx, ranges...)
			return err
		})
		runtime.Gosched() // else it waits until another core wakes, and git with it
	}
	all, err = g.blankNotes(ranges, limit, learned)
	var comparison *surface.Comparison
	if err == nil && routed {
		changes, err = g.History.RoutedChanges(ctx, ranges, g.newRouter(ctx, all, edits))
	}
	if err == nil && len(all) == 1 {
		g.readChangelogAhead(ctx, all[0])
	}
	if err == nil && diff {
		comparison = g.beginDiff(ctx, all[0])
	}
	if err = cmp.Or(reading.Wait(), err); err != nil {
		comparison.Close()
		return nil, nil, err
	}
	for i := 0; diff && i < len(all); i++ {
		g.Log.Progressf("comparing the files of release %d of %d", i+1, len(all))
		if i > 0 {
			comparison = g.beginDiff(ctx, all[i])
		}
		g.finishDiff(ctx, all[i], comparison, changes[i])
		g.detectImages(ctx, all[i])
	}
	return all, changes, ctx.Err()
}

// blankNotes returns each range's notes with their scope and header.
func (g *Generator) blankNotes(ranges []history.Range, limit []config.Glob, learned precedent.File) ([]*Notes, error) {
	all := make([]*Notes, len(ranges))
	for i, r := range ranges {
		scope, err := g.Scope(r)
		if err != nil {
			return nil, err
		}
		scope.Limit, scope.Precedent, scope.Learning = limit, learned.Of(r.Component.Name), g.options.Learning
		all[i] = &Notes{Range: r, Scope: scope, Release: g.Header(r)}
	}
	return all, nil
}

// decideAll turns each release's changes into entries and omissions, and returns the warnings about each.
// The rules are applied to one release while the next one's changelog lines are followed.
func (g *Generator) decideAll(ctx context.Context, all []*Notes, changes [][]*history.Change,
	compared *surface.Report) (warnings [][]string, err error) {
	var deciding errgroup.Group
	deciding.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for git
	warnings, failures := make([][]string, len(all)), make([]error, len(all))
	g.Log.Progressf("reading what the changes wrote")
	err = g.readWrittenNotes(ctx, all, changes, func(i int) {
		n := all[i]
		g.Log.Progressf("writing the notes of release %d of %d", i+1, len(all))
		if n.Scope.Diff == nil && compared != nil {
			n.Scope.Diff = diffOfChanges(*compared, changes[i])
		}
		n.Scope.OnlySetsVersion = g.versionTest(ctx, n, changes[i])
		deciding.Go(func() error {
			warnings[i], failures[i] = n.decide(changes[i])
			return nil
		})
	})
	return warnings, cmp.Or(deciding.Wait(), err, cmp.Or(failures...))
}

func (n *Notes) decide(changes []*history.Change) (warnings []string, err error) {
	result, err := notes.Decide(changes, n.Scope)
	n.Decisions, n.Release.Entries, n.Release.Omitted = result.Decisions, result.Entries, result.Omitted
	n.Release.SectionOrder = n.Scope.SectionOrder()
	n.Release.HasProviders = len(n.Scope.Areas) > 0
	return result.Warnings, err
}

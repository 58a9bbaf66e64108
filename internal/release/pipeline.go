package release

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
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
	r := &reading{Generator: g, ranges: ranges, limit: limit, edits: editFiles, written: g.fragmentReader(),
		diff: g.WantsDiff(request.All || len(ranges) > 1), compared: request.Compared}
	defer r.finish()
	all, changes, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	warnings, err := r.decideAll(ctx, all, changes)
	if err != nil {
		return nil, err
	}
	if cutOff := r.cutOff.Load(); cutOff != nil {
		g.Log.Warn("release commits are known only by their titles, as files could not be read: " + report.Message(*cutOff))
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

// decideAll turns each release's changes into entries and omissions, and returns the warnings about each.
// The rules are applied to one release while the next one's changelog lines are followed.
func (r *reading) decideAll(ctx context.Context, all []*Notes, changes [][]*history.Change) (warnings [][]string, err error) {
	var deciding errgroup.Group
	deciding.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for git
	warnings, failures := make([][]string, len(all)), make([]error, len(all))
	r.Log.Progressf("reading what the changes wrote")
	err = r.readWrittenNotes(ctx, r.written, all, changes, func(i int) {
		n, messages := all[i], r.messages
		r.Log.Progressf("writing the notes of release %d of %d", i+1, len(all))
		if n.Scope.Diff == nil && r.compared != nil {
			n.Scope.Diff = diffOfChanges(*r.compared, changes[i])
		}
		if messages == nil {
			messages = r.messagesOf(ctx, all, i, n.Scope.Diff != nil)
		}
		deciding.Go(func() error {
			var read *notes.Reading
			if read, failures[i] = messages(); failures[i] == nil {
				warnings[i] = n.decide(read)
			}
			return nil
		})
	})
	return warnings, cmp.Or(deciding.Wait(), err, cmp.Or(failures...))
}

func (n *Notes) decide(read *notes.Reading) (warnings []string) {
	result := read.Decide(n.Scope.Written, n.Scope.Diff)
	n.Decisions, n.Release.Entries, n.Release.Omitted = result.Decisions, result.Entries, result.Omitted
	n.Release.SectionOrder = n.Scope.SectionOrder()
	n.Release.HasProviders = len(n.Scope.Areas) > 0
	return result.Warnings
}

package release

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// NotesOf writes the notes of each range, reading git and the forge once for all.
// The ranges take the place of the request's version and ends.
func (g *Generator) NotesOf(ctx context.Context, ranges []history.Range, request Request) ([]*Notes, error) {
	g.noticeSource()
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
	all, changes, err := g.readRanges(ctx, ranges, limit, g.WantsDiff(request.All || len(ranges) > 1))
	if err != nil {
		return nil, err
	}
	reader := g.fragmentReader()
	for i, n := range all {
		if n.Scope.Written, err = g.writtenNotes(ctx, reader, n, changes[i]); err != nil {
			return nil, err
		}
		if n.Scope.Diff == nil && request.Compared != nil {
			n.Scope.Diff = diffOfChanges(*request.Compared, changes[i])
		}
		if err := g.decide(n, changes[i]); err != nil {
			return nil, err
		}
		if firsts != nil {
			n.Release.Contributors = notes.Contributors(n.Decisions, firsts)
		}
		if err := g.applyEdits(ctx, n, editFiles); err != nil {
			return nil, err
		}
	}
	if hasManyComponents(ranges) { // routing has left out all but a few of these
		for _, n := range all {
			n.Release.Omitted = slices.DeleteFunc(n.Release.Omitted, func(o changelog.Omission) bool {
				return o.Reason == notes.OutsideComponent
			})
		}
	}
	return all, nil
}

// readRanges returns each range's changes, and its notes with their scope, header and diff.
// It reads the trees while git is still busy with the commits.
func (g *Generator) readRanges(ctx context.Context, ranges []history.Range, limit []config.Glob, diff bool) (
	all []*Notes, changes [][]*history.Change, err error) {
	all = make([]*Notes, len(ranges))
	readScopes := sync.OnceValue(func() error {
		learned, err := g.readPrecedent()
		if err != nil {
			return err
		}
		for i, r := range ranges {
			scope, err := g.Scope(r)
			if err != nil {
				return err
			}
			scope.Limit, scope.Precedent, scope.Learning = limit, learned.Of(r.Component.Name), g.options.Learning
			all[i] = &Notes{Range: r, Scope: scope, Release: g.Header(r)}
		}
		return nil
	})
	readChanges := sync.OnceValue(func() (err error) {
		if !hasManyComponents(ranges) {
			changes, err = g.History.Changes(ctx, ranges...)
		} else if err = readScopes(); err == nil {
			changes, err = g.routedChanges(ctx, all)
		}
		return err
	})
	var reading errgroup.Group
	reading.Go(readChanges)
	reading.Go(func() error {
		if err := readScopes(); err != nil || !diff {
			return err
		}
		for i, n := range all {
			g.readDiff(ctx, n, func() []*history.Change {
				if readChanges() != nil {
					return nil
				}
				return changes[i]
			})
		}
		return ctx.Err()
	})
	err = reading.Wait()
	return all, changes, err
}

// decide turns a release's changes into entries and omissions.
func (g *Generator) decide(n *Notes, changes []*history.Change) error {
	result, err := notes.Decide(changes, n.Scope)
	if err != nil {
		return err
	}
	n.Decisions, n.Release.Entries, n.Release.Omitted = result.Decisions, result.Entries, result.Omitted
	for _, warning := range result.Warnings {
		g.Log.Warn(warning)
	}
	n.Release.SectionOrder = n.Scope.SectionOrder()
	n.Release.HasProviders = len(n.Scope.Areas) > 0
	return nil
}

package prepare

import (
	"context"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/versionfiles"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// plan is all that preparing would do. Making it writes nothing.
type plan struct {
	releases []Release
	// changes are by path from the top. A changelog's replaces the one that a glob in version-files led to.
	changes map[string]textfile.Change
}

func (p plan) sorted() (changes []textfile.Change) {
	for _, name := range slices.Sorted(maps.Keys(p.changes)) {
		changes = append(changes, p.changes[name])
	}
	return changes
}

// makePlan returns a plan without releases if there is nothing to release.
func (r *repository) makePlan(ctx context.Context, options Options, skipChores bool) (plan, error) {
	p := plan{changes: map[string]textfile.Change{}}
	released, err := r.state.Choose(ctx, next.Options{Version: options.Version, All: options.All, SkipChores: skipChores})
	if err != nil || len(released) == 0 {
		return p, err
	}
	ranges := make([]history.Range, len(released))
	for i, c := range released {
		if ranges[i], err = r.state.RangeOf(ctx, c, c.Next, ""); err != nil {
			return p, err
		}
	}
	all, err := r.NotesOf(ctx, ranges, release.Request{})
	if err != nil {
		return p, err
	}
	holders := make([]*versionfiles.Holder, len(released))
	for i, c := range released {
		c.Date, c.Notes, holders[i] = all[i].Release.Date, all[i], c.Holder
	}
	if p.changes, err = r.state.Files.Edits(ctx, holders); err != nil {
		return p, err
	}
	preMode := all[0].Scope.Written.Prerelease != ""
	for i, c := range released {
		r.dropOwnCommits(p, c, all[i])
		planned, err := r.planChangelog(ctx, p, c, all[i], options.Force)
		if err == nil && c.Markup == nil && !preMode { // in pre mode they wait for the stable release
			err = r.planFragments(p, c, all[i], released, options.All)
		}
		if err != nil {
			return p, err
		}
		p.releases = append(p.releases, planned)
	}
	if options.All && !preMode {
		if err := r.planEndOfPreMode(p); err != nil {
			return p, err
		}
	}
	maps.DeleteFunc(p.changes, func(_ string, c textfile.Change) bool { return !c.Changes() })
	return p, nil
}

// planFragments deletes the fragments that the release uses up.
func (r *repository) planFragments(p plan, c *next.Component, n *release.Notes, released []*next.Component, all bool) error {
	for _, fragment := range n.Scope.Written.Pending {
		file, err := r.read(fragment.Path)
		if err != nil {
			return err
		}
		waiting := slices.IndexFunc(fragment.Others, func(name string) bool {
			return !slices.ContainsFunc(released, func(other *next.Component) bool { return other.IsAmong([]string{name}) })
		})
		switch {
		case !file.Exists:
		case waiting < 0:
			p.changes[fragment.Path] = textfile.Change{File: file, Delete: true}
		case all:
			r.Log.Warnf("%s is kept, since it is also about %s, which is not released", file.Name,
				fragment.Others[waiting])
		default:
			return report.Refusef(
				"%s is about %s as well as %s, so nothing was written; release them together with --all", file.Name,
				fragment.Others[waiting], c.Flag())
		}
	}
	return nil
}

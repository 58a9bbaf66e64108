package prepare

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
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
func (r *repository) makePlan(ctx context.Context, how choice) (plan, error) {
	p := plan{changes: map[string]textfile.Change{}}
	released, err := r.chooseVersions(ctx, how)
	if err != nil || len(released) == 0 {
		return p, err
	}
	ranges := make([]history.Range, len(released))
	for i, c := range released {
		if ranges[i], err = r.rangeOf(ctx, c, c.nextVersion(), ""); err != nil {
			return p, err
		}
	}
	all, err := r.NotesOf(ctx, ranges, release.Request{})
	if err != nil {
		return p, err
	}
	for i, c := range released {
		c.date = all[i].Release.Date
	}
	if err := r.planVersionFiles(ctx, p, released); err != nil {
		return p, err
	}
	preMode := all[0].Scope.Written.Prerelease != ""
	for i, c := range released {
		r.dropOwnCommits(p, c, all[i])
		planned, err := r.planChangelog(ctx, p, c, all[i], how.Force)
		if err == nil && c.markup == nil && !preMode { // in pre mode they wait for the stable release
			err = r.planFragments(p, c, all[i], released, how.All)
		}
		if err != nil {
			return p, err
		}
		p.releases = append(p.releases, planned)
	}
	if how.All && !preMode {
		if err := r.planEndOfPreMode(p); err != nil {
			return p, err
		}
	}
	if err := r.warnOfForgottenFiles(ctx, p, released); err != nil {
		return p, err
	}
	maps.DeleteFunc(p.changes, func(_ string, c textfile.Change) bool { return !c.Changes() })
	return p, nil
}

// rangeOf returns the range of a version that has no tag yet, up to a commit or else HEAD.
func (r *repository) rangeOf(ctx context.Context, c *component, v version.Version, to string) (history.Range, error) {
	tag := history.Tag{Version: v}
	tag.Name = c.TagFor(v.Text)
	return r.History.Range(ctx, history.Target{Component: c.Component, Tag: tag}, "", to)
}

// planFragments deletes the fragments that the release uses up.
func (r *repository) planFragments(p plan, c *component, n *release.Notes, released []*component, all bool) error {
	for _, fragment := range n.Scope.Written.Pending {
		file, err := r.read(fragment.Path)
		if err != nil {
			return err
		}
		waiting := slices.IndexFunc(fragment.Others, func(name string) bool {
			return !slices.ContainsFunc(released, func(other *component) bool { return other.isAmong([]string{name}) })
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

func (r *repository) planVersionFiles(ctx context.Context, p plan, released []*component) error {
	e := &editor{r, map[string][]manifest.Edit{}, map[*pkg]*manifest.Change{}, map[string]*component{}}
	for _, c := range released {
		if err := r.followLerna(ctx, c); err != nil {
			return err
		}
		if err := e.editManifests(c); err != nil {
			return err
		}
		if err := e.editPlainFiles(c); err != nil {
			return err
		}
		if err := e.editListedFiles(ctx, c); err != nil {
			return err
		}
	}
	if err := e.editGoModules(ctx, released); err != nil {
		return err
	}
	if err := e.editLocks(); err != nil {
		return err
	}
	if err := e.editMarkedLines(ctx); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(e.edits)) {
		file := r.files[name]
		after, err := manifest.Apply(file.Data, e.edits[name])
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		p.changes[name] = textfile.Change{File: file, After: after}
	}
	return nil
}

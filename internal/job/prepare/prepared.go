package prepare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/versionfiles"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/version"
)

// findPrepared returns the newest release of each candidate, with the commit that its tag is or belongs on.
func (r *repository) findPrepared(ctx context.Context, all bool) (found []Tagged, err error) {
	candidates, _, err := r.state.Candidates(ctx, all, "")
	if err != nil {
		return nil, err
	}
	commits := map[*next.Component]string{}
	for _, c := range candidates {
		newest := versionOf(c.Section)
		_, isTagged := c.Release(newest)
		if !isTagged && newest.Numbered() {
			if _, err := r.state.FollowLineOf(ctx, c, newest); err != nil {
				return nil, err
			}
		}
		if !isTagged && (!c.Prepared.Numbered() || !r.agrees(c)) {
			continue
		}
		tagged, err := r.tagOf(c, c.Section.Release.Version)
		if tagged.component = c; err == nil && tagged.New {
			err = r.findCommit(ctx, &tagged)
		}
		if err != nil {
			return nil, err
		}
		tagged.Notes = c.Section.Body
		found, commits[c] = append(found, tagged), tagged.Commit
	}
	for _, c := range candidates {
		leader := slices.IndexFunc(c.Group, func(other *versionfiles.Holder) bool { return commits[r.state.Of(other)] != "" })
		if leader < 0 || commits[c] != "" {
			continue
		}
		tagged, err := r.tagOf(c, r.state.Of(c.Group[leader]).Section.Release.Version)
		if err != nil {
			return nil, err
		}
		if tagged.Commit = cmp.Or(tagged.Commit, commits[r.state.Of(c.Group[leader])]); tagged.Nested {
			found = append(found, tagged)
		}
	}
	return found, nil
}

// tagOf has no Commit for a version that is not tagged yet.
func (r *repository) tagOf(c *next.Component, v string) (Tagged, error) {
	named, err := r.releaseOf(c, v)
	tag, exists := c.Release(version.Parse(v))
	named.Tag = cmp.Or(tag.Name, named.Tag)
	return Tagged{Release: named, Commit: tag.Commit, New: !exists, existed: exists}, err
}

// agrees is false where only the changelog has the new version, and the manifest still has the last one.
func (r *repository) agrees(c *next.Component) bool {
	file := c.LeftBehind()
	if file != "" {
		r.Log.Warnf("the changelog has %s, but %s still has %s, so it is not tagged; run `relnotes prepare`",
			c.Prepared.Text, file, c.Previous.Version.Text)
	}
	return file == ""
}

// refuseUncommitted keeps a release that only the work tree has from passing for a job that is done.
func (r *repository) refuseUncommitted(ctx context.Context, g *release.Generator, all bool) error {
	if changes, err := g.Git.Output(ctx, "status", "--porcelain"); err != nil || changes == "" {
		return err
	}
	onDisk, err := openRepository(g)
	if err != nil {
		return err
	}
	candidates, _, err := onDisk.state.Candidates(ctx, all, "")
	for _, c := range candidates {
		if committed, _ := r.state.Files.HolderOf(c.Component); c.Prepared.Numbered() &&
			(committed == nil || !committed.Prepared.Same(c.Prepared)) {
			return report.Refusef("%s is prepared but not committed; commit it first", c.TagFor(c.Prepared.Text))
		}
	}
	return err
}

// ErrMisplaced means that the release that was just committed has a tag already, on a commit that lacks it.
var ErrMisplaced error = report.Refusal("a tag is never moved")

func (r *repository) refuseMisplaced(all []Tagged) error {
	for _, t := range all {
		has := func(commit string) bool { _, ok := r.listedAt(commit, t.Changelog, t.component); return ok }
		if t.component != nil && t.Changelog != "" && !has("HEAD^") && !has(t.Commit) {
			return fmt.Errorf("%s is on %.7s, not on the commit that brought its section into %s, and %w; "+
				"if it is wrong, delete it or prepare a later version", t.Tag, t.Commit, t.Changelog, ErrMisplaced)
		}
	}
	return nil
}

// warnOfOthers names what is prepared for the components that were not asked for.
func (r *repository) warnOfOthers(ctx context.Context) {
	var tags []string
	for _, holder := range r.state.Files.Holders {
		c := r.state.Of(holder)
		if asked := c.Unreleased.Component != nil; !asked && r.state.Load(ctx, c) == nil && c.Prepared.Numbered() {
			tags = append(tags, c.TagFor(c.Prepared.Text))
		}
	}
	if tags != nil {
		r.Log.Warnf("other components are prepared, and need --all or --component: %s", report.List(tags, report.NamesShown))
	}
}

package prepare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/version"
)

// findPrepared returns the newest release of each candidate, with the commit that its tag is or belongs on.
func (r *repository) findPrepared(ctx context.Context, all bool) (found []Tagged, err error) {
	candidates, _, err := r.candidates(ctx, all, "")
	if err != nil {
		return nil, err
	}
	commits := map[*component]string{}
	for _, c := range candidates {
		newest := versionOf(c.section)
		_, isTagged := c.Release(newest)
		if !isTagged && newest.Numbered() {
			if _, err := r.followLineOf(ctx, c, newest); err != nil {
				return nil, err
			}
		}
		if !isTagged && (!c.prepared.Numbered() || !r.agrees(c)) {
			continue
		}
		tagged, err := r.tagOf(c, c.section.Release.Version)
		if tagged.component = c; err == nil && tagged.New {
			err = r.findCommit(ctx, &tagged)
		}
		if err != nil {
			return nil, err
		}
		tagged.Notes = c.section.Body
		found, commits[c] = append(found, tagged), tagged.Commit
	}
	for _, c := range candidates {
		leader := slices.IndexFunc(c.group, func(other *component) bool { return commits[other] != "" })
		if leader < 0 || commits[c] != "" {
			continue
		}
		tagged, err := r.tagOf(c, c.group[leader].section.Release.Version)
		if err != nil {
			return nil, err
		}
		if tagged.Commit = cmp.Or(tagged.Commit, commits[c.group[leader]]); tagged.Nested {
			found = append(found, tagged)
		}
	}
	return found, nil
}

// tagOf has no Commit for a version that is not tagged yet.
func (r *repository) tagOf(c *component, v string) (Tagged, error) {
	named, err := r.releaseOf(c, v)
	tag, exists := c.Release(version.Parse(v))
	named.Tag = cmp.Or(tag.Name, named.Tag)
	return Tagged{Release: named, Commit: tag.Commit, New: !exists, existed: exists}, err
}

// agrees is false where only the changelog has the new version, and the manifest still has the last one.
func (r *repository) agrees(c *component) bool {
	for _, p := range c.packages {
		if file, value := p.version(); p.Folder() == c.folder && version.Parse(value.Text).Same(c.previous()) {
			r.Log.Warnf("the changelog has %s, but %s still has %s, so it is not tagged; run `relnotes prepare`",
				c.prepared.Text, file, value.Text)
			return false
		}
	}
	return true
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
	candidates, _, err := onDisk.candidates(ctx, all, "")
	for _, c := range candidates {
		if committed := r.byHistory[c.Component]; c.prepared.Numbered() &&
			(committed == nil || !committed.prepared.Same(c.prepared)) {
			return report.Refusef("%s is prepared but not committed; commit it first", c.TagFor(c.prepared.Text))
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
	for _, c := range r.components {
		if asked := c.unreleased.Component != nil; !asked && r.load(ctx, c) == nil && c.prepared.Numbered() {
			tags = append(tags, c.TagFor(c.prepared.Text))
		}
	}
	if tags != nil {
		r.Log.Warnf("other components are prepared, and need --all or --component: %s", report.List(tags, namesShown))
	}
}

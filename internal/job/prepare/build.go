package prepare

import (
	"context"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// build makes the branch's commits on top of HEAD, and returns the last: the branch's
// present one if nothing would change, and "" if there is nothing to release.
func (p *proposer) build(ctx context.Context) (tip string, releases []Release, err error) {
	x, err := newIndex(ctx, p.remote.git, p.head)
	if err != nil {
		return "", nil, err
	}
	defer x.close()
	earlier, err := p.keepEdits(ctx, x)
	if err != nil {
		return "", nil, err
	}
	planned, err := p.planFollowingEdits(ctx, x, earlier)
	switch {
	case err != nil:
		return "", nil, err
	case planned.releases == nil:
		p.Log.Notice("there is nothing to release, or only chores, so no pull request is opened")
		return "", nil, nil
	case len(planned.changes) == 0:
		p.Log.Noticef("%s is prepared on %s already; `relnotes tag` tags it", title(planned.releases), p.remote.branch)
		return "", nil, nil
	}
	if tip, err = p.commit(ctx, x, planned); err != nil {
		return "", nil, err
	}
	changelogs := map[string]string{}
	for _, r := range planned.releases {
		changelogs[earlier[r.Component].Changelog] = r.Changelog
	}
	if tip, err = p.branch.replay(ctx, x, tip, changelogs); err != nil {
		return "", nil, err
	}
	for i, r := range planned.releases {
		if data, err := p.Files.At(tip).Bytes(r.Changelog); err == nil { // there may be none
			if err := planned.releases[i].readNotes(data); err != nil {
				return "", nil, err
			}
		}
	}
	if own := p.branch.own; own != nil && own.Parents[0] == p.head {
		if changed, err := p.Git.DiffTrees(ctx, p.branch.tip, tip); err != nil || changed == nil {
			return p.branch.tip, planned.releases, err
		}
	}
	return tip, planned.releases, nil
}

// keepEdits puts the branch's overrides into the index, and returns its releases by component.
func (p *proposer) keepEdits(ctx context.Context, x *index) (map[string]Release, error) {
	if p.branch.own == nil {
		return nil, nil
	}
	r, err := openRepository(filesAt(p.Generator, p.head))
	if err != nil {
		return nil, err
	}
	if err := p.branch.carryOverrides(ctx, x, p.head); err != nil {
		return nil, err
	}
	earlier := map[string]Release{}
	for _, tag := range p.branch.tags {
		target, err := history.Select(r.Components.All, history.Query{Version: tag})
		if err != nil || target.Tag.Commit != "" {
			continue // the component is gone, or was released in another way
		}
		name, err := changelogfile.NameFor(r.Workspace, target.Component, target.Tag.Version.Text)
		if err != nil {
			return nil, err
		}
		earlier[target.Component.Flag()] = Release{Tag: tag, Changelog: name}
	}
	return earlier, nil
}

// planFollowingEdits plans from the files in the index. Where a version has changed,
// the branch's overrides move to the new one.
func (p *proposer) planFollowingEdits(ctx context.Context, x *index, earlier map[string]Release) (plan, error) {
	planned, err := p.planFrom(ctx, x, p.Generator)
	if err != nil {
		return planned, err
	}
	moved := false
	for _, r := range planned.releases {
		old, name := overrides.Path(earlier[r.Component].Tag), overrides.Path(r.Tag)
		if earlier[r.Component].Tag == "" || old == name || p.Objects.Exists(p.head+":"+old) {
			continue
		}
		edits, err := x.get(ctx, old)
		if err == nil && edits.ID != "" {
			moved = true
			if err = p.branch.describe(x.apply(ctx, git.Difference{Name: name, After: edits}), name); err == nil {
				err = x.set(ctx, old, git.Blob{})
			}
		}
		if err != nil {
			return planned, err
		}
	}
	if !moved {
		return planned, nil
	}
	quiet := filesAt(p.Generator, p.head) // the first plan has said it all
	quiet.Log = report.Log{}
	return p.planFrom(ctx, x, quiet)
}

func (p *proposer) planFrom(ctx context.Context, x *index, g *release.Generator) (plan, error) {
	tree, err := x.tree(ctx)
	if err != nil {
		return plan{}, err
	}
	r, err := openRepository(filesAt(g, tree))
	if err != nil {
		return plan{}, err
	}
	return r.makePlan(ctx, p.Options, true)
}

func (p *proposer) commit(ctx context.Context, x *index, planned plan) (string, error) {
	for name, change := range planned.changes {
		var err error
		if change.Delete {
			err = x.set(ctx, name, git.Blob{})
		} else {
			err = x.write(ctx, name, change.After)
		}
		if err != nil {
			return "", err
		}
	}
	tree, err := x.tree(ctx)
	if err != nil {
		return "", err
	}
	fingerprint, err := fingerprintOf(ctx, x.git, p.head, tree)
	if err != nil {
		return "", err
	}
	return x.commit(ctx, tree, p.head, commitMessage(planned.releases, fingerprint))
}

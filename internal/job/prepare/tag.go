package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
)

// TagOptions say what to tag.
type TagOptions struct {
	// All takes every component, and not only the chosen one with its lockstep group.
	All, Push, DryRun bool
	// Force tags even if the version is too small for what landed since it was prepared.
	Force bool
}

// Tagged is a prepared release and its tag.
type Tagged struct {
	Release
	Commit string
	// New is set if this run created or pushed the tag, or would have.
	New bool
	// existed is set if the clone had the tag before.
	existed bool
	// base is the branch as it was before the release landed. It is set for a new tag.
	base string
	// component is nil for a nested module that follows its parent.
	component *next.Component
}

// Tag tags the newest release in each component's committed changelog. It returns
// those that were tagged before too, so that a caller can finish what an earlier run left.
func Tag(ctx context.Context, g *release.Generator, options TagOptions) ([]Tagged, error) {
	if _, err := g.Git.Resolve(ctx, "HEAD"); err != nil {
		return nil, errors.New("this branch has no commits yet; commit what `relnotes prepare` wrote")
	}
	r, err := openRepository(filesAt(g, "HEAD"))
	if err != nil {
		return nil, err
	}
	all, err := r.findPrepared(ctx, options.All)
	if err == nil && !slices.ContainsFunc(all, func(t Tagged) bool { return t.New }) {
		err = cmp.Or(r.refuseUncommitted(ctx, g, options.All), r.refuseMisplaced(all))
	}
	if err == nil && !options.All && g.Component == "" && g.Git.Prefix == "" {
		r.warnOfOthers(ctx)
	}
	if err != nil || len(all) == 0 {
		return nil, err
	}
	var remote remote
	var toPush []string
	if options.Push {
		if remote, err = openRemote(ctx, g); err != nil {
			return nil, err
		}
		if toPush, err = remote.missingTags(ctx, all, options.DryRun); err != nil {
			return nil, err
		}
	}
	if err := r.checkUnlisted(ctx, all, options.Force); err != nil {
		return nil, err
	}
	if !options.DryRun {
		if err := r.createTags(ctx, all); err != nil {
			return nil, err
		}
	}
	logTags(g.Log, all, options.DryRun)
	if options.DryRun || len(toPush) == 0 {
		return all, nil
	}
	if err := remote.pushTags(ctx, toPush); err != nil {
		return nil, fmt.Errorf("the tags are made, but not pushed: %w; run the command again", err)
	}
	g.Log.Noticef("pushed %s to %s", report.Count(len(toPush), "tag", "tags"), remote.name)
	return all, nil
}

func logTags(log report.Log, all []Tagged, dryRun bool) {
	for _, t := range all {
		switch {
		case t.existed:
		case dryRun:
			log.Noticef("dry run: would tag %.7s as %s", t.Commit, t.Tag)
		default:
			log.Noticef("tagged %.7s as %s", t.Commit, t.Tag)
		}
	}
	switch {
	case slices.ContainsFunc(all, func(t Tagged) bool { return !t.existed }):
	case len(all) == 1:
		log.Noticef("%s is tagged already, and nothing newer is prepared", all[0].Tag)
	default:
		log.Notice("every release is tagged already, and nothing newer is prepared")
	}
}

// filesAt returns a generator that reads a commit's or a tree's files in place of the work tree's.
func filesAt(g *release.Generator, tree string) *release.Generator {
	at, w := *g, *g.Workspace
	w.Files, at.Workspace = w.Files.At(tree), &w
	return &at
}

// createTags makes all the new tags or none, so that a lockstep group is never left half tagged.
func (r *repository) createTags(ctx context.Context, all []Tagged) error {
	var made []string
	repo, signs := withIdentity(ctx, r.Git), r.Git.IsEnabled(ctx, "tag.gpgSign")
	for _, t := range all {
		if t.existed {
			continue
		}
		// git tag, unlike the plumbing, signs as tag.gpgSign and user.signingKey say.
		_, err := repo.Output(ctx, "tag", "-m", "Release "+t.Tag, "--", t.Tag, t.Commit)
		if err == nil {
			if made = append(made, t.Tag); signs {
				err = checkSigned(ctx, repo, t.Tag)
			}
		}
		if err != nil && made != nil {
			_, undoErr := r.Git.Output(context.WithoutCancel(ctx), append([]string{"tag", "-d", "--"}, made...)...)
			err = errors.Join(err, undoErr)
		}
		if err != nil {
			return fmt.Errorf("%s was not tagged: %w", t.Tag, err)
		}
	}
	return nil
}

// checkSigned is needed since some versions of git, such as 2.39, make an unsigned tag when signing with SSH fails.
func checkSigned(ctx context.Context, repo *git.Repo, tag string) error {
	object, err := repo.Output(ctx, "cat-file", "tag", "refs/tags/"+tag)
	if err == nil && !strings.Contains(object, "\n-----BEGIN ") {
		return errors.New("tag.gpgSign is set, but git could not sign; check user.signingKey")
	}
	return err
}

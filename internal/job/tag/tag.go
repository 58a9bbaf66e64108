// Package tag tags the releases that were prepared, or one that the user names.
package tag

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Options say what to tag.
type Options struct {
	// Version names a release that was made by hand. Without it, a tag needs evidence.
	Version string
	// All takes every component, and not only the chosen one with its lockstep group.
	All, Push, DryRun bool
	// Force tags even if the section, the version files and the changes don't agree.
	Force bool
	// Reopen edits the checkout for the next release, as from 1.3.0 to 1.4.0-SNAPSHOT.
	Reopen bool
}

// Tagged is a release and its tag.
type Tagged struct {
	plan.Release
	Commit string
	// New is set if this run created or pushed the tag, or would have.
	New bool
	// existed is set if the clone had the tag before.
	existed bool
	// base is the branch as it was before the release landed, or empty.
	base      string
	component *next.Component
}

// tagger is one run of Run.
type tagger struct {
	options Options
	// g reads HEAD's files.
	g     *release.Generator
	git   *git.Repo
	log   report.Log
	state *next.Repository
	head  string
	// mergeEnds has the answers of endOfMerge, which components that are released together share.
	mergeEnds map[string]string
	// waiting is set once the user has been told of a section that is not tagged.
	waiting bool
}

// Run tags the newest release of each component. It returns those that were
// tagged before too, so that a caller can finish what an earlier run left.
func Run(ctx context.Context, g *release.Generator, options Options) ([]Tagged, error) {
	head, err := g.Git.Resolve(ctx, "HEAD")
	if err != nil {
		return nil, errors.New("this branch has no commits yet; commit what `relnotes prepare` wrote")
	}
	t := &tagger{options: options, g: g.At(head), git: g.Git, log: g.Log, head: head, mergeEnds: map[string]string{}}
	if t.state, err = next.Open(t.g); err != nil {
		return nil, err
	}
	all, err := t.find(ctx, g)
	if err != nil {
		return nil, err
	}
	var remote git.Upstream
	var toPush []string
	if options.Push && len(all) > 0 {
		if g.Offline {
			return nil, errors.New("--push needs the remote; leave out --offline")
		}
		if remote, err = g.Git.Upstream(ctx, g.Remote.GitToken()); err != nil {
			return nil, err
		}
		if toPush, err = t.missingOn(ctx, remote, all); err != nil {
			return nil, err
		}
	}
	if err := t.check(ctx, all); err != nil {
		return nil, err
	}
	if err := t.create(ctx, all); err != nil || options.DryRun {
		return all, err
	}
	if err := t.push(ctx, remote, toPush); err != nil || !options.Reopen || g.Git.Bare {
		return all, err
	}
	return all, t.reopen(ctx, g.Files, all)
}

// reopen takes the checkout back to a development version, where the project did so after its last release.
func (t *tagger) reopen(ctx context.Context, checkout workspace.Files, all []Tagged) error {
	var released []*versionfiles.Holder
	for _, one := range all {
		if !one.existed && one.Commit == t.head {
			one.component.Next = version.Parse(one.Version)
			released = append(released, one.component.Holder)
		}
	}
	if released == nil {
		return nil
	}
	changes, err := t.state.Files.Reopen(ctx, released)
	if err != nil || len(changes) == 0 {
		return err
	}
	var writes []textfile.Change
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		change, file := changes[name], changes[name].File
		if change.File, err = workspace.Optional(checkout.Read(name)); err != nil {
			return err
		}
		if !bytes.Equal(change.Data, file.Data) {
			t.log.Warnf("%s differs from the commit, so it does not go back to a development version", name)
			return nil
		}
		writes = append(writes, change)
	}
	if _, err = textfile.Write(ctx, t.log, false, writes...); err == nil {
		t.log.Notice("commit that to start on the next release")
	}
	return err
}

// create makes all the new tags or none, so that a lockstep group is never left half tagged.
func (t *tagger) create(ctx context.Context, all []Tagged) error {
	var tags []git.Tag
	for _, one := range all {
		if !one.existed {
			tags = append(tags, git.Tag{Name: one.Tag, Commit: one.Commit})
		}
	}
	verb := "dry run: would tag"
	if !t.options.DryRun && tags != nil {
		if err := t.git.Writer(ctx).Tag(ctx, tags); err != nil {
			return err
		}
		verb = "tagged"
	}
	for _, tag := range tags {
		t.log.Noticef("%s %.7s as %s", verb, tag.Commit, tag.Name)
	}
	switch {
	case tags != nil || t.waiting:
	case len(all) == 0:
		t.log.Notice("nothing is prepared; `relnotes prepare` does that, and `relnotes tag VERSION` tags a release made by hand")
	case len(all) == 1:
		t.log.Noticef("%s is tagged already, and nothing newer is prepared", all[0].Tag)
	default:
		t.log.Notice("every release is tagged already, and nothing newer is prepared")
	}
	return nil
}

// missingOn returns the tags that the remote lacks. One that only the remote has is fetched, not made again.
func (t *tagger) missingOn(ctx context.Context, remote git.Upstream, all []Tagged) (missing []string, err error) {
	theirs, err := remote.Tags(ctx)
	if err != nil {
		return nil, err
	}
	var toFetch []string
	for i, one := range all {
		switch commit, has := theirs[one.Tag]; {
		case !has:
			missing, all[i].New = append(missing, one.Tag), true
		case commit != one.Commit:
			return nil, report.Refusef("%s has %s on %.7s, not on %.7s, and a tag is never moved; "+
				"run `git fetch --tags` and see which is right", remote.Name, one.Tag, commit, one.Commit)
		case !one.existed:
			toFetch, all[i].New, all[i].existed = append(toFetch, one.Tag), false, true
		}
	}
	if toFetch != nil && !t.options.DryRun {
		err = remote.FetchTags(ctx, toFetch)
	}
	return missing, err
}

// gitLabPipelines is for how many tags of one push GitLab starts a pipeline.
const gitLabPipelines = 4

func (t *tagger) push(ctx context.Context, remote git.Upstream, tags []string) error {
	if len(tags) == 0 {
		return nil
	}
	atOnce := len(tags)
	if t.g.Remote.Links.Kind == link.GitLab {
		atOnce = gitLabPipelines
	}
	for batch := range slices.Chunk(tags, atOnce) {
		if err := remote.PushTags(ctx, batch); err != nil {
			return fmt.Errorf("the tags are made, but %s was not pushed: %w", report.List(batch, report.NamesShown), err)
		}
	}
	t.log.Noticef("pushed %s to %s", report.Count(len(tags), "tag", "tags"), remote.Name)
	return nil
}

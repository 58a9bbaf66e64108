package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/job/polish"
	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/job/releasepr"
	"github.com/relnotes/relnotes/internal/job/tag"
	"github.com/relnotes/relnotes/internal/model"
	"github.com/relnotes/relnotes/internal/release"
)

// release ships what a merged release pull request prepared, and then keeps the next one current.
// It is all one run, since a tag that is pushed with the job's token starts no workflow.
func (s step) release(ctx context.Context) error {
	switch {
	case !s.onBranch:
		return errors.New("release runs on a push to a branch; for a tag use publish, and for a pull request lint")
	case s.File != "":
		return errors.New("release publishes each component's own changelog; leave out the input file")
	}
	var due []tag.Tagged
	var refusal error // the next pull request may mend what is refused
	err := s.openWithHistory(ctx, func(ctx context.Context, g *release.Generator) error {
		options := tag.Options{All: !g.PicksComponent(), Push: true, Force: s.Force, DryRun: s.DryRun}
		tagged, err := tag.Run(ctx, g, options)
		if errors.Is(err, tag.ErrOutOfDate) {
			g.Log.Warn("nothing was released, and a new pull request replaces the merged one: " + err.Error())
			return nil
		}
		if errors.Is(err, tag.ErrMisplaced) { // also when a changelog is first written for old releases
			g.Log.Warn("nothing was released: " + err.Error())
			return nil
		}
		if report.IsRefusal(err) {
			refusal = err
			return nil
		}
		if err == nil {
			due, err = releasesOfThisRun(ctx, g.Git, tagged)
		}
		return err
	})
	if err != nil {
		return err
	}
	// A generator reads the tags when it opens, so the new ones need another.
	return s.open(ctx, func(ctx context.Context, g *release.Generator) error {
		if s.DryRun && slices.ContainsFunc(due, func(t tag.Tagged) bool { return t.New }) {
			g.Log.Notice("dry run: a real run would go on to publish")
			return setReleased(nil)
		}
		if err := s.ship(ctx, g, due); err != nil {
			return err
		}
		return cmp.Or(s.propose(ctx, g), refusal)
	})
}

// releasesOfThisRun picks this run's releases from each component's newest. An earlier attempt may have
// tagged one and failed: its tag is on the run's commit, or was made after that commit.
func releasesOfThisRun(ctx context.Context, repo *git.Repo, tagged []tag.Tagged) (due []tag.Tagged, err error) {
	newest, err := repo.Mainline(ctx, git.Mainline{Tip: "HEAD", Limit: 1})
	if err != nil {
		return nil, err
	}
	head := newest[0]
	refs, err := repo.Refs(ctx)
	attempt, _ := strconv.Atoi(os.Getenv("GITHUB_RUN_ATTEMPT"))
	for _, t := range tagged {
		madeSince := func(made git.Tag) bool { return made.Name == t.Tag && !made.Date.Before(head.Date) }
		if t.New || t.Commit == head.ID || attempt > 1 && slices.ContainsFunc(refs.Tags, madeSince) {
			due = append(due, t)
		}
	}
	return due, err
}

// ship publishes all the releases before it announces any, so that a failed comment holds none back.
func (s step) ship(ctx context.Context, g *release.Generator, due []tag.Tagged) error {
	var shipments []publish.Shipment
	for _, t := range due {
		if t.Nested {
			continue
		}
		options := s.Options
		options.Request.Version = t.Tag
		shipment, err := publish.Publish(ctx, g, options)
		if err == nil {
			err = s.print.Shipment(shipment)
		}
		if err != nil {
			return err
		}
		shipments = append(shipments, shipment)
	}
	if s.DryRun {
		due = nil
	}
	if err := errors.Join(setReleased(due), writeResults(shipments...)); err != nil || !s.announce || s.Draft {
		return err
	}
	for _, shipment := range shipments {
		if err := publish.AnnounceNotes(ctx, g.Workspace, shipment.Notes, s.DryRun, s.print.Text); err != nil {
			return err
		}
	}
	return nil
}

func setReleased(released []tag.Tagged) error {
	tags := []string{}
	for _, t := range released {
		tags = append(tags, t.Tag)
	}
	list, err := json.Marshal(tags)
	if err != nil {
		return err
	}
	return setOutputs(output{"released", strconv.FormatBool(len(tags) > 0)}, output{"tags", string(list)})
}

func (s step) propose(ctx context.Context, g *release.Generator) error {
	version := s.Request.Version
	if version != "" {
		target, err := g.Components.Target(version)
		if err != nil {
			return err
		}
		// The workflow still names it in the run that releases it, and may for long after.
		if target.Tag.Commit != "" {
			g.Log.Noticef("%s is released, so the input version has no effect any more", target.Tag.Name)
			version = ""
		}
	}
	options := releasepr.Options{Command: s.run, DryRun: s.DryRun}
	options.Version, options.All, options.Force = version, !g.PicksComponent() && version == "", s.Force
	if version == "" {
		options.Pre = s.pre
	}
	if s.polish {
		options.Polish = func(g *release.Generator) (release.Polisher, error) {
			server, err := model.NewServer(os.Getenv, g.Log.Waiting)
			return polish.Step(g.Workspace, g.StoreEdits, server), err
		}
	}
	proposal, err := releasepr.Run(ctx, g, options)
	switch {
	case errors.Is(err, releasepr.ErrBehind):
		g.Log.Notice(releasepr.LeftToLaterRun)
		return nil
	case err != nil || proposal.Number == 0 && !s.DryRun:
		return err
	case s.DryRun:
		return s.print.Text(proposal.Diff)
	}
	err = setOutputs(output{"pull-request", strconv.Itoa(proposal.Number)}, output{"pull-request-url", proposal.URL})
	if err != nil {
		return err
	}
	return s.print.Text(proposal.URL + "\n")
}

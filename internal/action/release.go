package action

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/job/prepare"
	"github.com/relnotes/relnotes/internal/job/publish"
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
	var due []prepare.Tagged
	err := s.openWithHistory(ctx, func(ctx context.Context, g *release.Generator) error {
		options := prepare.TagOptions{All: s.allComponents(g), Push: true, Force: s.Force, DryRun: s.DryRun}
		tagged, err := prepare.Tag(ctx, g, options)
		if errors.Is(err, prepare.ErrTooSmall) {
			g.Log.Warn("nothing was released: the merged version is too small for what landed before the merge, " +
				"so a new pull request replaces it")
			return nil
		}
		if errors.Is(err, prepare.ErrMisplaced) { // also when a changelog is first written for old releases
			g.Log.Warn("nothing was released: " + err.Error())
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
		if s.DryRun && slices.ContainsFunc(due, func(t prepare.Tagged) bool { return t.New }) {
			g.Log.Notice("dry run: a real run would go on to publish")
			return setReleased(nil)
		}
		if err := s.ship(ctx, g, due); err != nil {
			return err
		}
		return s.propose(ctx, g)
	})
}

func (s step) allComponents(g *release.Generator) bool {
	return s.component == "" && g.Git.Prefix == ""
}

// releasesOfThisRun picks this run's releases from each component's newest. An earlier attempt may have
// tagged one and failed: its tag is on the run's commit, or was made after that commit.
func releasesOfThisRun(ctx context.Context, repo *git.Repo, tagged []prepare.Tagged) (due []prepare.Tagged, err error) {
	head, err := repo.Output(ctx, "rev-list", "--timestamp", "--max-count=1", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	timestamp, commit, _ := strings.Cut(head, " ")
	seconds, _ := strconv.ParseInt(timestamp, 10, 64)
	tags, err := repo.Tags(ctx)
	attempt, _ := strconv.Atoi(os.Getenv("GITHUB_RUN_ATTEMPT"))
	for _, t := range tagged {
		madeSince := func(tag git.Tag) bool { return tag.Name == t.Tag && !tag.Date.Before(time.Unix(seconds, 0)) }
		if t.New || t.Commit == commit || attempt > 1 && slices.ContainsFunc(tags, madeSince) {
			due = append(due, t)
		}
	}
	return due, err
}

// ship publishes all the releases before it announces any, so that a failed comment holds none back.
func (s step) ship(ctx context.Context, g *release.Generator, due []prepare.Tagged) error {
	var shipments []publish.Shipment
	for _, t := range due {
		if t.Nested {
			continue
		}
		shipment, err := s.publishPrepared(ctx, g, t)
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

// publishPrepared publishes the release's section. Without a changelog in Markdown, the notes are generated.
func (s step) publishPrepared(ctx context.Context, g *release.Generator, t prepare.Tagged) (publish.Shipment, error) {
	options := s.PublishOptions
	options.Request.Version = t.Tag
	if t.Changelog != "" {
		file, err := g.Files.Read(t.Changelog)
		if options.File = file.Name; err == nil && file.Path == "" { // a sparse checkout has it only in git
			options.File, err = tempFile("relnotes-*.md", string(file.Data))
		}
		if err != nil {
			return publish.Shipment{}, err
		}
	}
	return publish.Publish(ctx, g, options)
}

func setReleased(released []prepare.Tagged) error {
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
	proposal, err := prepare.PullRequest(ctx, g, prepare.Options{
		Version: version, All: s.allComponents(g) && version == "", Force: s.Force, DryRun: s.DryRun,
	})
	switch {
	case errors.Is(err, prepare.ErrBehind):
		g.Log.Notice("the branch has moved on, so the run of its last push updates the release pull request")
		return nil
	case err != nil || proposal.Releases == nil:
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

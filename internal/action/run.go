// Package action is the GitHub Action: it reads the inputs, completes the job's
// checkout, runs a command, and hands the results to the runner.
package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/job/lint"
	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Printer prints results as the other commands do.
type Printer struct {
	Text     publish.Output
	Shipment func(publish.Shipment) error
	// Findings returns a refusal if one is an error. Their files are named from the folder base.
	Findings func(base string, findings []finding.Finding) error
	Review   func(review notes.Review, links link.Links) error
}

type step struct {
	inputs
	options release.Options
	print   Printer
}

// Run does what the inputs in the environment ask for.
func Run(ctx context.Context, options release.Options, printer Printer) error {
	in, err := readInputs()
	if err != nil {
		return err
	}
	options.Component, options.ConfigFile = in.component, in.config
	cleanUp, err := configureGit(options.Dir.Join("."))
	if err != nil {
		return err
	}
	defer cleanUp()

	s := step{in, options, printer}
	switch s.command {
	case "install": // the action's first step has done that
		return nil
	case "lint":
		return s.lint(ctx)
	case "release":
		return s.release(ctx)
	case "lock":
		return s.open(ctx, s.lock)
	case "generate":
		return s.openWithHistory(ctx, s.generate)
	case "publish":
		switch {
		case s.Request.Version != "":
			return s.openWithHistory(ctx, s.publish)
		case s.Draft && s.onBranch:
			return s.openWithHistory(ctx, s.rollingDraft)
		}
		return errors.New("publish needs a version; run it on a tag, set the input version, or on a branch set draft")
	case "announce":
		if s.Request.Version == "" {
			return errors.New("announce needs a version; run it on a tag, or set the input version")
		}
		return s.openWithHistory(ctx, func(ctx context.Context, g *release.Generator) error {
			return publish.Announce(ctx, g, s.Request, s.DryRun, s.print.Text)
		})
	}
	return fmt.Errorf("the input command can't be %q; "+
		"use auto, publish, release, generate, announce, lint, lock or install", s.command)
}

func (s step) open(ctx context.Context, run func(context.Context, *release.Generator) error) error {
	g, err := release.Open(ctx, s.options)
	if err != nil {
		return err
	}
	defer g.Close()
	return run(ctx, g)
}

func (s step) openWithHistory(ctx context.Context, run func(context.Context, *release.Generator) error) error {
	if err := completeCheckout(ctx, s.options.Dir.Join("."), s.options.Log); err != nil {
		return err
	}
	s.options.ReadsLog = true
	return s.open(ctx, run)
}

// lint checks the pull request even if the changelog has errors, so that one run shows both.
func (s step) lint(ctx context.Context) error {
	options := lint.Options{Now: s.options.Now}
	if s.File != "" {
		options.Files = []string{s.File}
	}
	result, err := lint.Run(ctx, s.options.Options, options)
	switch {
	case errors.Is(err, changelogfile.ErrNone):
		s.options.Log.Notice("there is no changelog to lint")
		err = nil
	case err == nil:
		if err = s.print.Findings(s.options.Dir.Path, result.Findings); result.Fixable > 0 {
			s.options.Log.Noticef("%d can be fixed with `relnotes lint --fix`", result.Fixable)
		}
	}
	if s.pullRequest != 0 && (err == nil || report.IsRefusal(err)) {
		return cmp.Or(s.open(ctx, s.checkPullRequest), err)
	}
	return err
}

func (s step) checkPullRequest(ctx context.Context, g *release.Generator) error {
	reviews, findings, err := gate.CheckPullRequest(ctx, g, s.pullRequest)
	if err != nil {
		return err
	}
	for _, review := range reviews {
		if err := s.print.Review(review, g.Remote.Links); err != nil {
			return err
		}
	}
	return s.print.Findings(g.Git.Root, findings)
}

func (s step) lock(ctx context.Context, g *release.Generator) error {
	options := publish.LockOptions{Limit: s.limit, Yes: true, DryRun: s.DryRun, Now: g.Now()}
	return publish.Lock(ctx, g.Workspace, options, s.print.Text)
}

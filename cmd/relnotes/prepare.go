package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/prepare"
	"github.com/relnotes/relnotes/internal/job/releasepr"
	"github.com/relnotes/relnotes/internal/release"
)

func newPrepareCommand(a *app) *cobra.Command {
	var options prepare.Options
	var pullRequest, polish bool
	var with string
	cmd := &cobra.Command{
		Use:   "prepare [VERSION]",
		Short: "Edit the changelog and the version files for a release",
		Long: `Update the changelog, delete the fragments that it used, and set the version in
the project's manifests, lock files and marked lines. No VERSION means the one
that next prints. It prints the notes of all that it prepared, as one text.

Every file is planned before any is written. A later run adds what has landed
since, takes out what was reverted and raises the version, and keeps every edit.

--pull-request commits all that on the branch relnotes/release/BASE, opens or
updates its pull request and prints its address. The checkout stays as it is, and
people's edits on that branch are kept. Chores alone open no pull request.`,
		Example: `  relnotes prepare --dry-run
  relnotes prepare v2.0.0
  relnotes prepare --pre rc --run 'make generate'
  relnotes prepare --all --pull-request`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.Version = optionalArg(args)
			if polish || with != "" {
				options.Polish = func(g *release.Generator) (release.Polisher, error) { return a.polisher(g, with) }
			}
			if pullRequest {
				return a.propose(ctx, g, releasepr.Options(options))
			}
			text, err := prepare.Run(ctx, g, options)
			if err != nil {
				return err
			} else if options.DryRun {
				return a.printText(text)
			}
			return a.printNotes(text)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.All, "all", false, "prepare every component that has changes, and those that depend on them")
	flags.BoolVar(&pullRequest, "pull-request", false,
		"open or update the release pull request, and leave the checkout alone")
	flags.StringVar(&options.Pre, "pre", "", "prepare the next prerelease with this `NAME`, such as rc")
	flags.StringVar(&options.Command, "run", "",
		"then run this shell `COMMAND`, with RELNOTES_VERSION and RELNOTES_TAG set; a pull request has what it changes")
	flags.BoolVar(&polish, "polish", false, "have a language model choose and word the new entries")
	withFlag(cmd, &with)
	flags.BoolVar(&options.DryRun, "dry-run", false, "print the change as a diff, and write nothing")
	flags.BoolVar(&options.Force, "force", false,
		"go on even if the version is too small for its changes, or a reworded line was reverted")
	return cmd
}

func (a *app) propose(ctx context.Context, g *release.Generator, options releasepr.Options) error {
	proposal, err := releasepr.Run(ctx, g, options)
	switch {
	case errors.Is(err, releasepr.ErrBehind) && os.Getenv("CI") == "true":
		g.Log.Notice(releasepr.LeftToLaterRun)
		return nil
	case err != nil:
		return err
	case options.DryRun || proposal.URL == "":
		return a.printText(proposal.Diff)
	}
	return a.printText(proposal.URL + "\n")
}

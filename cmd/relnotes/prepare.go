package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/prepare"
	"github.com/relnotes/relnotes/internal/release"
)

func newPrepareCommand(a *app) *cobra.Command {
	var options prepare.Options
	var pullRequest bool
	cmd := &cobra.Command{
		Use:   "prepare [VERSION]",
		Short: "Edit the changelog and the version files for a release",
		Long: `Update the changelog, delete the fragments that it used, and set the version in
the project's manifests, lock files and marked lines. No VERSION means the one
that next prints. It prints the notes of all that it prepared, as one text.

Every file is planned before any is written, no other byte changes, and a second
run changes nothing. A version that was prepared but has since grown is replaced.

--pull-request commits all that on the branch relnotes/release/BASE, opens or
updates its pull request and prints its address. The checkout stays as it is, and
people's edits on that branch are kept. Chores alone open no pull request.`,
		Example: `  relnotes prepare --dry-run
  relnotes prepare v2.0.0
  relnotes prepare --all --pull-request`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.Version = optionalArg(args)
			if pullRequest {
				proposal, err := prepare.PullRequest(ctx, g, options)
				if options.DryRun || proposal.URL == "" {
					return a.printResult(proposal.Diff, err)
				}
				return a.printResult(proposal.URL+"\n", err)
			}
			result, err := prepare.Run(ctx, g, options)
			if options.DryRun || err != nil {
				return a.printResult(result.Diff, err)
			}
			return a.printNotes(prepare.Text(result.Releases))
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.All, "all", false, "prepare every component that has changes, and those that depend on them")
	flags.BoolVar(&pullRequest, "pull-request", false,
		"open or update the release pull request, and leave the checkout alone")
	flags.BoolVar(&options.DryRun, "dry-run", false, "print the change as a diff, and write nothing")
	flags.BoolVar(&options.Force, "force", false, "go on even if the version is too small for its changes")
	return cmd
}

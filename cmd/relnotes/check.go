package main

import (
	"context"

	"github.com/relnotes/relnotes/internal/job/check"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/finding"
)

func newCheckCommand(a *app) *cobra.Command {
	var request release.Request
	var format finding.Format
	var file, pr string
	var each bool
	cmd := &cobra.Command{
		Use:   "check [VERSION]",
		Short: "Check that a version fits its changes, or check a pull request's note",
		Long: `Check a version against the generated entries and the changelog's own. A breaking
change under too small a version is an error; a feature in a patch, or a removal
that is not marked breaking, is a warning. No VERSION means the one that next prints.

It also compares the files at both ends of the release, for command-line flags, CRDs,
chart values and exported Go API that broke with no entry to say so.

With --pr it checks one pull request, merged or not: that it has a usable note or
says NONE, and that its labels agree. It prints the entry as it will appear. This
needs a token or --prs, and no history.`,
		Example: `  relnotes check v1.4.0
  relnotes check v1.4.0 --each --format json
  relnotes check --pr 5603`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("pr") {
				return a.checkPR(cmd, pr, format, args)
			}
			return a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
				request.Version = optionalArg(args)
				findings, err := check.Run(ctx, g, check.Options{Request: request, File: file, Each: each})
				if err != nil {
					return err
				}
				return a.printFindings(format, g.Git.Root, findings)
			})(cmd, args)
		},
	}
	rangeFlags(cmd, &request)
	findingsFormatFlag(cmd, &format)
	cmd.Flags().StringVar(&file, "file", "", "read written entries from `FILE`, not the component's changelog")
	cmd.Flags().BoolVar(&each, "each", false, "give each break a finding of its own")
	cmd.Flags().StringVar(&pr, "pr", "", "check the pull request with this `NUMBER`, not a release")
	for _, flag := range []string{"from", "to", "path", "file", "each"} {
		cmd.MarkFlagsMutuallyExclusive("pr", flag)
	}
	return cmd
}

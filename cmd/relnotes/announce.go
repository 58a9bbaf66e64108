package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/release"
)

func newAnnounceCommand(a *app) *cobra.Command {
	var request release.Request
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "announce VERSION",
		Short: "Tell the issues that a release closed",
		Long: `Comment once on each issue that a published release's pull requests or commits
closed: the version, a link and how to upgrade. A backport reaches the issues of
its original.

Issues that are locked, deleted, transferred, still open or in another repository
are reported and skipped. It is safe to run again. The wording, a label and
comments on pull requests are set under "announce" in the config. On GitHub the
token needs "issues: write".`,
		Example: `  relnotes announce v1.4.0 --dry-run
  relnotes announce v1.4.0`,
		Args: cobra.ExactArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			request.Version = args[0]
			return publish.Announce(ctx, g, request, dryRun, a.printText)
		}),
	}
	rangeFlags(cmd, &request)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the comment and who would get it, and write nothing")
	return cmd
}

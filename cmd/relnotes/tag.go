package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/job/prepare"
	"github.com/relnotes/relnotes/internal/release"
)

func newTagCommand(a *app) *cobra.Command {
	var options prepare.TagOptions
	cmd := &cobra.Command{
		Use:   "tag",
		Short: "Tag the release that was prepared",
		Long: `Create an annotated tag for the newest release in the committed changelog, on the
commit that brought it into this branch, and print the tags that are new.
Components in lockstep are tagged together. Tags are signed if tag.gpgSign is set.

A tag is never moved, and it is safe to run again. With nothing prepared it exits 1.`,
		Example: `  relnotes tag --dry-run
  relnotes tag --all --push`,
		Args: cobra.NoArgs,
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, _ []string) error {
			all, err := prepare.Tag(ctx, g, options)
			if err == nil && len(all) == 0 {
				return report.Refusal(
					"no committed changelog has a release to tag; run `relnotes prepare`, and commit what it wrote")
			}
			names := ""
			for _, tagged := range all {
				if tagged.New {
					names += tagged.Tag + "\n"
				}
			}
			return a.printResult(names, err)
		}),
	}
	cmd.Flags().BoolVar(&options.All, "all", false, "tag every component that is prepared")
	cmd.Flags().BoolVar(&options.Push, "push", false, "push the tags, also those that an earlier run made")
	cmd.Flags().BoolVar(&options.Force, "force", false,
		"tag even if the version is too small for what landed since it was prepared")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the tags, and create nothing")
	return cmd
}

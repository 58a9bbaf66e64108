package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/tag"
	"github.com/relnotes/relnotes/internal/release"
)

func newTagCommand(a *app) *cobra.Command {
	options := tag.Options{Reopen: true}
	cmd := &cobra.Command{
		Use:   "tag [VERSION]",
		Short: "Tag the release that was prepared",
		Long: `Create an annotated tag on the commit that brought a release into this branch,
and print the tags that are new. That is what prepare made, or a commit that
finishes the section, sets the version and changes no other source. Name the
VERSION of any other release. Components in lockstep are tagged together.

It exits 1 if the section, the version files and the changes don't agree, and 0
with nothing to tag. A tag is never moved, and it is safe to run again. Tags are
signed if tag.gpgSign is set.`,
		Example: `  relnotes tag --dry-run
  relnotes tag --all --push
  relnotes tag v1.4.0`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.Version = optionalArg(args)
			all, err := tag.Run(ctx, g, options)
			if err != nil {
				return err
			}
			names := ""
			for _, tagged := range all {
				if tagged.New {
					names += tagged.Tag + "\n"
				}
			}
			return a.printText(names)
		}),
	}
	cmd.Flags().BoolVar(&options.All, "all", false, "tag every component that is prepared")
	cmd.Flags().BoolVar(&options.Push, "push", false, "push the tags, also those that an earlier run made")
	cmd.Flags().BoolVar(&options.Force, "force", false,
		"tag even if the section, the version files and the changes don't agree")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the tags, and create nothing")
	return cmd
}

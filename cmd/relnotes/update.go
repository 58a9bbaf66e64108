package main

import (
	"context"

	"github.com/relnotes/relnotes/internal/release/plan"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/update"
	"github.com/relnotes/relnotes/internal/release"
)

func newUpdateCommand(a *app) *cobra.Command {
	var options plan.ChangelogOptions
	cmd := &cobra.Command{
		Use:   "update [VERSION]",
		Short: "Write a release's notes into the changelog",
		Long: `Write a release's notes into the changelog, in version order and in the file's
own style. The file is created if need be, one for each component.

What stands under Unreleased moves into the release. A pull request that is
already cited there gets no second entry, every other byte is kept, and a second
run changes nothing. With no VERSION, the entries go under Unreleased. A finished
section that was written by hand is left alone without --add-missing.

A version that is too small for a breaking change is refused with exit status 1.`,
		Example: `  relnotes update v1.3.0 --dry-run
  relnotes update v1.3.0
  relnotes update --all`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.Request.Version = optionalArg(args)
			return a.printResult(update.Run(ctx, g, options))
		}),
	}
	rangeFlags(cmd, &options.Request)
	cmd.Flags().StringVar(&options.File, "file", "", "write this `FILE`, not the component's CHANGELOG.md")
	cmd.Flags().BoolVar(&options.Request.All, "all", false, "add every tagged release that the file lacks")
	cmd.Flags().BoolVar(&options.AddMissing, "add-missing", false,
		"add what a finished hand-written section doesn't cite")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the change as a diff, and write nothing")
	cmd.Flags().BoolVar(&options.Force, "force", false, "write even if the version is too small for its changes")
	return cmd
}

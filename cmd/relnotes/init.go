package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/learn"
	"github.com/relnotes/relnotes/internal/job/setup"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

func newInitCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write what was detected as a .relnotes.yaml to edit",
		Long: `Write the detected components and providers as a short, commented .relnotes.yaml.
relnotes works without one; it is for images, labels and what detection gets wrong.
Settings are imported from .github/release.yml, release-drafter, release-please and
git-cliff, and those that can't be are named. An existing config is never replaced.
Where there are past notes, it also runs ` + "`relnotes learn`" + `.`,
		Example: `  relnotes init
  relnotes init --dry-run`,
		Args: cobra.NoArgs,
		RunE: a.withWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			if text, err := setup.Run(ctx, w, dryRun); err != nil || dryRun {
				return a.printResult(text, err)
			}
			return a.printResult(learn.IfPossible(ctx, a.options))
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the config and write nothing")
	return cmd
}

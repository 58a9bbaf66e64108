package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

func newLockCommand(a *app) *cobra.Command {
	options := publish.LockOptions{Now: a.options.Now}
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Lock issues that have long been closed and quiet",
		Long: `List the issues that have been closed, with no activity, for a time. With --yes,
lock them, oldest first.

The flags have counterparts under "lock" in the config. It is safe to run again.
On GitHub the token needs "issues: write".`,
		Example: `  relnotes lock --after 30d
  relnotes lock --after 8w --exempt-label pinned --comment "Please open a new issue." --yes`,
		Args: cobra.NoArgs,
		RunE: a.withWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			return publish.Lock(ctx, w, options, a.printText)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.After), "after", "",
		"lock after this `AGE`, such as 12h, 8w or 1y (default "+string(publish.DefaultLockAge)+")")
	flags.StringVar(&options.Comment, "comment", "", "post this `MARKDOWN` before locking")
	flags.StringArrayVar(&options.ExemptLabels, "exempt-label", nil,
		"never lock an issue with this `LABEL` (may be repeated)")
	flags.IntVar(&options.Limit, "limit", 0, "lock at most `N` issues (default all)")
	flags.BoolVar(&options.Yes, "yes", false, "lock them, and don't only list them")
	flags.BoolVar(&options.DryRun, "dry-run", false, "only list them, even with --yes")
	return cmd
}

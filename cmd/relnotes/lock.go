package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/ship"
)

const defaultLockAge config.Age = "30d"

type lockOptions struct {
	config.Lock
	limit       int
	yes, dryRun bool
}

func newLockCommand(a *app) *cobra.Command {
	var options lockOptions
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Lock issues that have long been closed and quiet",
		Long: `List the issues that have been closed, with no activity, for a time. With --yes,
lock them, oldest first.

The flags have counterparts under "lock" in the config. It is safe to run again.
The token needs "issues: write".`,
		Example: `  relnotes lock --after 30d
  relnotes lock --after 8w --exempt-label pinned --comment "Please open a new issue." --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.lock(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.After), "after", "", "lock after this `AGE`, such as 12h, 8w or 1y (default "+string(defaultLockAge)+")")
	flags.StringVar(&options.Comment, "comment", "", "post this `MARKDOWN` before locking")
	flags.StringArrayVar(&options.ExemptLabels, "exempt-label", nil, "never lock an issue with this `LABEL` (may be repeated)")
	flags.IntVar(&options.limit, "limit", 0, "lock at most `N` issues (default all)")
	flags.BoolVar(&options.yes, "yes", false, "lock them, and don't only list them")
	flags.BoolVar(&options.dryRun, "dry-run", false, "only list them, even with --yes")
	return cmd
}

func (a *app) lock(ctx context.Context, options lockOptions) error {
	if options.limit < 0 {
		return errors.New("the limit can't be negative; leave it out to lock all that are due")
	}
	p, github, err := a.github(ctx)
	if err != nil {
		return err
	}
	configured := p.Config.Lock
	age, err := cmp.Or(options.After, configured.After, defaultLockAge).Duration()
	if err != nil {
		return fmt.Errorf("--after: %w", err)
	}
	closed, err := github.ClosedIssues(ctx)
	if err != nil {
		return err
	}
	due := ship.Due(closed, a.now().Add(-age), slices.Concat(configured.ExemptLabels, options.ExemptLabels))
	if options.limit > 0 && len(due) > options.limit {
		a.noticef("%d issues are due; taking the oldest %d", len(due), options.limit)
		due = due[:options.limit]
	}
	err = a.writeToIssues(ctx, github, options.dryRun || !options.yes, "locked", func(ctx context.Context, writer *ship.Writer) error {
		return writer.Lock(ctx, due, cmp.Or(options.Comment, configured.Comment))
	})
	if err == nil && len(due) > 0 && !options.yes {
		a.notice("pass --yes to lock them")
	}
	return err
}

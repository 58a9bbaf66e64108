package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/learn"
)

func newLearnCommand(a *app) *cobra.Command {
	var options learn.Options
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Learn from past notes what this project lists, and where",
		Long: `Compare past notes with the history behind them, and store in
.relnotes/precedent.yaml which changes this project lists and under which heading.
The notes are the changelog's or, with a token, the forge's releases.

It tests itself on the newest releases, and prints the result beside the built-in
rules'. Where it has too little to go on or does no better, it writes nothing and
exits with 1.`,
		Example: `  relnotes learn
  relnotes learn --file docs/releases.md --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			results, err := learn.Run(cmd.Context(), a.options, options)
			return cmp.Or(a.printText(results), err)
		},
	}
	cmd.Flags().StringVar(&options.File, "file", "", "read the past notes from this `FILE`, or - for standard input")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the result and write nothing")
	return cmd
}

package main

import (
	"context"
	"errors"

	"github.com/relnotes/relnotes/internal/base/report"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/lint"
	"github.com/relnotes/relnotes/internal/text/finding"
)

func newLintCommand(a *app) *cobra.Command {
	var options lint.Options
	var format finding.Format
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Find mistakes in a changelog",
		Long: `Find mistakes in a changelog: in its dates, versions, sections, entries and links.
The file's own dialect is never a mistake. No repository is needed; in one, dates and
released sections are also compared with the tags.

With no FILE, each component's changelog is checked. The exit status is 1 if
there is an error, or with --strict a warning. Set severities under lint.rules in
the config, or turn a rule off with a comment:

  <!-- relnotes-disable-next-line date-order -->`,
		Example: `  relnotes lint
  relnotes lint --since 2.0.0 --fix
  relnotes lint docs/History.md --format sarif`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Files = append(options.Files, args...)
			return a.lint(cmd.Context(), options, format, strict)
		},
	}
	cmd.Flags().StringArrayVar(&options.Files, "file", nil, "check this `FILE`, as an argument does")
	cmd.Flags().StringVar(&options.Since, "since", "", "check only this `VERSION` and newer ones")
	cmd.Flags().BoolVar(&options.Fix, "fix", false, "fix what has only one right fix")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "with --fix, print the fixes as a diff, and write nothing")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	findingsFormatFlag(cmd, &format)
	return cmd
}

func (a *app) lint(ctx context.Context, options lint.Options, format finding.Format, strict bool) error {
	if options.DryRun && (!options.Fix || format == finding.JSON || format == finding.SARIF) {
		return errors.New("--dry-run prints the diff of --fix; add --fix, and leave out --format")
	}
	options.Now = a.options.Now
	result, err := lint.Run(ctx, a.options.Options, options)
	if err != nil || options.DryRun {
		return a.printResult(result.Diff, err)
	}
	err = a.printFindings(format, a.options.Dir.Path, result.Findings)
	if err == nil && strict && finding.Count(result.Findings, finding.Warning) > 0 {
		err = report.Refusal("")
	}
	if result.Fixable > 0 {
		a.options.Log.Noticef("%d can be fixed with --fix", result.Fixable)
	}
	return err
}

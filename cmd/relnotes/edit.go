package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/edit"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/render"
)

func newEditCommand(a *app) *cobra.Command {
	var options edit.Options
	cmd := &cobra.Command{
		Use:   "edit [VERSION]",
		Short: "Edit the notes of a release, and keep the edits",
		Long: `Open the notes of a release in your editor, and store what you change in
.relnotes/TAG.yaml. Commit that file: every command honours it, and pull requests
that are merged later still appear beside your edits.

Reword, move, merge, reorder, delete or add entries, and write an intro or sections
of your own. The editor is GIT_EDITOR, core.editor in your own git config, VISUAL
or EDITOR. No VERSION means the changes since the last release.`,
		Example: `  relnotes edit v1.27.1
  relnotes edit v1.27.1 --layout kind
  relnotes edit v1.27.1 --file NOTES.md --dry-run`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.Version = optionalArg(args)
			options.Editor = func() (func(string) error, error) {
				editor, err := a.editor(ctx, g.Git)
				return func(path string) error { return a.runEditor(editor, path) }, err
			}
			return a.printResult(edit.Run(ctx, g, options))
		}),
	}
	cmd.Flags().StringVar(&options.File, "file", "", "learn from the finished notes, or the changelog, in `FILE`")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the change to the overrides file, and write nothing")
	choiceFlag(cmd, &options.Layout, "layout", "edit in this `LAYOUT`", render.Layouts()...)
	return cmd
}

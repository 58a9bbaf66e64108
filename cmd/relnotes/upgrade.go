package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/upgrade"
	"github.com/relnotes/relnotes/internal/release"
)

func newUpgradeCommand(a *app) *cobra.Command {
	var request upgrade.Request
	var look release.Look
	format := formatMarkdown
	cmd := &cobra.Command{
		Use:   "upgrade FROM TO",
		Short: "Say what a user gains and loses by upgrading",
		Long: `Say what a user of version FROM must know to go to version TO.

It prints what the project's upgrade guide says, the breaking changes and removals, the
changes that FROM has and TO lacks, the net change of flags, CRDs, chart values and
dependencies, and then each release on the way, without what FROM already has through
backports. TO may be "unreleased".`,
		Example: `  relnotes upgrade v1.27.3 v1.31.1 --area AWS
  relnotes upgrade v1.0.1 v2.1.0 --format html >upgrade.html`,
		Args: cobra.ExactArgs(2),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options, err := g.RenderOptions(look)
			if err != nil {
				return err
			}
			request.From, request.To = args[0], args[1]
			job := upgrade.Job{History: g.History, Components: g.Components, Writer: g, Log: g.Log}
			guide, err := job.Run(ctx, request)
			if err != nil {
				return err
			}
			var text string
			switch format {
			case formatJSON:
				text, err = guide.JSON()
			case formatHTML:
				text, err = guide.HTML(options)
			default:
				text, err = guide.Markdown(options)
			}
			if err != nil {
				return err
			}
			return a.printAs(format, options, text)
		}),
	}
	cmd.Flags().StringSliceVar(&request.Areas, "area", nil,
		"keep only General and the provider `NAME` (may be repeated)")
	lookFlags(cmd, &look)
	choiceFlag(cmd, &format, "format", "print in this `FORMAT`", formatMarkdown, formatJSON, formatHTML)
	return cmd
}

package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/audit"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/finding"
)

func newAuditCommand(a *app) *cobra.Command {
	var options audit.Options
	var request release.Request
	var format finding.Format
	cmd := &cobra.Command{
		Use:   "audit [VERSION]",
		Short: "Check written notes against the release's history and source",
		Long: `Check written notes against the release's history and source.

Errors are a cited pull request that is not in the release, and an entry under the
wrong provider. Warnings are user-facing pull requests that the notes leave out,
reverted ones that they list, breaking ones that they don't mark, entries that cite
nothing, and names, numbers and versions that neither the source nor the changes have.

The notes are those of --file, else the changelog's section, else the forge's release.`,
		Example: `  relnotes audit v1.27.1
  relnotes audit v1.27.1 --file NOTES.md --format json
  relnotes audit v1.27.1 --github`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			request.Version = optionalArg(args)
			n, err := g.Notes(ctx, request)
			if err != nil {
				return err
			}
			findings, err := audit.Run(ctx, g.Workspace, g.History, n, options)
			if err != nil {
				return err
			}
			return a.printFindings(format, g.Dir.Path, findings)
		}),
	}
	rangeFlags(cmd, &request)
	cmd.Flags().StringVar(&options.File, "file", "", "read the notes, or a changelog, from `FILE`")
	cmd.Flags().BoolVar(&options.Published, "github", false,
		"read the release on the forge, even if the changelog has a section")
	cmd.MarkFlagsMutuallyExclusive("file", "github")
	findingsFormatFlag(cmd, &format)
	return cmd
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/find"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

func newFindCommand(a *app) *cobra.Command {
	format := formatText
	cmd := &cobra.Command{
		Use:   "find REF",
		Short: "Say which releases have a pull request, a commit or an issue's fix",
		Long: `Say which release first had a change on each release line, following backports.

REF is a pull request's number or URL, or a commit. An issue needs a token, as does
a pull request that no commit message names. Exit status 1 means that nothing was found.`,
		Example: `  relnotes find 5603
  relnotes find 15f33a9 --format json`,
		Args: cobra.ExactArgs(1),
		RunE: a.withWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			found, err := find.Run(ctx, w, args[0])
			if err != nil {
				return err
			}
			if format == formatJSON {
				return a.printJSON(struct {
					Schema int           `json:"schema"`
					Found  []find.Change `json:"found"`
				}{1, found})
			}
			var lines strings.Builder
			for _, change := range found {
				fmt.Fprintln(&lines, change)
			}
			return a.printText(lines.String())
		}),
	}
	choiceFlag(cmd, &format, "format", "print in this `FORMAT`", formatText, formatJSON)
	return cmd
}

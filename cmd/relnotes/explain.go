package main

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

func newExplainCommand(a *app) *cobra.Command {
	var request release.Request
	format := formatText
	cmd := &cobra.Command{
		Use:   "explain [VERSION] [PR]",
		Short: "Show each decision about a release, and the rule behind it",
		Long: `Show what became of each change in a release, and which rule decided its text,
kind and area, or left it out. It starts with one line for each change.
PR is a number, or the start of a commit's id.`,
		Example: `  relnotes explain v1.27.1
  relnotes explain v1.27.1 5603`,
		Args: cobra.MaximumNArgs(2),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			change := ""
			if request.Version = optionalArg(args); len(args) == 2 {
				change = args[1]
			} else if !release.IsVersion(request.Version) {
				request.Version, change = "", request.Version
			}
			n, err := g.Notes(ctx, request)
			if err != nil {
				return err
			}
			explanations, err := n.Explain(change)
			if err != nil || format == formatText {
				return a.printResult(explainText(explanations), err)
			}
			return a.printJSON(struct {
				Schema  int                   `json:"schema"`
				Changes []release.Explanation `json:"changes"`
			}{1, explanations})
		}),
	}
	rangeFlags(cmd, &request)
	choiceFlag(cmd, &format, "format", "print in this `FORMAT`", formatText, formatJSON)
	return cmd
}

func explainText(explanations []release.Explanation) string {
	var blocks []string
	if len(explanations) > 1 {
		blocks = append(blocks, explainSummary(explanations))
	}
	for _, e := range explanations {
		if e.Commit == "" {
			blocks = append(blocks, e.Reasons[0].Rule+" "+e.Reasons[0].Value+"\n")
			continue
		}
		var block strings.Builder
		fmt.Fprintf(&block, "%s %s\n", e.Name, markdown.OneLine(e.Title))
		table := tabwriter.NewWriter(&block, 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "  found\t%s (%s)\n", e.Commit[:cite.ShortCommit], e.Found)
		for _, reason := range e.Reasons {
			fmt.Fprintf(table, "  %s\t%s (%s)\n", reason.Topic, markdown.OneLine(reason.Value),
				markdown.OneLine(reason.Rule))
		}
		_ = table.Flush() // a strings.Builder can't fail
		blocks = append(blocks, block.String())
	}
	return strings.Join(blocks, "\n")
}

// explainSummary has one line for each change: where it is listed, or why it is not.
func explainSummary(explanations []release.Explanation) string {
	var summary strings.Builder
	table := tabwriter.NewWriter(&summary, 0, 0, 2, ' ', 0)
	for _, e := range explanations {
		if e.Commit != "" {
			fmt.Fprintf(table, "%s\t%s\t%s\n", e.Name, markdown.OneLine(e.Outcome), markdown.OneLine(e.Title))
		}
	}
	_ = table.Flush() // a strings.Builder can't fail
	return summary.String()
}

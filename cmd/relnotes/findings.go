package main

import (
	"os"

	"github.com/relnotes/relnotes/internal/terminal"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// findingsFormatFlag adds the --format of lint, check and audit.
func findingsFormatFlag(cmd *cobra.Command, format *finding.Format) {
	choiceFlag(cmd, format, "format", "print findings in this `FORMAT`",
		finding.Text, finding.JSON, finding.GitHub, finding.SARIF)
}

// printFindings prints findings and their count, and fails the run if one is an error.
// Their files are named from the folder base.
func (a *app) printFindings(format finding.Format, base string, findings []finding.Finding) error {
	format, err := finding.ParseFormat(string(format), os.Getenv("GITHUB_ACTIONS") == "true")
	if err != nil {
		return err
	}
	if format == finding.Text && terminal.Of(a.stdout).Styled() {
		err = a.print(terminal.Findings(findings))
	} else {
		err = finding.Report(a.stdout, format, base, findings)
	}
	if err != nil {
		return err
	}
	a.notice(finding.Summary(findings))
	if finding.Count(findings, finding.Error) > 0 {
		return report.Refusal("")
	}
	return nil
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/action"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
)

func newActionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Run as the GitHub Action, with its inputs in the environment",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return action.Run(cmd.Context(), a.options, action.Printer{
				Text:     a.printText,
				Shipment: a.printShipment,
				Findings: func(base string, findings []finding.Finding) error {
					return a.printFindings("", base, findings)
				},
				Review: func(review notes.Review, links link.Links) error {
					return a.previewIn(review, links, "")
				},
			})
		},
	}
}

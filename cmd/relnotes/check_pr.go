package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/render"
)

func (a *app) checkPR(cmd *cobra.Command, pr string, format finding.Format, args []string) error {
	number, ok := link.ParseNumber(pr)
	switch {
	case !ok:
		return fmt.Errorf("--pr needs a pull request's number, not %q", pr)
	case len(args) > 0:
		return errors.New("a pull request has no version yet; leave out VERSION or --pr")
	}
	return a.withGenerator(func(ctx context.Context, g *release.Generator, _ []string) error {
		reviews, findings, err := gate.CheckPullRequest(ctx, g, number)
		if err != nil {
			return err
		}
		for _, review := range reviews {
			if err := a.previewIn(review, g.Remote.Links, format); err != nil {
				return err
			}
		}
		return a.printFindings(format, g.Git.Root, findings)
	})(cmd, nil)
}

// previewIn prints a pull request's entries: as the result, unless that is a document for programs.
func (a *app) previewIn(review notes.Review, links link.Links, format finding.Format) error {
	if review.Omitted != "" {
		why := review.Reasons[len(review.Reasons)-1].Rule
		a.options.Log.Noticef("%s will not be listed: %s", review.Change.Name(), why)
		return nil
	}
	for _, entry := range review.Entries {
		a.options.Log.Noticef("%s will be listed as %s:", review.Change.Name(), placeOf(entry))
		text := render.EntryIn(changelog.Release{RepositoryURL: links.URL, Forge: string(links.Kind)}, entry)
		if format == finding.JSON || format == finding.SARIF {
			a.notice(text)
		} else if err := a.printText(text + "\n"); err != nil {
			return err
		}
	}
	return nil
}

func placeOf(entry changelog.Entry) string {
	place := string(entry.Kind)
	if entry.Breaking {
		place += ", breaking"
	}
	if entry.Area != changelog.General {
		place += ", in " + entry.Area
	}
	return place
}

package audit

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/finder"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/sourcenames"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// check gathers the evidence that the rules ask for, and returns their findings.
func check(
	ctx context.Context, g *release.Generator, n *release.Notes, file string, written changelogfile.Written,
) ([]finding.Finding, error) {
	rules := NewAudit(file, written, n.Release, n.Scope.Areas, n.Decisions)
	var evidence Evidence
	var asking errgroup.Group
	asking.Go(func() (err error) {
		evidence.Missing, err = sourcenames.Missing(ctx, g.Git, n.Range.To.Commit, n.Scope.Component.Paths,
			rules.Names())
		return err
	})
	asking.Go(func() (err error) {
		evidence.Landed, evidence.Unmerged, err = locateNumbers(ctx, g, rules.UnknownNumbers())
		return err
	})
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	return rules.Findings(evidence), nil
}

// locateNumbers finds what became of numbers. One that is no pull request is in neither result.
func locateNumbers(
	ctx context.Context, g *release.Generator, numbers []int,
) (landed map[int][]history.Location, unmerged []int, err error) {
	if len(numbers) == 0 {
		return nil, nil, nil
	}
	releases, err := finder.New(ctx, g.Workspace, g.History, g.Components.All)
	if err != nil {
		return nil, nil, err
	}
	if g.History.SourceIsComplete {
		prs, err := g.History.Source.PullRequests(ctx, numbers)
		if err != nil {
			return nil, nil, err
		}
		var merged []int
		for _, number := range numbers {
			if pr, isPR := prs[number]; pr.Merged {
				releases.Learn(pr)
				merged = append(merged, number)
			} else if isPR {
				unmerged = append(unmerged, number)
			}
		}
		numbers = merged
	}
	landed = map[int][]history.Location{}
	for _, number := range numbers {
		if landed[number], err = releases.PullRequest(ctx, number); err != nil {
			return nil, nil, err
		}
	}
	return landed, unmerged, nil
}

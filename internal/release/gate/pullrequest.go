package gate

import (
	"context"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// CheckPullRequest checks that a pull request, merged or not, is ready to become an
// entry, and returns how it will be listed. It reads no history.
func CheckPullRequest(
	ctx context.Context, g *release.Generator, number int,
) (reviews []notes.Review, findings []finding.Finding, err error) {
	severities, err := workspace.Severities(g.Config)
	if err != nil {
		return nil, nil, err
	}
	reviews, err = g.Proposal(ctx, number)
	for _, review := range reviews {
		findings = append(findings, severities.Apply(Proposal(review, g.Config.Check.Titles))...)
	}
	if err != nil {
		return nil, nil, err
	}
	misfiled, err := g.MisfiledIn(ctx, reviews[0].Change)
	return reviews, append(findings, severities.Apply(misfiled)...), err
}

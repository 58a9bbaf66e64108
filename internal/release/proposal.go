package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// Proposal applies the rules for entries to a pull request that need not be merged.
// It needs no history, so it works in a shallow clone. A backport of several
// originals gives a review for each.
func (g *Generator) Proposal(ctx context.Context, number int) ([]notes.Review, error) {
	if g.options.PRFile == "" {
		if _, err := g.Remote.Client(); err != nil {
			return nil, fmt.Errorf("reading %s: %s; or give it with --prs FILE",
				g.Remote.Links.Cite(number), report.Message(err))
		}
	}
	changes, err := history.Proposed(ctx, g.History.Source, number)
	if errors.Is(err, history.ErrNoPullRequest) && g.options.PRFile != "" {
		return nil, fmt.Errorf("%s has no pull request %d; export it again, with --state all", g.options.PRFile, number)
	} else if err != nil {
		return nil, err
	}
	scope, err := g.proposalScope(ctx, changes)
	if err != nil {
		return nil, err
	}
	var reviews []notes.Review
	for _, change := range changes {
		review, err := notes.ReviewOf(change, scope)
		if err != nil {
			return nil, err
		}
		reviews = append(reviews, review)
	}
	return reviews, nil
}

// proposalScope belongs to no component, since the files that would tell which are not known.
func (g *Generator) proposalScope(ctx context.Context, changes []*history.Change) (scope notes.Scope, err error) {
	components, err := g.Components.Chosen()
	if err != nil {
		return scope, err
	}
	component := history.Main(components)
	if len(components) == 1 {
		component = components[0]
	} else if component == nil {
		component = &history.Component{}
	}
	atHead := history.Range{Target: history.Target{Component: component}, To: history.Point{Commit: "HEAD"}}
	if scope, err = g.Scope(atHead); err != nil {
		return scope, err
	}
	scope.Written, err = g.proposedNotes(ctx, changes)
	scope.Component.Paths, scope.Component.Exclude, scope.Others = nil, nil, nil
	return scope, err
}

package audit

import (
	"context"

	"github.com/relnotes/relnotes/internal/release/claims"
	"github.com/relnotes/relnotes/internal/release/finder"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// lookups is what the repository and the forge say about the notes.
type lookups struct {
	// problems are those of each of audit.claims.
	problems [][]claims.Problem
	// landed says where each unknown number that is a merged pull request landed.
	landed map[int][]history.Location
	// unmerged are the unknown numbers that are open or closed pull requests.
	unmerged []int
	// exists has the forge's word on those that are no pull request: whether they are issues.
	exists map[int]bool
}

// locate finds what became of numbers.
func (l *lookups) locate(ctx context.Context, w *workspace.Workspace, h *history.History, numbers []int) error {
	if len(numbers) == 0 {
		return nil
	}
	releases, err := finder.New(ctx, w, h, w.Components.All)
	if err != nil {
		return err
	}
	if h.SourceIsComplete {
		prs, err := h.Source.PullRequests(ctx, numbers)
		if err != nil {
			return err
		}
		var merged, others []int
		for _, number := range numbers {
			switch pr, isPR := prs[number]; {
			case pr.Merged:
				releases.Learn(pr)
				merged = append(merged, number)
			case isPR:
				l.unmerged = append(l.unmerged, number)
			default:
				others = append(others, number)
			}
		}
		if err := l.findIssues(ctx, w, others); err != nil {
			return err
		}
		numbers = merged
	}
	l.landed = map[int][]history.Location{}
	for _, number := range numbers {
		if l.landed[number], err = releases.PullRequest(ctx, number); err != nil {
			return err
		}
	}
	return nil
}

// findIssues takes a request for each number, so it asks about the highest few.
func (l *lookups) findIssues(ctx context.Context, w *workspace.Workspace, ascending []int) error {
	const most = 20
	client, err := w.Remote.Client()
	if err != nil {
		return err
	}
	l.exists = map[int]bool{}
	for _, number := range ascending[max(len(ascending)-most, 0):] {
		// A token that may not read issues leaves the number to git.
		if issue, err := client.Issue(ctx, number); err == nil {
			l.exists[number] = issue.Number != 0
		}
	}
	return ctx.Err()
}

package publish

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// recipients lists the issues that the changes closed and, if wanted, their pull requests.
func (a announcement) recipients(
	ctx context.Context, client forge.Client, changes []*history.Change,
) ([]forge.Issue, error) {
	prs, err := client.PullRequests(ctx, history.Numbers(changes...))
	if err != nil {
		return nil, err
	}
	byName := map[string]forge.Issue{}
	add := func(issue forge.Issue) { byName[forge.CiteIssue(a.links, issue)] = issue }
	for _, pr := range prs {
		if !pr.Merged {
			continue
		}
		for _, issue := range pr.Closes {
			add(issue)
		}
		if a.options.PullRequests {
			add(forge.Issue{Number: pr.Number, Title: pr.Title, Closed: true, PullRequest: true})
		}
	}
	for _, issue := range forge.IssuesClosedBy(a.links, commitMessages(changes)) {
		if _, linked := byName[forge.CiteIssue(a.links, issue)]; linked {
			continue
		}
		if issue.Repository == "" {
			if issue, err = client.Issue(ctx, issue.Number); err != nil {
				return nil, err
			}
		}
		if issue.Number != 0 {
			add(issue)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(x, y forge.Issue) int {
		return cmp.Or(cmp.Compare(x.Repository, y.Repository), cmp.Compare(x.Number, y.Number),
			cmp.Compare(forge.CiteIssue(a.links, x), forge.CiteIssue(a.links, y)))
	}), nil
}

// commitMessages joins those of the changes. A keyword in one closes an issue without linking it.
func commitMessages(changes []*history.Change) string {
	var text strings.Builder
	for _, change := range changes {
		for _, commit := range append(slices.Clip(change.Commits), change.Landing) {
			for line := range strings.Lines(commit.Subject + "\n" + commit.Body + "\n") {
				if !strings.Contains(line, `Revert "`) { // it quotes the fix that it takes back
					text.WriteString(line)
				}
			}
		}
	}
	return text.String()
}

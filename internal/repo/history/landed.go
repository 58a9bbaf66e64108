package history

import (
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// PullRequestsIn returns the pull requests that the commits' messages say they land. It reads nothing else.
func PullRequestsIn(commits []*git.Commit, links link.Links) (prs []forge.PullRequest) {
	seen := map[int]bool{0: true}
	for _, commit := range commits {
		if pr := pullRequestOf(commit, links); !seen[pr.Number] {
			prs, seen[pr.Number] = append(prs, pr), true
		}
	}
	return prs
}

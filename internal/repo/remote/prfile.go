package remote

import (
	"bytes"
	"context"
	"fmt"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/github"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// prFile is the pull requests of --prs, by number.
type prFile map[int]forge.PullRequest

// ReadPullRequests reads pull requests from a file, as `gh pr list --json` prints them.
func ReadPullRequests(path string) (forge.PullRequestSource, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, report.Hint(err, "check --prs")
	}
	prs, err := ghsource.ReadPullRequests(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file := prFile{}
	for _, pr := range prs {
		file[pr.Number] = github.PullRequestOf(pr)
	}
	return file, nil
}

func (f prFile) PullRequests(_ context.Context, numbers []int) (map[int]forge.PullRequest, error) {
	found := map[int]forge.PullRequest{}
	for _, number := range numbers {
		if pr, ok := f[number]; ok {
			found[number] = pr
		}
	}
	return found, nil
}

// PullRequestsOfCommits knows only merge commits, and those only if the file was exported with them.
func (f prFile) PullRequestsOfCommits(_ context.Context, ids []string) (map[string]int, error) {
	byCommit, found := map[string]int{}, map[string]int{}
	for _, pr := range f {
		byCommit[pr.MergeCommit] = max(byCommit[pr.MergeCommit], pr.Number)
	}
	for _, id := range ids {
		if number := byCommit[id]; number != 0 {
			found[id] = number
		}
	}
	return found, nil
}

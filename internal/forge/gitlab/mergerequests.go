package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	sdk "gitlab.com/gitlab-org/api/client-go"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
	"github.com/relnotes/relnotes/internal/text/link"
)

// batchSize merge requests fit one page, and their numbers one URL.
const batchSize = 100

var (
	// botName matches the users that GitLab makes for access tokens and service accounts.
	botName       = lazyre.New(`^(?:(?:project|group)_\d+_bot|service_account_)`)
	mentionsIssue = lazyre.New(`(?:#|` + link.IssuePath + `)\d`)
)

type mergeRequest = sdk.BasicMergeRequest

func pullRequestOf(mr *mergeRequest) forge.PullRequest {
	pr := forge.PullRequest{
		Number: int(mr.IID), Title: mr.Title, Body: mr.Description, Merged: mr.State == "merged",
		BaseRef: mr.TargetBranch, HeadRef: mr.SourceBranch, URL: mr.WebURL, Labels: append([]string(nil), mr.Labels...),
	}
	if mr.Author != nil && mr.Author.Username != "ghost" {
		pr.Author, pr.Bot = mr.Author.Username, botName().MatchString(mr.Author.Username)
	}
	if pr.Merged { // a fast-forward makes no merge commit
		pr.MergeCommit = cmp.Or(mr.MergeCommitSHA, mr.SquashCommitSHA, mr.SHA)
	}
	return pr
}

func (c *client) mergeRequests(
	ctx context.Context, filter sdk.ListProjectMergeRequestsOptions,
) ([]*mergeRequest, error) {
	return list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*mergeRequest, *sdk.Response, error) {
		filter.ListOptions = page
		return c.sdk.MergeRequests.ListProjectMergeRequests(project, &filter, o)
	})
}

// PullRequests takes a request for each hundred, and one more for each that mentions an issue.
func (c *client) PullRequests(ctx context.Context, numbers []int) (map[int]forge.PullRequest, error) {
	iids := sliceutil.Map(sliceutil.SortedSet(numbers), func(n int) int64 { return int64(n) })
	listed := map[int]forge.PullRequest{}
	for batch := range slices.Chunk(iids, batchSize) {
		mrs, err := c.mergeRequests(ctx, sdk.ListProjectMergeRequestsOptions{IIDs: &batch})
		if err != nil {
			return nil, c.session.Explain(err, "reading merge requests", toRead)
		}
		for _, mr := range mrs {
			listed[int(mr.IID)] = pullRequestOf(mr)
		}
	}
	found := slices.Collect(maps.Keys(listed))
	return api.Each(ctx, found, func(ctx context.Context, n int) (_ *forge.PullRequest, err error) {
		pr := listed[n]
		if mentionsIssue().MatchString(pr.Title + "\n" + pr.Body) {
			pr.Closes, err = c.issuesClosedBy(ctx, n)
		}
		return &pr, c.session.Explain(err, fmt.Sprint("reading the issues of !", n), toRead)
	})
}

func (c *client) issuesClosedBy(ctx context.Context, number int) ([]forge.Issue, error) {
	issues, err := list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*sdk.Issue, *sdk.Response, error) {
		options := &sdk.GetIssuesClosedOnMergeOptions{ListOptions: page}
		return c.sdk.MergeRequests.GetIssuesClosedOnMerge(project, int64(number), options, o)
	})
	inExternalTracker := func(issue *sdk.Issue) bool { return issue.IID == 0 }
	return sliceutil.Map(slices.DeleteFunc(issues, inExternalTracker), c.issueOf), err
}

// mergedHere drops the open merge requests and those into other projects.
func (c *client) mergedHere(mrs []*mergeRequest) []forge.PullRequest {
	mrs = slices.DeleteFunc(mrs, func(mr *mergeRequest) bool { return mr.State != "merged" || mr.ProjectID != c.id })
	slices.SortFunc(mrs, func(a, b *mergeRequest) int { return cmp.Compare(a.IID, b.IID) })
	return sliceutil.Map(mrs, pullRequestOf)
}

// PullRequestsOfCommits takes a request for each commit.
func (c *client) PullRequestsOfCommits(ctx context.Context, ids []string) (map[string]int, error) {
	found, err := api.Each(ctx, ids, func(ctx context.Context, id string) (*int, error) {
		mrs, err := list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*mergeRequest, *sdk.Response, error) {
			return c.sdk.Commits.ListMergeRequestsByCommit(project, id, o,
				sdk.WithOffsetPaginationParameters(page.Page))
		})
		if err != nil || len(mrs) == 0 {
			return nil, api.IgnoreNotFound(err) // a commit that is not pushed
		}
		// GitLab lists every merge request that has the commit. One that takes the default branch
		// elsewhere, such as to production, has all of its commits and brought in none.
		merged := c.mergedHere(slices.DeleteFunc(mrs, func(mr *mergeRequest) bool {
			return mr.SourceProjectID == c.id && mr.SourceBranch == c.defaultBranch &&
				id != mr.MergeCommitSHA && id != mr.SquashCommitSHA
		}))
		if len(merged) == 0 {
			return nil, nil
		}
		// The one that made the commit comes before later ones that carry it to other branches.
		maker := slices.IndexFunc(merged, func(pr forge.PullRequest) bool { return pr.MergeCommit == id })
		return &merged[max(maker, 0)].Number, nil
	})
	return found, c.session.Explain(err, "finding the merge requests of commits", toRead)
}

func (c *client) PullRequestsClosing(ctx context.Context, issue int) ([]int, error) {
	mrs, err := list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*mergeRequest, *sdk.Response, error) {
		options := &sdk.ListMergeRequestsClosingIssueOptions{ListOptions: page}
		return c.sdk.Issues.ListMergeRequestsClosingIssue(project, int64(issue), options, o)
	})
	numbers := sliceutil.Map(c.mergedHere(mrs), func(pr forge.PullRequest) int { return pr.Number })
	return numbers, c.session.Explain(api.IgnoreNotFound(err), fmt.Sprint("reading issue #", issue), toRead)
}

func (c *client) FindPullRequest(ctx context.Context, head, base string, state forge.State) (forge.PullRequest, error) {
	filter := sdk.ListProjectMergeRequestsOptions{SourceBranch: &head, TargetBranch: &base, State: new("opened")}
	if state == forge.Merged {
		filter.State = new("merged")
	}
	newestFirst, err := c.mergeRequests(ctx, filter)
	for _, mr := range newestFirst {
		if mr.SourceProjectID == mr.TargetProjectID {
			return pullRequestOf(mr), nil
		}
	}
	return forge.PullRequest{}, c.session.Explain(err, "looking for the merge request of "+head, toRead)
}

func (c *client) SavePullRequest(ctx context.Context, pr forge.PullRequest) (forge.PullRequest, error) {
	pr.Body = withoutQuickActions(pr.Body)
	lookup := api.OpenedPullRequest(ctx, c, pr)
	saved, err := create(ctx, c, lookup, func(project int64, o option) (_ *forge.PullRequest, _ *sdk.Response, err error) {
		var mr *sdk.MergeRequest
		if pr.Number != 0 {
			mr, _, err = c.sdk.MergeRequests.UpdateMergeRequest(project, int64(pr.Number),
				&sdk.UpdateMergeRequestOptions{Title: &pr.Title, Description: &pr.Body}, o)
		} else {
			mr, _, err = c.sdk.MergeRequests.CreateMergeRequest(project, &sdk.CreateMergeRequestOptions{
				Title: &pr.Title, Description: &pr.Body, SourceBranch: &pr.HeadRef, TargetBranch: &pr.BaseRef,
			}, o)
		}
		if err := api.Confirm(mr != nil && mr.IID != 0, err); err != nil {
			return nil, nil, err
		}
		return new(pullRequestOf(&mr.BasicMergeRequest)), nil, nil
	})
	return api.Value(saved), c.session.Explain(err, "saving the merge request of "+pr.HeadRef, toWrite)
}

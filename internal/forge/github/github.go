// Package github is ghsource in the neutral types of package forge. They are apart
// because ghsource is public, and its types must stay readable in its own docs.
package github

import (
	"context"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
)

type client struct {
	*ghsource.Client
	// saved holds the answers to this run's writes by tag, since GitHub's reads may lag behind them.
	saved map[string]forge.Release
}

// New adapts a client.
func New(source *ghsource.Client) forge.Client { return client{source, map[string]forge.Release{}} }

// PullRequestOf converts a pull request.
func PullRequestOf(pr ghsource.PullRequest) forge.PullRequest {
	return forge.PullRequest{
		Number: pr.Number, Title: pr.Title, Body: pr.Body, Labels: pr.Labels, Author: pr.Author, Bot: pr.Bot,
		Merged: pr.Merged, BaseRef: pr.BaseRef, HeadRef: pr.HeadRef, MergeCommit: pr.MergeCommit,
		Closes: sliceutil.Map(pr.Closes, issueOf), URL: pr.URL,
	}
}

func issueOf(i ghsource.Issue) forge.Issue {
	return forge.Issue{Repository: i.Repository, Number: i.Number, Title: i.Title, Closed: i.Closed, Locked: i.Locked}
}

func oneRelease(release ghsource.Release, err error) (forge.Release, error) {
	return forge.Release(release), err
}

func manyReleases(releases []ghsource.Release, err error) ([]forge.Release, error) {
	return sliceutil.Map(releases, func(release ghsource.Release) forge.Release { return forge.Release(release) }), err
}

func (c client) PullRequests(ctx context.Context, numbers []int) (map[int]forge.PullRequest, error) {
	prs, err := c.Client.PullRequests(ctx, numbers)
	converted := make(map[int]forge.PullRequest, len(prs))
	for number, pr := range prs {
		converted[number] = PullRequestOf(pr)
	}
	return converted, err
}

func (c client) FindPullRequest(ctx context.Context, head, base string, state forge.State) (forge.PullRequest, error) {
	found, err := c.Client.FindPullRequest(ctx, head, base, state == forge.Merged)
	return PullRequestOf(found), err
}

func (c client) SavePullRequest(ctx context.Context, pr forge.PullRequest) (forge.PullRequest, error) {
	saved, err := c.Client.SavePullRequest(ctx, ghsource.PullRequest{
		Number: pr.Number, Title: pr.Title, Body: pr.Body, HeadRef: pr.HeadRef, BaseRef: pr.BaseRef,
	})
	return PullRequestOf(saved), err
}

func (c client) Releases(ctx context.Context) ([]forge.Release, error) {
	return manyReleases(c.Client.Releases(ctx))
}

func (c client) RecentReleases(ctx context.Context, tags []string) ([]forge.Release, error) {
	return manyReleases(c.Client.RecentReleases(ctx, tags))
}

func (c client) PublishedRelease(ctx context.Context, tag string) (forge.Release, error) {
	if saved, ok := c.saved[tag]; ok && !saved.Draft {
		return saved, nil
	}
	return oneRelease(c.Client.PublishedRelease(ctx, tag))
}

func (c client) RereadRelease(ctx context.Context, listed forge.Release) (forge.Release, error) {
	return oneRelease(c.Client.RereadRelease(ctx, ghsource.Release(listed)))
}

func (c client) SaveRelease(ctx context.Context, release forge.Release, latest bool) (forge.Release, error) {
	return c.remember(c.Client.SaveRelease(ctx, ghsource.Release(release), latest))
}

func (c client) UpdateRelease(ctx context.Context, release forge.Release) (forge.Release, error) {
	return c.remember(c.Client.UpdateRelease(ctx, ghsource.Release(release)))
}

func (c client) DeleteDraft(ctx context.Context, draft forge.Release) error {
	return c.DeleteRelease(ctx, ghsource.Release(draft))
}

func (c client) remember(saved ghsource.Release, err error) (forge.Release, error) {
	if err == nil {
		c.saved[saved.Tag] = forge.Release(saved)
	}
	return forge.Release(saved), err
}

func (c client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, err := c.Client.Issue(ctx, number)
	return issueOf(issue), err
}

func (c client) ClosedIssues(ctx context.Context) ([]forge.ClosedIssue, error) {
	issues, err := c.Client.ClosedIssues(ctx)
	return sliceutil.Map(issues, func(issue ghsource.ClosedIssue) forge.ClosedIssue {
		return forge.ClosedIssue{
			Issue: issueOf(issue.Issue), Labels: issue.Labels, ClosedAt: issue.ClosedAt, UpdatedAt: issue.UpdatedAt,
			LastComment: func(context.Context) (forge.Comment, error) {
				return forge.Comment{Body: issue.LastComment, Time: issue.LastCommentAt}, nil
			},
		}
	}), err
}

func (c client) Comments(ctx context.Context, issue forge.Issue) ([]string, error) {
	return c.Client.Comments(ctx, issue.Number)
}

func (c client) Comment(ctx context.Context, issue forge.Issue, body string) error {
	return c.Client.Comment(ctx, issue.Number, body)
}

func (c client) AddLabel(ctx context.Context, issue forge.Issue, label string) error {
	return c.Client.AddLabel(ctx, issue.Number, label)
}

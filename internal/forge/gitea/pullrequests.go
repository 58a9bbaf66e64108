package gitea

import (
	"context"
	"fmt"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// The ids of users who have no account.
const (
	deletedUser = -1
	actionsUser = -2
)

func labelNames(labels []*sdk.Label) []string {
	return sliceutil.Map(labels, func(label *sdk.Label) string { return label.Name })
}

func pullRequestOf(pr *sdk.PullRequest) forge.PullRequest {
	converted := forge.PullRequest{
		Number: int(pr.Index), Title: pr.Title, Body: pr.Body, Labels: labelNames(pr.Labels), URL: pr.HTMLURL,
		Merged: pr.HasMerged, MergeCommit: api.Value(pr.MergedCommitID),
		// Unlike Ref, Name stays when the branch is deleted.
		BaseRef: api.Value(pr.Base).Name, HeadRef: api.Value(pr.Head).Name,
	}
	if author := api.Value(pr.Poster); author.ID != deletedUser {
		converted.Author, converted.Bot = author.UserName, author.ID == actionsUser
	}
	return converted
}

// PullRequests takes a request for each, and one for each issue that it closes.
func (c *client) PullRequests(ctx context.Context, numbers []int) (map[int]forge.PullRequest, error) {
	return api.Each(ctx, numbers, func(ctx context.Context, number int) (*forge.PullRequest, error) {
		found, err := c.pullRequest(ctx, number)
		if found == nil {
			return nil, c.session.Explain(err, fmt.Sprint("reading pull request #", number), readRepository)
		}
		pr := pullRequestOf(found)
		// The API does not tell which issues it closes, but only keywords can link them.
		for _, issue := range forge.IssuesClosedBy(c.links, pr.Title+"\n"+pr.Body) {
			if issue.Repository == "" {
				if issue, err = c.Issue(ctx, issue.Number); err != nil {
					return nil, err
				}
			}
			if issue.Number != 0 {
				pr.Closes = append(pr.Closes, issue)
			}
		}
		return &pr, nil
	})
}

func (c *client) pullRequest(ctx context.Context, number int) (*sdk.PullRequest, error) {
	if known, ok := c.pulls.LoadAndDelete(number); ok {
		return known.(*sdk.PullRequest), nil
	}
	return find(ctx, c, func(r repo) (*sdk.PullRequest, *sdk.Response, error) {
		return r.GetPullRequest(r.owner, r.name, int64(number))
	})
}

// PullRequestsOfCommits takes a request for each commit, and up to two for each pull request.
func (c *client) PullRequestsOfCommits(ctx context.Context, ids []string) (map[string]int, error) {
	const doing = "finding the pull requests of commits"
	found, err := api.Each(ctx, ids, func(ctx context.Context, id string) (*int, error) {
		pr, err := find(ctx, c, func(r repo) (*sdk.PullRequest, *sdk.Response, error) {
			return r.GetCommitPullRequest(r.owner, r.name, id)
		})
		if pr == nil || !pr.HasMerged {
			return nil, err
		}
		c.pulls.Store(int(pr.Index), pr)
		return new(int(pr.Index)), nil
	})
	if err != nil || !slices.ContainsFunc(ids, func(id string) bool { return found[id] == 0 }) {
		return found, c.session.Explain(err, doing, readRepository)
	}
	// Gitea knows only the last commit of a rebase.
	tips := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return found[id] == 0 })
	rebased, err := api.Each(ctx, tips, func(ctx context.Context, tip string) (*[]string, error) {
		commits, err := c.rebasedCommits(ctx, found[tip], tip)
		return &commits, err
	})
	for _, tip := range tips {
		for _, id := range rebased[tip] {
			if found[id] == 0 && slices.Contains(ids, id) {
				found[id] = found[tip]
			}
		}
	}
	return found, c.session.Explain(err, doing, readRepository)
}

// rebasedCommits returns the copies of a pull request's commits that lead up to tip.
// A copy has another id, but the same author, date and message.
func (c *client) rebasedCommits(ctx context.Context, number int, tip string) (ids []string, err error) {
	own, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.Commit, *sdk.Response, error) {
		return r.ListPullRequestCommits(r.owner, r.name, int64(number),
			sdk.ListPullRequestCommitsOptions{ListOptions: page})
	}, nil)
	if err != nil || len(own) < 2 {
		return nil, api.IgnoreNotFound(err)
	}
	isCopy := func(landed *sdk.Commit) bool {
		return slices.ContainsFunc(own, func(original *sdk.Commit) bool {
			a, b := api.Value(landed.RepoCommit), api.Value(original.RepoCommit)
			return a.Message == b.Message && api.Value(a.Author) == api.Value(b.Author)
		})
	}
	landed, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.Commit, *sdk.Response, error) {
		return r.ListRepoCommits(r.owner, r.name, sdk.ListCommitOptions{ListOptions: page, SHA: tip})
	}, func(page []*sdk.Commit) bool { return len(page) == 0 || !isCopy(page[len(page)-1]) })
	for _, commit := range landed[:min(len(own), len(landed))] {
		if isCopy(commit) {
			ids = append(ids, api.Value(commit.CommitMeta).SHA)
		}
	}
	return ids, err
}

// FindPullRequest reads the list, newest first, since Gitea's search by branch also gives closed ones.
func (c *client) FindPullRequest(ctx context.Context, head, base string, state forge.State) (forge.PullRequest, error) {
	listed := sdk.StateOpen
	if state == forge.Merged {
		listed = sdk.StateClosed
	}
	matches := func(pr *sdk.PullRequest) bool {
		from, into := api.Value(pr.Head), api.Value(pr.Base)
		return from.RepoID == into.RepoID && from.Name == head && into.Name == base &&
			pr.HasMerged == (state == forge.Merged)
	}
	prs, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		return r.ListRepoPullRequests(r.owner, r.name, sdk.ListPullRequestsOptions{ListOptions: page, State: listed})
	}, func(page []*sdk.PullRequest) bool { return slices.ContainsFunc(page, matches) })
	if at := slices.IndexFunc(prs, matches); at >= 0 {
		return pullRequestOf(prs[at]), nil
	}
	return forge.PullRequest{}, c.session.Explain(err, "looking for the pull request of "+head, readRepository)
}

func (c *client) SavePullRequest(ctx context.Context, pr forge.PullRequest) (forge.PullRequest, error) {
	saved, err := create(ctx, c, api.OpenedPullRequest(ctx, c, pr),
		func(r repo) (_ *forge.PullRequest, response *sdk.Response, err error) {
			var answer *sdk.PullRequest
			if pr.Number != 0 {
				answer, response, err = r.EditPullRequest(r.owner, r.name, int64(pr.Number),
					sdk.EditPullRequestOption{Title: pr.Title, Body: &pr.Body})
			} else {
				answer, response, err = r.CreatePullRequest(r.owner, r.name,
					sdk.CreatePullRequestOption{Title: pr.Title, Body: pr.Body, Head: pr.HeadRef, Base: pr.BaseRef})
			}
			if err := api.Confirm(api.Value(answer).Index != 0, err); err != nil {
				return nil, response, err
			}
			return new(pullRequestOf(answer)), response, nil
		})
	return api.Value(saved), c.session.Explain(err, "saving the pull request of "+pr.HeadRef, writeRepository)
}

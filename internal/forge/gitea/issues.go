package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// labelColor is for a new label, which Gitea does not take without one.
const labelColor = "#ededed"

func issueOf(issue *sdk.Issue) forge.Issue {
	return forge.Issue{
		Number: int(issue.Index), Title: issue.Title, Closed: issue.State == sdk.StateClosed, Locked: issue.IsLocked,
	}
}

// issue also finds a pull request's conversation.
func (c *client) issue(ctx context.Context, number int64) (*sdk.Issue, error) {
	return find(ctx, c, func(r repo) (*sdk.Issue, *sdk.Response, error) { return r.GetIssue(r.owner, r.name, number) })
}

func (c *client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, err := c.issue(ctx, int64(number))
	if issue == nil || issue.PullRequest != nil {
		return forge.Issue{}, c.session.Explain(err, fmt.Sprint("reading issue #", number), readIssues)
	}
	return issueOf(issue), nil
}

func (c *client) ClosedIssues(ctx context.Context) ([]forge.ClosedIssue, error) {
	issues, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.Issue, *sdk.Response, error) {
		options := sdk.ListIssueOption{ListOptions: page, State: sdk.StateClosed, Type: sdk.IssueTypeIssue}
		return r.ListRepoIssues(r.owner, r.name, options)
	}, nil)
	slices.SortFunc(issues, func(a, b *sdk.Issue) int { return int(a.Index - b.Index) })
	return sliceutil.Map(issues, func(issue *sdk.Issue) forge.ClosedIssue {
		return forge.ClosedIssue{
			Issue: issueOf(issue), Labels: labelNames(issue.Labels),
			ClosedAt: api.Value(issue.Closed), UpdatedAt: issue.Updated,
			LastComment: func(ctx context.Context) (forge.Comment, error) {
				return api.Last(c.comments(ctx, issue.Index))
			},
		}
	}), c.session.Explain(err, "listing closed issues", readIssues)
}

func (c *client) comments(ctx context.Context, number int64) ([]forge.Comment, error) {
	comments, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return r.ListIssueComments(r.owner, r.name, number, sdk.ListIssueCommentOptions{ListOptions: page})
	}, nil)
	if err != nil { // for a missing issue Gitea answers 500
		if issue, lookErr := c.issue(ctx, number); issue == nil && lookErr == nil {
			err = forge.ErrDeleted
		}
	}
	return sliceutil.Map(comments, func(comment *sdk.Comment) forge.Comment {
		return forge.Comment{Body: comment.Body, Time: comment.Created}
	}), c.session.Explain(err, fmt.Sprint("reading the comments of #", number), readIssues)
}

func (c *client) Comments(ctx context.Context, on forge.Issue) ([]string, error) {
	comments, err := c.comments(ctx, int64(on.Number))
	return sliceutil.Map(comments, func(comment forge.Comment) string { return comment.Body }), err
}

func (c *client) Comment(ctx context.Context, on forge.Issue, body string) error {
	r, err := c.open(ctx)
	if err == nil {
		comments := func() ([]string, error) { return c.Comments(ctx, on) }
		err = api.CreateComment(ctx, c.session, body, comments, func() error {
			stored, _, err := r.CreateIssueComment(r.owner, r.name, int64(on.Number),
				sdk.CreateIssueCommentOption{Body: body})
			return api.Confirm(api.Value(stored).ID != 0, err)
		})
	}
	return c.session.Explain(err, fmt.Sprint("commenting on #", on.Number), writeIssues)
}

func (c *client) AddLabel(ctx context.Context, on forge.Issue, name string) error {
	lookup := func() (*sdk.Label, error) {
		labels, err := list(ctx, c, func(r repo, page sdk.ListOptions) ([]*sdk.Label, *sdk.Response, error) {
			return r.ListRepoLabels(r.owner, r.name, sdk.ListLabelsOptions{ListOptions: page})
		}, nil)
		if at := slices.IndexFunc(labels, func(l *sdk.Label) bool { return strings.EqualFold(l.Name, name) }); at >= 0 {
			return labels[at], nil
		}
		return nil, err
	}
	label, err := lookup()
	if label == nil && err == nil {
		label, err = create(ctx, c, lookup, func(r repo) (*sdk.Label, *sdk.Response, error) {
			made, response, err := r.CreateLabel(r.owner, r.name, sdk.CreateLabelOption{Name: name, Color: labelColor})
			return made, response, api.Confirm(api.Value(made).ID != 0, err)
		})
	}
	if err == nil {
		_, err = call(ctx, c, func(r repo) ([]*sdk.Label, *sdk.Response, error) {
			option := sdk.IssueLabelsOption{Labels: []int64{label.ID}}
			labels, response, err := r.AddIssueLabels(r.owner, r.name, int64(on.Number), option)
			return labels, response, api.Confirm(len(labels) > 0, err)
		})
	}
	return c.session.Explain(err, fmt.Sprint("labelling #", on.Number), writeIssues)
}

func (c *client) Lock(ctx context.Context, issue int) error {
	_, err := call(ctx, c, func(r repo) (struct{}, *sdk.Response, error) {
		response, err := r.LockIssue(r.owner, r.name, int64(issue), sdk.LockIssueOption{LockReason: "Resolved"})
		return struct{}{}, response, api.Confirm(err == nil && response.StatusCode == http.StatusNoContent, err)
	})
	if status := api.Status(err); status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
		err = fmt.Errorf("this version of %s can't lock issues through its API", c.session.Forge)
	}
	return c.session.Explain(err, fmt.Sprint("locking #", issue), writeIssues+" and an administrator's rights")
}

package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-github/v53/github"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// Reasons for which one issue can't be written to, while others can.
var (
	ErrLocked      = forge.ErrLocked
	ErrDeleted     = forge.ErrDeleted
	ErrTransferred = forge.ErrTransferred
)

const issuePermission = "`issues: write` (for a pull request, `pull-requests: write`)"

// Issue reads an issue. For a number that is no issue, or no longer one here, it returns the zero Issue.
func (c *Client) Issue(ctx context.Context, number int) (Issue, error) {
	issue, err := c.getIssue(ctx, number)
	absent := api.Status(err) == http.StatusNotFound || whyGone(err) != nil
	if absent || (err == nil && issue.IsPullRequest()) {
		return Issue{}, nil
	}
	return Issue{
		Number: issue.GetNumber(), Title: issue.GetTitle(), Closed: issue.GetState() == "closed", Locked: issue.GetLocked(),
	}, c.session.Explain(err, fmt.Sprint("reading issue #", number), "`issues: read`")
}

func (c *Client) getIssue(ctx context.Context, number int) (*github.Issue, error) {
	return call(ctx, c, func(owner, name string) (*github.Issue, *github.Response, error) {
		return c.sdk.Issues.Get(ctx, owner, name, number)
	})
}

// Comments returns the text of every comment on an issue or pull request, oldest
// first. Here and in the methods that write to one, the error may wrap
// [ErrDeleted] or [ErrTransferred].
func (c *Client) Comments(ctx context.Context, number int) ([]string, error) {
	send := func(owner, name string, page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.sdk.Issues.ListComments(ctx, owner, name, number, &github.IssueListCommentsOptions{ListOptions: page})
	}
	comments, err := list(ctx, c, send, nil)
	if api.Status(err) == http.StatusNotFound {
		err = ErrDeleted // or moved to where the token can't see
	}
	return sliceutil.Map(comments, (*github.IssueComment).GetBody), c.issueError("reading the comments of", number, err)
}

// Comment adds a comment. A retry does not add it twice. The error may wrap [ErrLocked].
func (c *Client) Comment(ctx context.Context, number int, body string) error {
	repo, err := c.current(ctx)
	if err != nil {
		return c.issueError("commenting on", number, err)
	}
	comments := func() ([]string, error) { return c.Comments(ctx, number) }
	err = api.CreateComment(ctx, c.session, body, comments, func() error {
		stored, _, err := c.sdk.Issues.CreateComment(ctx, repo.Owner, repo.Name, number,
			&github.IssueComment{Body: &body})
		return api.Confirm(stored.GetID() != 0 || stored.GetBody() != "", err)
	})
	if api.Status(err) == http.StatusForbidden { // a locked conversation, or a missing permission
		if issue, lookErr := c.getIssue(ctx, number); lookErr != nil {
			err = lookErr
		} else if issue.GetLocked() {
			err = ErrLocked
		}
	}
	return c.issueError("commenting on", number, err)
}

// AddLabel adds a label, which GitHub creates if it is new.
func (c *Client) AddLabel(ctx context.Context, number int, label string) error {
	_, err := call(ctx, c, func(owner, name string) ([]*github.Label, *github.Response, error) {
		labels, response, err := c.sdk.Issues.AddLabelsToIssue(ctx, owner, name, number, []string{label})
		return labels, response, api.Confirm(len(labels) > 0, err)
	})
	return c.issueError("labelling", number, err)
}

// Lock locks a conversation as resolved.
func (c *Client) Lock(ctx context.Context, number int) error {
	_, err := call(ctx, c, func(owner, name string) (struct{}, *github.Response, error) {
		response, err := c.sdk.Issues.Lock(ctx, owner, name, number, &github.LockIssueOptions{LockReason: "resolved"})
		return struct{}{}, response, api.Confirm(err == nil && response.StatusCode == http.StatusNoContent, err)
	})
	return c.issueError("locking", number, err)
}

// whyGone returns ErrDeleted or ErrTransferred if err says so, and otherwise nil.
func whyGone(err error) error {
	switch api.Status(err) {
	case http.StatusGone:
		return ErrDeleted
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return ErrTransferred
	}
	return nil
}

func (c *Client) issueError(doing string, number int, err error) error {
	return c.session.Explain(cmp.Or(whyGone(err), err), fmt.Sprintf("%s #%d", doing, number), issuePermission)
}

// ClosedIssue is a closed issue with its latest activity.
type ClosedIssue struct {
	Issue
	Labels              []string
	ClosedAt, UpdatedAt time.Time
	// LastComment is empty, and LastCommentAt zero, for an issue without comments.
	LastComment   string
	LastCommentAt time.Time
}

type closedIssueNode struct {
	issueNode
	ClosedAt, UpdatedAt time.Time
	Labels              connection[labelNode]
	Comments            connection[struct {
		Body      string
		CreatedAt time.Time
	}]
}

func closedIssuesField(size int, after string) string {
	return fmt.Sprintf("issues(states: [CLOSED], first: %d%s) { %s nodes { %s closedAt updatedAt %s "+
		"comments(last: 1) { nodes { body createdAt } } } }", size, after, pageInfo, issueFields, labelsField(""))
}

// ClosedIssues lists all closed issues, oldest first, a hundred to a request.
// Search would be cheaper, but it lags and stops at a thousand.
func (c *Client) ClosedIssues(ctx context.Context) ([]ClosedIssue, error) {
	var issues []ClosedIssue
	for after, size := "", batchSize; ; {
		var page connection[closedIssueNode]
		err := c.session.Retry(ctx, func() error {
			pages, err := queryBatch[connection[closedIssueNode]](ctx, c, []string{closedIssuesField(size, after)})
			if err == nil {
				page = api.Value(pages[0])
			} else if c.session.TimedOut(err) {
				size = (size + 1) / 2
			}
			return err
		})
		if errors.Is(err, errTooLarge) && size > 1 {
			size /= 2
			continue
		}
		if err != nil {
			return nil, c.session.Explain(err, "listing closed issues", readPermission)
		}
		for _, node := range page.visible() {
			issue := ClosedIssue{
				Issue: node.seenFrom(node.Repository), Labels: labelNames(node.Labels.visible()),
				ClosedAt: node.ClosedAt, UpdatedAt: node.UpdatedAt,
			}
			for _, comment := range node.Comments.visible() {
				issue.LastComment, issue.LastCommentAt = comment.Body, comment.CreatedAt
			}
			issues = append(issues, issue)
		}
		if !page.PageInfo.HasNextPage {
			return issues, nil
		}
		after = page.next()
	}
}

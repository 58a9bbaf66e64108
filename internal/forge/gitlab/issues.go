package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "gitlab.com/gitlab-org/api/client-go"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
	"github.com/relnotes/relnotes/internal/text/link"
)

func (c *client) issueOf(issue *sdk.Issue) forge.Issue {
	converted := forge.Issue{
		Number: int(issue.IID), Title: issue.Title, Closed: issue.State == "closed", Locked: issue.DiscussionLocked,
	}
	if issue.ProjectID != c.id {
		converted.Repository = fmt.Sprint("project ", issue.ProjectID)
		if link, ok := link.Parse(issue.WebURL); ok {
			converted.Repository = forge.ParseServer(link.Repository).Path
		}
	}
	return converted
}

func (c *client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, err := call(ctx, c, func(project int64, o option) (*sdk.Issue, *sdk.Response, error) {
		return c.sdk.Issues.GetIssue(project, int64(number), o)
	})
	if err != nil {
		return forge.Issue{}, c.session.Explain(api.IgnoreNotFound(err), fmt.Sprint("reading issue #", number), toRead)
	}
	return c.issueOf(issue), nil
}

func (c *client) ClosedIssues(ctx context.Context) ([]forge.ClosedIssue, error) {
	issues, err := list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*sdk.Issue, *sdk.Response, error) {
		return c.sdk.Issues.ListProjectIssues(project, &sdk.ListProjectIssuesOptions{
			ListOptions: page, State: new("closed"), OrderBy: new("created_at"), Sort: new("asc"),
		}, o)
	})
	return sliceutil.Map(issues, func(issue *sdk.Issue) forge.ClosedIssue {
		closed := forge.ClosedIssue{
			Issue: c.issueOf(issue), Labels: issue.Labels,
			ClosedAt: api.Value(issue.ClosedAt), UpdatedAt: api.Value(issue.UpdatedAt),
		}
		closed.LastComment = func(ctx context.Context) (forge.Comment, error) {
			return api.Last(c.comments(ctx, closed.Issue))
		}
		return closed
	}), c.session.Explain(err, "listing closed issues", toRead)
}

// comments lists what people wrote, oldest first, without GitLab's own notes of events.
func (c *client) comments(ctx context.Context, on forge.Issue) ([]forge.Comment, error) {
	notes, err := list(ctx, c, func(project int64, page sdk.ListOptions, o option) ([]*sdk.Note, *sdk.Response, error) {
		if on.PullRequest {
			options := &sdk.ListMergeRequestNotesOptions{ListOptions: page, Sort: new("asc")}
			return c.sdk.Notes.ListMergeRequestNotes(project, int64(on.Number), options, o)
		}
		options := &sdk.ListIssueNotesOptions{ListOptions: page, Sort: new("asc")}
		return c.sdk.Notes.ListIssueNotes(project, int64(on.Number), options, o)
	})
	if api.Status(err) == http.StatusNotFound {
		err = forge.ErrDeleted
	}
	notes = slices.DeleteFunc(notes, func(note *sdk.Note) bool { return note.System })
	return sliceutil.Map(notes, func(note *sdk.Note) forge.Comment {
		return forge.Comment{Body: note.Body, Time: api.Value(note.CreatedAt)}
	}), c.session.Explain(err, "reading the comments of "+forge.CiteIssue(c.links, on), toRead)
}

func (c *client) Comments(ctx context.Context, on forge.Issue) ([]string, error) {
	comments, err := c.comments(ctx, on)
	return sliceutil.Map(comments, func(comment forge.Comment) string { return comment.Body }), err
}

func (c *client) Comment(ctx context.Context, on forge.Issue, body string) error {
	project, err := c.project(ctx)
	if err == nil {
		body = withoutQuickActions(body)
		comments := func() ([]string, error) { return c.Comments(ctx, on) }
		err = api.CreateComment(ctx, c.session, body, comments, func() (err error) {
			var note *sdk.Note
			if number, o := int64(on.Number), sdk.WithContext(ctx); on.PullRequest {
				note, _, err = c.sdk.Notes.CreateMergeRequestNote(project, number,
					&sdk.CreateMergeRequestNoteOptions{Body: &body}, o)
			} else {
				note, _, err = c.sdk.Notes.CreateIssueNote(project, number, &sdk.CreateIssueNoteOptions{Body: &body}, o)
			}
			return api.Confirm(api.Value(note).ID != 0, err)
		})
	}
	return c.session.Explain(err, "commenting on "+forge.CiteIssue(c.links, on), toWrite)
}

func (c *client) AddLabel(ctx context.Context, on forge.Issue, label string) error {
	err := c.update(ctx, on, sdk.UpdateIssueOptions{AddLabels: &sdk.LabelOptions{label}})
	return c.session.Explain(err, "labelling "+forge.CiteIssue(c.links, on), toWrite)
}

func (c *client) Lock(ctx context.Context, issue int) error {
	err := c.update(ctx, forge.Issue{Number: issue}, sdk.UpdateIssueOptions{DiscussionLocked: new(true)})
	return c.session.Explain(err, fmt.Sprint("locking #", issue), toWrite)
}

// update changes an issue or a merge request. The library's own call panics on an answer that has no id.
func (c *client) update(ctx context.Context, on forge.Issue, change sdk.UpdateIssueOptions) error {
	collection := "issues"
	if on.PullRequest {
		collection = "merge_requests"
	}
	_, err := call(ctx, c, func(project int64, o option) (stored struct{ ID, IID int64 }, _ *sdk.Response, _ error) {
		path := fmt.Sprintf("projects/%d/%s/%d", project, collection, on.Number)
		request, err := c.sdk.NewRequest(http.MethodPut, path, &change, []option{o})
		if err == nil {
			_, err = c.sdk.Do(request, &stored)
		}
		return stored, nil, api.Confirm(stored.ID != 0 || stored.IID != 0, err)
	})
	return err
}

var codeOrQuickAction = lazyre.New("(?ms)^```[^`\n]*\n.*?\n```[ \r]*$|^/[[:alpha:]]")

// withoutQuickActions escapes the lines, such as "/close", that GitLab would run with the token's rights.
func withoutQuickActions(text string) string {
	return codeOrQuickAction().ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "/") {
			return `\` + found
		}
		return found
	})
}

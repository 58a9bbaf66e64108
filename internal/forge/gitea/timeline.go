package gitea

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/api"
)

// event is an item of an issue's timeline. The library's type lacks these fields.
type event struct {
	Action string    `json:"ref_action"`
	From   sdk.Issue `json:"ref_issue"`
	Commit string    `json:"ref_commit_sha"`
}

func (c *client) timeline(ctx context.Context, issue int) ([]event, error) {
	r, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	return api.List(ctx, c.session, func(number, size int) (events []event, more bool, err error) {
		address := fmt.Sprintf("%s/api/v1/repos/%s/%s/issues/%d/timeline?page=%d&limit=%d",
			c.server, r.owner, r.name, issue, number, size)
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, false, err
		}
		response, err := c.http.Do(request)
		if err != nil {
			return nil, false, err
		}
		defer func() { _ = response.Body.Close() }()
		err = json.NewDecoder(response.Body).Decode(&events)
		return events, len(events) > 0, err // this list has no link to its next page
	})
}

func (c *client) PullRequestsClosing(ctx context.Context, issue int) ([]int, error) {
	if found, err := c.Issue(ctx, issue); found.Number == 0 {
		return nil, err // the timeline of a missing issue gives status 500
	}
	doing := fmt.Sprint("reading issue #", issue)
	events, err := c.timeline(ctx, issue)
	if err != nil {
		return nil, c.session.Explain(err, doing, readIssues)
	}
	var numbers []int
	var commits []string
	for _, e := range events {
		fromHere := strings.EqualFold(api.Value(e.From.Repository).FullName, c.owner+"/"+c.name)
		if e.Action == "closes" && fromHere && api.Value(e.From.PullRequest).HasMerged {
			numbers = append(numbers, int(e.From.Index))
		}
		if e.Commit == "" {
			continue
		}
		// The timeline does not say whether a commit closes the issue or only names it.
		commit, err := find(ctx, c, func(r repo) (*sdk.Commit, *sdk.Response, error) {
			return r.GetSingleCommit(r.owner, r.name, e.Commit)
		})
		if err != nil {
			return nil, c.session.Explain(err, doing, readRepository)
		}
		message := api.Value(api.Value(commit).RepoCommit).Message
		if slices.Contains(forge.IssuesClosedBy(c.links, message), forge.Issue{Number: issue}) {
			commits = append(commits, e.Commit)
		}
	}
	ofCommits, err := c.PullRequestsOfCommits(ctx, commits)
	return sliceutil.SortedSet(slices.AppendSeq(numbers, maps.Values(ofCommits))), err
}

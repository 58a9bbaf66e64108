package ghsource

import (
	"context"
	"fmt"
	"math"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// PullRequest is what people said about a change.
type PullRequest struct {
	Number      int
	Title, Body string
	Labels      []string
	// Author is a login, for a bot without "app/" or "[bot]". It is empty for a deleted account.
	Author      string
	Bot, Merged bool
	// MergeCommit is the merge or squash commit, or the last one of a rebase.
	BaseRef, HeadRef, MergeCommit string
	// Closes lists the linked issues. A link does not prove that the issue is closed.
	Closes []Issue
	// URL is set by [Client.FindPullRequest] and [Client.SavePullRequest].
	URL string
}

// Issue is an issue, or the conversation of a pull request.
type Issue struct {
	// Repository is "owner/name" for an issue of another repository, and otherwise empty.
	Repository     string
	Number         int
	Title          string
	Closed, Locked bool
}

type (
	repositoryNode struct{ NameWithOwner string }
	labelNode      struct{ Name string }
	issueNode      struct {
		Number         int
		Title          string
		Closed, Locked bool
		Repository     repositoryNode
	}
	pullRequestNode struct {
		Number                   int
		Title, Body              string
		Merged                   bool
		BaseRefName, HeadRefName string
		MergeCommit              struct{ OID string }
		Author                   struct {
			Login string
			Type  string `json:"__typename"`
		}
		Repository              repositoryNode
		Labels                  connection[labelNode]
		ClosingIssuesReferences connection[issueNode]
	}
)

const (
	repositoryField   = "repository { nameWithOwner }"
	issueFields       = "number title closed locked " + repositoryField
	pullRequestFields = "number title body merged baseRefName headRefName mergeCommit { oid } " +
		"author { __typename login } " + repositoryField
)

func labelsField(after string) string {
	return "labels(first: 100" + after + ") { " + pageInfo + " nodes { name } }"
}

func closesField(after string) string {
	return "closingIssuesReferences(first: 50" + after + ") { " + pageInfo + " nodes { " + issueFields + " } }"
}

func pullRequestField(number int, selection string) string {
	return fmt.Sprintf("pullRequest(number: %d) { %s }", number, selection)
}

// PullRequests reads the given pull requests, a hundred to a request.
// A number that is no pull request is absent from the result.
func (c *Client) PullRequests(ctx context.Context, numbers []int) (map[int]PullRequest, error) {
	var fields []string
	for _, number := range sliceutil.SortedSet(numbers) {
		if isNumber(number) {
			fields = append(fields, pullRequestField(number, pullRequestFields+" "+labelsField("")+" "+closesField("")))
		}
	}
	nodes, err := queryAll[pullRequestNode](ctx, c, fields)
	if err != nil {
		return nil, c.session.Explain(err, "reading pull requests", readPermission)
	}
	found := make(map[int]PullRequest, len(nodes))
	for _, node := range nodes {
		if node == nil {
			continue
		}
		if err := c.completeLists(ctx, node); err != nil {
			return nil, c.session.Explain(err, fmt.Sprint("reading pull request #", node.Number), readPermission)
		}
		found[node.Number] = node.pullRequest()
	}
	return found, nil
}

// isNumber reports whether n fits GraphQL's Int. One that does not fails its whole batch.
func isNumber(n int) bool { return n > 0 && n <= math.MaxInt32 }

func (c *Client) completeLists(ctx context.Context, node *pullRequestNode) error {
	for node.Labels.PageInfo.HasNextPage {
		more, err := queryOne[pullRequestNode](ctx, c, pullRequestField(node.Number, labelsField(node.Labels.next())))
		if err != nil {
			return err
		}
		node.Labels.extend(more.Labels)
	}
	for closes := &node.ClosingIssuesReferences; closes.PageInfo.HasNextPage; {
		more, err := queryOne[pullRequestNode](ctx, c, pullRequestField(node.Number, closesField(closes.next())))
		if err != nil {
			return err
		}
		closes.extend(more.ClosingIssuesReferences)
	}
	return nil
}

func (node pullRequestNode) pullRequest() PullRequest {
	pr := PullRequest{
		Number: node.Number, Title: node.Title, Body: node.Body, Labels: labelNames(node.Labels.visible()),
		Author: node.Author.Login, Bot: node.Author.Type == "Bot", Merged: node.Merged,
		BaseRef: node.BaseRefName, HeadRef: node.HeadRefName,
	}
	if node.Merged {
		pr.MergeCommit = node.MergeCommit.OID
	}
	for _, issue := range node.ClosingIssuesReferences.visible() {
		pr.Closes = append(pr.Closes, issue.seenFrom(node.Repository))
	}
	return pr
}

// seenFrom compares GitHub's own names, which stay right after a rename.
func (node issueNode) seenFrom(home repositoryNode) Issue {
	issue := Issue{Number: node.Number, Title: node.Title, Closed: node.Closed, Locked: node.Locked}
	if node.Repository != home {
		issue.Repository = node.Repository.NameWithOwner
	}
	return issue
}

func labelNames(labels []labelNode) []string {
	return sliceutil.Map(labels, func(label labelNode) string { return label.Name })
}

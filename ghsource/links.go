package ghsource

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// linkNode is a pull request that a commit or an issue points to.
type linkNode struct {
	Number      int
	Merged      bool
	MergeCommit struct{ OID string }
	Repository  repositoryNode
}

const linkFields = "number merged mergeCommit { oid } " + repositoryField

// mergedInto drops open pull requests and those of forks, which GitHub lists too.
func mergedInto(home repositoryNode, links []linkNode) []linkNode {
	return slices.DeleteFunc(links, func(link linkNode) bool { return !link.Merged || link.Repository != home })
}

type commitNode struct {
	OID                    string
	Repository             repositoryNode
	AssociatedPullRequests connection[linkNode]
}

func commitFields(after string) string {
	return "... on Commit { oid " + repositoryField +
		" associatedPullRequests(first: 20" + after + ") { " + pageInfo + " nodes { " + linkFields + " } } }"
}

func commitField(id, after string) string {
	return fmt.Sprintf("object(oid: %q) { %s }", id, commitFields(after))
}

// pullRequest prefers the one that made the commit to older ones that carry it.
func (node commitNode) pullRequest() (number int, found bool) {
	links := mergedInto(node.Repository, node.AssociatedPullRequests.visible())
	if len(links) == 0 {
		return 0, false
	}
	maker := slices.IndexFunc(links, func(link linkNode) bool { return link.MergeCommit.OID == node.OID })
	return links[max(maker, 0)].Number, true
}

// PullRequestsOfCommits maps full commit ids to the merged pull request of this
// repository that brought each in. A commit that has none, or that GitHub does
// not know, is absent from the result.
func (c *Client) PullRequestsOfCommits(ctx context.Context, ids []string) (map[string]int, error) {
	var fields []string
	for _, id := range sliceutil.SortedSet(ids) {
		if (len(id) != 40 && len(id) != 64) || strings.Trim(id, "0123456789abcdef") != "" {
			return nil, fmt.Errorf("%q is not a full commit id of 40 or 64 lower-case hex digits", id)
		}
		fields = append(fields, commitField(id, ""))
	}
	found := map[string]int{}
	for len(fields) > 0 {
		nodes, err := queryAll[commitNode](ctx, c, fields)
		if err != nil {
			return nil, c.session.Explain(err, "finding the pull requests of commits", readPermission)
		}
		fields = nil
		for _, node := range nodes {
			if node == nil {
				continue
			}
			if number, ok := node.pullRequest(); ok {
				found[node.OID] = number
			} else if page := node.AssociatedPullRequests; page.PageInfo.HasNextPage {
				fields = append(fields, commitField(node.OID, page.next()))
			}
		}
	}
	return found, nil
}

type closersNode struct {
	Repository                     repositoryNode
	ClosedByPullRequestsReferences connection[linkNode]
	TimelineItems                  connection[struct {
		Closer struct {
			linkNode
			OID string
		}
	}]
}

// closersField also reads the closing event, since a keyword in a commit message
// closes an issue without linking it.
func closersField(issue int, after string) string {
	return fmt.Sprintf(`issue(number: %d) { %s
closedByPullRequestsReferences(includeClosedPrs: true, first: 100%s) { %s nodes { %s } }
timelineItems(itemTypes: [CLOSED_EVENT], last: 1) {
nodes { ... on ClosedEvent { closer { ... on PullRequest { %[5]s } ... on Commit { oid } } } } } }`,
		issue, repositoryField, after, pageInfo, linkFields)
}

// PullRequestsClosing returns, in ascending order, the merged pull requests of
// this repository that closed an issue. A number that is no issue has none.
func (c *Client) PullRequestsClosing(ctx context.Context, issue int) ([]int, error) {
	if !isNumber(issue) {
		return nil, nil
	}
	node, err := queryOne[closersNode](ctx, c, closersField(issue, ""))
	for linked := &node.ClosedByPullRequestsReferences; err == nil && linked.PageInfo.HasNextPage; {
		var more closersNode
		more, err = queryOne[closersNode](ctx, c, closersField(issue, linked.next()))
		linked.extend(more.ClosedByPullRequestsReferences)
	}
	if err != nil {
		return nil, c.session.Explain(err, fmt.Sprint("reading issue #", issue), readPermission)
	}
	links := node.ClosedByPullRequestsReferences.visible()
	var commits []string
	for _, event := range node.TimelineItems.visible() {
		links = append(links, event.Closer.linkNode)
		if event.Closer.OID != "" {
			commits = append(commits, event.Closer.OID)
		}
	}
	ofCommits, err := c.PullRequestsOfCommits(ctx, commits)
	if err != nil {
		return nil, err
	}
	var numbers []int
	for _, number := range ofCommits {
		numbers = append(numbers, number)
	}
	for _, link := range mergedInto(node.Repository, links) {
		numbers = append(numbers, link.Number)
	}
	return sliceutil.SortedSet(numbers), nil
}

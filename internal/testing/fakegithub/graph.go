package fakegithub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// graph presents the state as the objects of GitHub's schema, for one query.
type graph struct {
	*State
	lookups int
}

func notFound(what string) queryError {
	return queryError{Type: "NOT_FOUND", Message: "Could not resolve to " + what + "."}
}

func (g *graph) query() object {
	return object{"repository": resolver(func(args arguments) any {
		name := args.string("owner") + "/" + args.string("name")
		if !strings.EqualFold(name, g.Repository) && !strings.EqualFold(name, g.FormerName) {
			return notFound("a Repository with the name '" + name + "'")
		}
		return object{
			"nameWithOwner": g.Repository,
			"pullRequest":   g.lookup("pull-requests: read", g.findPullRequest),
			"issue":         g.lookup("issues: read", g.findIssue),
			"object":        g.lookup("contents: read", g.findCommit),
			"release":       g.lookup("contents: read", g.findRelease),
			"issues":        g.lookup("issues: read", g.listIssues),
		}
	})}
}

func (g *graph) listIssues(args arguments) any {
	if g.MaxPage > 0 && args.int("first") > g.MaxPage {
		return queryError{Message: "Something went wrong while executing your query. This may be " +
			"the result of a timeout."}
	}
	return connectionOf(g.Issues, isListed, g.issueNode)(args)
}

func isListed(issue Issue, args arguments) bool {
	states, _ := args["states"].([]any)
	wanted := states == nil || slices.Contains(states, "CLOSED") != issue.Open
	return wanted && issue.Repository == "" && !issue.Deleted && !issue.Transferred
}

func (g *graph) lookup(permission string, find resolver) resolver {
	return func(args arguments) any {
		if slices.Contains(g.Denied, permission) {
			return queryError{Type: "FORBIDDEN", Message: notAccessible}
		}
		if g.lookups++; g.MaxBatch > 0 && g.lookups > g.MaxBatch {
			return queryError{Type: "RESOURCE_LIMITS_EXCEEDED", Message: "Resource limits for this query exceeded."}
		}
		return find(args)
	}
}

func (g *graph) findPullRequest(args arguments) any {
	if pr := g.pullRequest(args.int("number")); pr != nil {
		return g.pullRequestNode(*pr)
	}
	return notFound(fmt.Sprint("a PullRequest with the number of ", args.int("number")))
}

func (g *graph) findIssue(args arguments) any {
	if issue := g.issue(args.int("number")); issue != nil && !issue.Deleted && !issue.Transferred {
		return g.issueNode(*issue)
	}
	return notFound(fmt.Sprint("an Issue with the number of ", args.int("number")))
}

func (g *graph) findRelease(args arguments) any {
	for i, r := range g.Releases {
		if r.Tag == args.string("tagName") && g.shows(r) {
			return object{
				"databaseId": i + 1, "tagName": r.Tag, "name": r.Name, "description": r.Body,
				"url": g.releaseJSON(i, r)["html_url"], "isDraft": r.Draft, "isPrerelease": r.Prerelease,
			}
		}
	}
	return nil
}

func (g *graph) findCommit(args arguments) any {
	id := args.string("oid")
	if (len(id) != 40 && len(id) != 64) || strings.Trim(id, "0123456789abcdefABCDEF") != "" {
		return queryError{Message: "Argument 'oid' has an invalid value. Expected type 'GitObjectID'."}
	}
	carries := func(pr PullRequest, _ arguments) bool { return pr.MergeCommit == id || slices.Contains(pr.Commits, id) }
	if !slices.ContainsFunc(g.PullRequests, func(pr PullRequest) bool { return carries(pr, nil) }) {
		return nil
	}
	return object{
		"__typename": "Commit", "oid": id, "repository": object{"nameWithOwner": g.Repository},
		"associatedPullRequests": connectionOf(g.PullRequests, carries, g.pullRequestNode),
	}
}

func (g *graph) conversationNode(typeName string, c Conversation) object {
	return object{
		"__typename": typeName, "number": c.Number, "title": c.Title,
		"closed": !c.Open, "locked": c.Locked, "updatedAt": c.Updated,
		"repository": object{"nameWithOwner": cmp.Or(c.Repository, g.Repository)},
		"labels":     connectionOf(c.Labels, nil, func(name string) object { return object{"name": name} }),
		"comments": connectionOf(c.Comments, nil, func(body string) object {
			return object{"body": body, "createdAt": c.Commented}
		}),
	}
}

func (g *graph) pullRequestNode(pr PullRequest) object {
	node := g.conversationNode("PullRequest", pr.Conversation)
	node["body"], node["merged"] = pr.Body, pr.merged()
	node["baseRefName"], node["headRefName"] = cmp.Or(pr.Base, "main"), pr.Head
	node["author"], node["mergeCommit"] = nil, nil
	if pr.Bot {
		node["author"] = object{"__typename": "Bot", "login": pr.Author}
	} else if pr.Author != "" {
		node["author"] = object{"__typename": "User", "login": pr.Author}
	}
	if pr.MergeCommit != "" {
		node["mergeCommit"] = object{"oid": pr.MergeCommit}
	}
	linked := func(issue Issue, _ arguments) bool { return slices.Contains(pr.Closes, issue.Number) }
	node["closingIssuesReferences"] = connectionOf(g.Issues, linked, g.issueNode)
	return node
}

func (g *graph) issueNode(issue Issue) object {
	node := g.conversationNode("Issue", issue.Conversation)
	node["closedAt"] = issue.Closed
	closes := func(pr PullRequest, args arguments) bool {
		return slices.Contains(pr.Closes, issue.Number) && (pr.Open || args["includeClosedPrs"] == true)
	}
	node["closedByPullRequestsReferences"] = connectionOf(g.PullRequests, closes, g.pullRequestNode)
	node["timelineItems"] = connection(func(arguments) []object {
		if issue.Open {
			return nil
		}
		event := object{"__typename": "ClosedEvent", "closer": nil}
		if issue.ClosedByCommit != "" {
			event["closer"] = object{"__typename": "Commit", "oid": issue.ClosedByCommit}
		}
		return []object{event}
	})
	return node
}

package fakegitlab

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func (s *Server) issueJSON(issue fakegithub.Issue) object {
	answer := object{
		"id": 2000 + issue.Number, "iid": issue.Number, "project_id": projectID, "title": issue.Title, "state": "closed",
		"labels": issue.Labels, "discussion_locked": issue.Locked, "closed_at": issue.Closed, "updated_at": issue.Updated,
		"web_url": s.webURL(issue.Repository, fmt.Sprint("issues/", issue.Number)),
	}
	if issue.Open {
		answer["state"], answer["closed_at"] = "opened", nil
	}
	if issue.Repository != "" {
		answer["project_id"] = projectID + 1
	}
	return answer
}

func isHere(issue fakegithub.Issue) bool { return issue.Repository == "" && !issue.Deleted }

func (s *Server) issue(iid int) *fakegithub.Issue {
	for i, issue := range s.state.Issues {
		if issue.Number == iid && isHere(issue) {
			return &s.state.Issues[i]
		}
	}
	return nil
}

// inOrder takes a list that is oldest first. GitLab's default is the reverse.
func inOrder(r request, list []object) (int, any) {
	if r.FormValue("sort") != "asc" {
		slices.Reverse(list)
	}
	return http.StatusOK, list
}

func (s *Server) listIssues(r request) (int, any) {
	var list []object
	for _, issue := range s.state.Issues {
		if answer := s.issueJSON(issue); isHere(issue) && r.passes("state", fmt.Sprint(answer["state"])) {
			list = append(list, answer)
		}
	}
	return inOrder(r, list)
}

// updateIssue also answers a read, which changes nothing.
func (s *Server) updateIssue(r request) (int, any) {
	issue := s.issue(r.iid())
	if issue == nil {
		return notFound()
	}
	issue.Locked = issue.Locked || r.body["discussion_locked"] == true
	addLabels(r, &issue.Conversation)
	return http.StatusOK, s.issueJSON(*issue)
}

func addLabels(r request, c *fakegithub.Conversation) {
	for label := range strings.SplitSeq(r.text("add_labels"), ",") {
		if label != "" && !slices.Contains(c.Labels, label) {
			c.Labels = append(c.Labels, label)
		}
	}
}

func (s *Server) conversation(r request) *fakegithub.Conversation {
	if strings.Contains(r.Pattern, "/merge_requests/") {
		if mr := s.mergeRequest(r.iid()); mr != nil {
			return &mr.Conversation
		}
	} else if issue := s.issue(r.iid()); issue != nil {
		return &issue.Conversation
	}
	return nil
}

// listNotes always ends with a note of GitLab's own.
func (s *Server) listNotes(r request) (int, any) {
	c := s.conversation(r)
	if c == nil {
		return notFound()
	}
	var list []object
	for i, body := range c.Comments {
		list = append(list, object{"id": i + 1, "body": body, "created_at": c.Commented, "system": false})
	}
	return inOrder(r, append(list, object{"id": len(list) + 1, "body": "changed the description", "system": true}))
}

// createNote runs one quick action, as a sample of them.
func (s *Server) createNote(r request) (int, any) {
	c := s.conversation(r)
	if c == nil {
		return notFound()
	}
	body := r.text("body")
	c.Open = c.Open || slices.Contains(strings.Split(body, "\n"), "/reopen")
	c.Comments, c.Updated = append(c.Comments, body), time.Now().UTC()
	c.Commented = c.Updated
	return http.StatusCreated, object{"id": len(c.Comments), "body": body}
}

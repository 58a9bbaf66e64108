package fakegitlab

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

type mergeRequest = fakegithub.PullRequest

func stateOf(mr mergeRequest) string {
	switch {
	case mr.Open:
		return "opened"
	case mr.Rejected:
		return "closed"
	}
	return "merged"
}

func (s *Server) mergeRequestJSON(mr mergeRequest) object {
	answer := object{
		"id": 1000 + mr.Number, "iid": mr.Number, "title": mr.Title, "description": mr.Body, "labels": mr.Labels,
		"state": stateOf(mr), "author": object{"username": cmp.Or(mr.Author, "ghost")},
		"project_id": projectID, "source_project_id": projectID, "target_project_id": projectID,
		"source_branch": mr.Head, "target_branch": cmp.Or(mr.Base, "main"),
		"web_url":          s.webURL("", fmt.Sprint("merge_requests/", mr.Number)),
		"merge_commit_sha": mr.MergeCommit,
	}
	if slices.Contains(mr.Commits, mr.MergeCommit) { // a fast-forward
		answer["sha"], answer["merge_commit_sha"] = mr.MergeCommit, nil
	}
	if mr.Fork {
		answer["source_project_id"] = projectID + 1
	}
	return answer
}

// mergeRequestsWhere lists them, newest first.
func (s *Server) mergeRequestsWhere(keep func(mergeRequest) bool) (list []object) {
	for _, mr := range slices.Backward(s.state.PullRequests) {
		if keep(mr) {
			list = append(list, s.mergeRequestJSON(mr))
		}
	}
	return list
}

func (s *Server) mergeRequest(iid int) *mergeRequest {
	if at := slices.IndexFunc(s.state.PullRequests, func(mr mergeRequest) bool { return mr.Number == iid }); at >= 0 {
		return &s.state.PullRequests[at]
	}
	return nil
}

func (s *Server) listMergeRequests(r request) (int, any) {
	return http.StatusOK, s.mergeRequestsWhere(func(mr mergeRequest) bool {
		return r.passes("iids[]", strconv.Itoa(mr.Number)) && r.passes("state", stateOf(mr)) &&
			r.passes("source_branch", mr.Head) && r.passes("target_branch", cmp.Or(mr.Base, "main"))
	})
}

func (s *Server) mergeRequestsOfCommit(r request) (int, any) {
	sha := r.PathValue("sha")
	list := s.mergeRequestsWhere(func(mr mergeRequest) bool {
		return mr.MergeCommit == sha || slices.Contains(mr.Commits, sha)
	})
	if list == nil {
		return http.StatusNotFound, "404 Commit Not Found"
	}
	return http.StatusOK, list
}

func (s *Server) closedBy(r request) (int, any) {
	if s.issue(r.iid()) == nil {
		return notFound()
	}
	return http.StatusOK, s.mergeRequestsWhere(func(mr mergeRequest) bool {
		return slices.Contains(mr.Closes, r.iid())
	})
}

// closesIssues always adds an issue of an external tracker, which has a text for its id and no iid.
func (s *Server) closesIssues(r request) (int, any) {
	mr := s.mergeRequest(r.iid())
	if mr == nil {
		return notFound()
	}
	var list []object
	for _, issue := range s.state.Issues {
		if slices.Contains(mr.Closes, issue.Number) {
			list = append(list, s.issueJSON(issue))
		}
	}
	return http.StatusOK, append(list, object{"id": "TRACK-1", "title": "External Issue TRACK-1"})
}

func (s *Server) createMergeRequest(r request) (int, any) {
	mr := mergeRequest{Body: r.text("description"), Head: r.text("source_branch"), Base: r.text("target_branch")}
	mr.Title, mr.Open, mr.Number = r.text("title"), true, 1
	if mr.Title == "" || mr.Head == "" || mr.Base == "" {
		return http.StatusBadRequest, object{"error": "title, source_branch or target_branch is missing"}
	}
	for _, other := range s.state.PullRequests {
		if other.Open && !other.Fork && other.Head == mr.Head && cmp.Or(other.Base, "main") == mr.Base {
			return http.StatusConflict, object{"message": []string{"Another open merge request already exists"}}
		}
		mr.Number = max(mr.Number, other.Number+1)
	}
	s.state.PullRequests = append(s.state.PullRequests, mr)
	return http.StatusCreated, s.mergeRequestJSON(mr)
}

func (s *Server) updateMergeRequest(r request) (int, any) {
	mr := s.mergeRequest(r.iid())
	if mr == nil {
		return notFound()
	}
	r.update(&mr.Title, "title")
	r.update(&mr.Body, "description")
	addLabels(r, &mr.Conversation)
	return http.StatusOK, s.mergeRequestJSON(*mr)
}

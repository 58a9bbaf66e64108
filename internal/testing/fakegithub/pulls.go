package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (s *Server) pullRequestJSON(pr PullRequest) object {
	headRepository := 1
	if pr.Fork {
		headRepository = 2
	}
	answer := object{
		"number": pr.Number, "title": pr.Title, "body": pr.Body, "state": pr.state(), "merge_commit_sha": pr.MergeCommit,
		"html_url": fmt.Sprintf("https://github.com/%s/pull/%d", s.state.Repository, pr.Number),
		"head":     object{"ref": pr.Head, "repo": object{"id": headRepository}},
		"base":     object{"ref": cmp.Or(pr.Base, "main"), "repo": object{"id": 1}},
	}
	if pr.merged() {
		answer["merged_at"] = "2024-01-01T00:00:00Z"
	}
	return answer
}

// listPullRequests takes a fork for one of the same owner, which GitHub's filter by head lets through.
func (s *Server) listPullRequests(w http.ResponseWriter, r *http.Request) {
	_, head, _ := strings.Cut(r.FormValue("head"), ":")
	passes := func(filter, value string) bool { return filter == "" || filter == "all" || filter == value }
	var newestFirst []object
	for _, pr := range slices.Backward(s.state.PullRequests) {
		if pr.Repository == "" && passes(cmp.Or(r.FormValue("state"), "open"), pr.state()) &&
			passes(head, pr.Head) && passes(r.FormValue("base"), cmp.Or(pr.Base, "main")) {
			newestFirst = append(newestFirst, s.pullRequestJSON(pr))
		}
	}
	replyPage(w, r, newestFirst)
}

func (s *Server) createPullRequest(w http.ResponseWriter, r *http.Request) {
	var sent struct{ Title, Body, Head, Base string }
	isSame := func(pr PullRequest) bool {
		return pr.Open && !pr.Fork && pr.Head == sent.Head && cmp.Or(pr.Base, "main") == sent.Base
	}
	switch {
	case !decode(w, r, &sent):
	case sent.Title == "" || len(sent.Body) > maxCommentBody:
		invalid(w, "body", "invalid")
	case s.state.GitDir != "" && s.state.resolve("refs/heads/"+sent.Head) == "":
		invalid(w, "head", "invalid")
	case slices.ContainsFunc(s.state.PullRequests, isSame):
		invalid(w, "", "custom")
	default:
		pr := PullRequest{Body: sent.Body, Head: sent.Head, Base: sent.Base, Author: "github-actions", Bot: true}
		pr.Conversation = Conversation{Number: s.state.nextNumber(), Title: sent.Title, Open: true}
		s.state.PullRequests = append(s.state.PullRequests, pr)
		reply(w, http.StatusCreated, s.pullRequestJSON(pr))
	}
}

func (s *Server) editPullRequest(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("number"))
	pr := s.state.pullRequest(number)
	if pr == nil {
		refuse(w, http.StatusNotFound, "Not Found")
	} else if decode(w, r, &struct{ Title, Body *string }{&pr.Title, &pr.Body}) {
		reply(w, http.StatusOK, s.pullRequestJSON(*pr))
	}
}

package fakegithub

import (
	"net/http"
	"slices"
	"strconv"
	"time"
)

const maxCommentBody = 65536

// onConversation finds the issue or pull request in the path, and checks the permission to write to it.
func (s *Server) onConversation(next func(http.ResponseWriter, *http.Request, *Conversation)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		serve := func(conversation *Conversation, scope string) {
			access := ": write"
			if r.Method == http.MethodGet {
				access = ": read"
			}
			s.needs(scope+access, func(w http.ResponseWriter, r *http.Request) { next(w, r, conversation) })(w, r)
		}
		switch pr, issue := s.state.pullRequest(number), s.state.issue(number); {
		case pr != nil:
			serve(&pr.Conversation, "pull-requests")
		case issue == nil:
			refuse(w, http.StatusNotFound, "Not Found")
		case issue.Deleted:
			refuse(w, http.StatusGone, "This issue was deleted")
		case issue.Transferred:
			redirect(w, r, "/repositories/2/issues/1")
		default:
			serve(&issue.Conversation, "issues")
		}
	}
}

func (s *Server) getIssue(w http.ResponseWriter, _ *http.Request, c *Conversation) {
	issue := object{"number": c.Number, "title": c.Title, "state": c.state(), "locked": c.Locked}
	if s.state.pullRequest(c.Number) != nil {
		issue["pull_request"] = object{}
	}
	reply(w, http.StatusOK, issue)
}

func listComments(w http.ResponseWriter, r *http.Request, c *Conversation) {
	var comments []object
	for _, body := range c.Comments {
		comments = append(comments, object{"body": body})
	}
	replyPage(w, r, comments)
}

func createComment(w http.ResponseWriter, r *http.Request, c *Conversation) {
	var comment struct{ Body string }
	switch {
	case !decode(w, r, &comment):
	case c.Locked:
		refuse(w, http.StatusForbidden, "Unable to create comment because issue is locked.")
	case comment.Body == "" || len(comment.Body) > maxCommentBody:
		invalid(w, "body", "invalid")
	default:
		c.Comments, c.Updated = append(c.Comments, comment.Body), time.Now().UTC()
		c.Commented = c.Updated
		reply(w, http.StatusCreated, object{"body": comment.Body})
	}
}

func addLabels(w http.ResponseWriter, r *http.Request, c *Conversation) {
	var labels []string
	if !decode(w, r, &labels) {
		return
	}
	for _, label := range labels {
		if !slices.Contains(c.Labels, label) {
			c.Labels = append(c.Labels, label)
		}
	}
	var all []object
	for _, label := range c.Labels {
		all = append(all, object{"name": label})
	}
	reply(w, http.StatusOK, all)
}

func lock(w http.ResponseWriter, _ *http.Request, c *Conversation) {
	c.Locked = true
	w.WriteHeader(http.StatusNoContent)
}

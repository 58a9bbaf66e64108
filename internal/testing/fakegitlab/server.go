// Package fakegitlab is a loopback GitLab for tests, written from GitLab's API documentation and the
// definitions of its endpoints. It serves the state of package fakegithub, so one description fits both.
package fakegitlab

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

const projectID = 1

// Server is a running fake. It takes fakegithub.Token.
type Server struct {
	*httptest.Server
	mu    sync.Mutex
	state fakegithub.State
}

// Start serves state until Close is called. Of its failures, only Denied with "api" has an effect.
func Start(state fakegithub.State) *Server {
	s := &Server{state: state}
	s.state.Repository = cmp.Or(state.Repository, "example/group/project")
	routes := http.NewServeMux()
	// Each endpoint lists the parameters that it has here. GitLab ignores others, and the fake refuses them.
	const paging = "page per_page "
	for _, endpoint := range []struct {
		route, parameters string
		handle            handler
	}{
		{"GET ", "", s.getProject},
		{"GET /merge_requests", paging + "iids[] state source_branch target_branch", s.listMergeRequests},
		{"POST /merge_requests", "title description source_branch target_branch", s.createMergeRequest},
		{"PUT /merge_requests/{iid}", "title description add_labels", s.updateMergeRequest},
		{"GET /merge_requests/{iid}/closes_issues", paging, s.closesIssues},
		{"GET /repository/commits/{sha}/merge_requests", paging, s.mergeRequestsOfCommit},
		{"GET /repository/tags/{tag}", "", s.getTag},
		{"GET /issues", paging + "state order_by sort", s.listIssues},
		{"GET /issues/{iid}", "", s.updateIssue},
		{"PUT /issues/{iid}", "add_labels discussion_locked", s.updateIssue},
		{"GET /issues/{iid}/closed_by", paging, s.closedBy},
		{"GET /issues/{iid}/notes", paging + "sort", s.listNotes},
		{"GET /merge_requests/{iid}/notes", paging + "sort", s.listNotes},
		{"POST /issues/{iid}/notes", "body", s.createNote},
		{"POST /merge_requests/{iid}/notes", "body", s.createNote},
		{"GET /releases", paging, s.listReleases},
		{"POST /releases", "tag_name name description", s.createRelease},
		{"GET /releases/{tag}", "", s.updateRelease},
		{"PUT /releases/{tag}", "name description", s.updateRelease},
	} {
		method, path, _ := strings.Cut(endpoint.route, " ")
		routes.Handle(method+" /api/v4/projects/{project}"+path,
			s.guard(strings.Fields(endpoint.parameters), endpoint.handle))
	}
	s.Server = httptest.NewUnstartedServer(routes) // the handlers read s.Server
	s.Start()
	return s
}

// Change reads or alters the state, as a person might between two runs.
func (s *Server) Change(change func(*fakegithub.State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}

type (
	object = map[string]any
	// handler returns the status, and an object, a list of objects to serve in pages, or a message.
	handler func(request) (int, any)
	request struct {
		*http.Request
		body object
	}
)

func (r request) text(name string) string {
	value, _ := r.body[name].(string)
	return value
}

// update sets field if the request has it.
func (r request) update(field *string, name string) {
	if value, sent := r.body[name].(string); sent {
		*field = value
	}
}

func (r request) iid() int {
	iid, _ := strconv.Atoi(r.PathValue("iid"))
	return iid
}

// passes reports whether value passes the filter of that name.
func (r request) passes(filter, value string) bool {
	wanted := r.URL.Query()[filter]
	return wanted == nil || slices.Contains(wanted, value)
}

func (s *Server) guard(parameters []string, next handler) http.HandlerFunc {
	serve := func(r request) (int, any) {
		switch project := r.PathValue("project"); {
		case r.Header.Get("Private-Token") != fakegithub.Token:
			return http.StatusUnauthorized, "401 Unauthorized"
		case project != strconv.Itoa(projectID) && project != s.state.Repository:
			return http.StatusNotFound, "404 Project Not Found"
		case r.Method != http.MethodGet && slices.Contains(s.state.Denied, "api"):
			return http.StatusForbidden, object{"error": "insufficient_scope"}
		}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(r.body)), maps.Keys(r.URL.Query())) {
			if !slices.Contains(parameters, name) {
				return http.StatusBadRequest, "fakegitlab has no parameter " + name
			}
		}
		return next(r)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		sent := request{Request: r}
		_ = json.NewDecoder(r.Body).Decode(&sent.body) // a read has none
		status, answer := serve(sent)
		switch value := answer.(type) {
		case string:
			answer = object{"message": value}
		case []object:
			answer = page(w, r, value)
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func page(w http.ResponseWriter, r *http.Request, items []object) []object {
	number, _ := strconv.Atoi(r.FormValue("page"))
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	number, size = max(number, 1), min(cmp.Or(size, 20), 100)
	if number*size < len(items) {
		w.Header().Set("X-Next-Page", strconv.Itoa(number+1))
	}
	return append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
}

func notFound() (int, any) { return http.StatusNotFound, "404 Not found" }

func (s *Server) getProject(request) (int, any) {
	return http.StatusOK, object{"id": projectID, "path_with_namespace": s.state.Repository, "default_branch": "main"}
}

func (s *Server) webURL(repository, page string) string {
	return s.URL + "/" + cmp.Or(repository, s.state.Repository) + "/-/" + page
}

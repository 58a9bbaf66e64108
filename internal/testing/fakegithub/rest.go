package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const notAccessible = "Resource not accessible by integration"

func (s *Server) addRESTRoutes(routes *http.ServeMux) {
	for route, handler := range map[string]http.HandlerFunc{
		"GET ":                           s.getRepository,
		"GET /git/ref/tags/{tag...}":     s.getTag,
		"GET /git/tags/{id}":             s.getTagObject,
		"POST /git/trees":                s.needs("contents: write", s.createTree),
		"POST /git/commits":              s.needs("contents: write", s.createCommit),
		"GET /releases":                  s.listReleases,
		"GET /releases/{id}":             s.getRelease,
		"GET /releases/tags/{tag...}":    s.getRelease,
		"GET /pulls":                     s.needs("pull-requests: read", s.listPullRequests),
		"POST /pulls":                    s.needs("pull-requests: write", s.createPullRequest),
		"PATCH /pulls/{number}":          s.needs("pull-requests: write", s.editPullRequest),
		"POST /releases":                 s.needs("contents: write", s.createRelease),
		"DELETE /releases/{id}":          s.needs("contents: write", s.deleteRelease),
		"PATCH /releases/{id}":           s.needs("contents: write", s.editRelease),
		"GET /issues/{number}":           s.onConversation(s.getIssue),
		"GET /issues/{number}/comments":  s.onConversation(listComments),
		"POST /issues/{number}/comments": s.onConversation(createComment),
		"POST /issues/{number}/labels":   s.onConversation(addLabels),
		"PUT /issues/{number}/lock":      s.onConversation(lock),
	} {
		method, path, _ := strings.Cut(route, " ")
		routes.HandleFunc(method+" /repos/{owner}/{name}"+path, s.inRepository(handler))
		routes.HandleFunc(method+" /repositories/1"+path, handler)
	}
}

func (s *Server) inRepository(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch name := r.PathValue("owner") + "/" + r.PathValue("name"); {
		case strings.EqualFold(name, s.state.Repository):
			next(w, r)
		case strings.EqualFold(name, s.state.FormerName):
			redirect(w, r, "/repositories/1"+strings.TrimPrefix(r.URL.RequestURI(), "/repos/"+name))
		default:
			refuse(w, http.StatusNotFound, "Not Found")
		}
	}
}

func redirect(w http.ResponseWriter, r *http.Request, location string) {
	status := http.StatusTemporaryRedirect
	if r.Method == http.MethodGet {
		status = http.StatusMovedPermanently
	}
	w.Header().Set("Location", location)
	refuse(w, status, "Moved Permanently")
}

func (s *Server) needs(permission string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if slices.Contains(s.state.Denied, permission) {
			refuse(w, http.StatusForbidden, notAccessible)
			return
		}
		next(w, r)
	}
}

func (s *Server) getRepository(w http.ResponseWriter, _ *http.Request) {
	owner, name, _ := strings.Cut(s.state.Repository, "/")
	reply(w, http.StatusOK,
		object{"id": 1, "name": name, "owner": object{"login": owner}, "full_name": s.state.Repository})
}

func pageOf(r *http.Request) (page, size int) {
	page, _ = strconv.Atoi(r.FormValue("page"))
	size, _ = strconv.Atoi(r.FormValue("per_page"))
	return max(page, 1), min(cmp.Or(size, 30), 100)
}

// replyPage sends the page of items that the request asks for.
func replyPage(w http.ResponseWriter, r *http.Request, items []object) {
	page, size := pageOf(r)
	if page*size < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?per_page=%d&page=%d>; rel="next"`,
			r.Host, r.URL.Path, size, page+1))
	}
	reply(w, http.StatusOK, append([]object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

func decode[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	if err := json.NewDecoder(r.Body).Decode(into); err != nil {
		refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return false
	}
	return true
}

func invalid(w http.ResponseWriter, field, code string) {
	reply(w, http.StatusUnprocessableEntity,
		object{"message": "Validation Failed", "errors": []object{{"field": field, "code": code}}})
}

// Package fakegithub is a loopback GitHub for tests, built from GitHub's GraphQL
// schema and REST documentation. It keeps state, counts requests and injects faults.
package fakegithub

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Token is the only token that the server accepts.
const Token = "fake-token"

// Server is a running fake. Its URL is the root of the REST API.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	state    State
	requests []string
	// stale is what a lagging list of releases shows.
	stale []Release
}

// Start serves a copy of state until Close is called.
func Start(state State) *Server {
	s := &Server{state: state.clone(), stale: slices.Clone(state.Releases)}
	s.state.Repository = cmp.Or(state.Repository, "example/project")
	routes := http.NewServeMux()
	routes.HandleFunc("POST /graphql", s.serveGraphQL)
	s.addRESTRoutes(routes)
	s.Server = httptest.NewUnstartedServer(s.guard(routes)) // the handlers read s.Server
	s.Start()
	return s
}

// Env returns the variables, as NAME=value, that point relnotes at the server.
func (s *Server) Env() []string {
	return []string{
		"GITHUB_API_URL=" + s.URL,
		"GITHUB_GRAPHQL_URL=" + s.URL + "/graphql",
		"GITHUB_REPOSITORY=" + s.State().Repository,
		"GH_TOKEN=" + Token,
	}
}

// State returns a copy of the present state.
func (s *Server) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.clone()
}

// Change alters the state, as a person might between two runs.
func (s *Server) Change(change func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.state.Lagging {
		s.stale = slices.Clone(s.state.Releases)
	}
	change(&s.state)
}

// Requests lists every request so far, failed ones too, as "METHOD /path".
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// guard counts, authenticates and fails requests, one at a time.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, r.Method+" "+r.URL.Path)
		if r.Header.Get("Authorization") != "Bearer "+Token {
			refuse(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		for _, fault := range s.state.Faults {
			if fault.hits(len(s.requests)) {
				if fault.Stored {
					next.ServeHTTP(httptest.NewRecorder(), r)
				}
				fault.answer(w)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// object is a JSON object. In a GraphQL answer its values may be resolvers.
type object map[string]any

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, object{"message": message})
}

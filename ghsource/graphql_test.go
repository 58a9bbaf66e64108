package ghsource

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

// answering returns a client whose every request gets this body, which the fake had no part in.
func answering(t *testing.T, body string) *Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
	t.Cleanup(server.Close)
	client, err := New(Repository{"github.com", "example", "project"}, fakegithub.Token, Options{APIURL: server.URL})
	succeeds(t, err)
	return client
}

func TestErrorsBesideData(t *testing.T) {
	const (
		data = `{"repository": {"f1": null, "f0": {
			"closingIssuesReferences": {"nodes": [null, {"repository": {"nameWithOwner": "example/project"}, "number": 7}]},
			"labels": null, "author": null, "mergeCommit": null,
			"repository": {"nameWithOwner": "example/project"}, "merged": true, "title": "Fix it", "number": 1}}}`
		linked = `"path": ["repository", "f0", "closingIssuesReferences", "nodes", 0]`
		saml   = `"type": "FORBIDDEN", "message": "Resource protected by organization SAML enforcement."`
	)
	for name, test := range map[string]struct{ problem, want string }{
		"no such number":        {problem: `"type": "NOT_FOUND", "path": ["repository", "f1"]`},
		"without a path":        {problem: `"type": "NOT_FOUND"`},
		"deleted author":        {problem: `"type": "NOT_FOUND", "path": ["repository", "f0", "author"]`},
		"deleted issue":         {problem: `"type": "NOT_FOUND", ` + linked},
		"another owner's issue": {problem: saml + ", " + linked},
		"this owner's policy":   {saml + `, "path": ["repository", "f1"]`, "SAML"},
		"missing permission":    {`"type": "FORBIDDEN", "message": "Resource not accessible by integration", ` + linked, "`issues: read`"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := answering(t, `{"errors": [{`+test.problem+`}], "data": `+data+`}`).PullRequests(t.Context(), []int{1, 2})
			if test.want != "" {
				fails(t, err, test.want)
				return
			}
			succeeds(t, err)
			equal(t, got, map[int]PullRequest{1: {Number: 1, Title: "Fix it", Merged: true, Closes: []Issue{{Number: 7}}}})
		})
	}
}

func TestMissingRepositoryWithoutAPath(t *testing.T) {
	_, err := answering(t, `{"data": {"repository": null}, "errors": [{"type": "NOT_FOUND"}]}`).PullRequests(t.Context(), []int{1})
	fails(t, err, "no repository example/project")
}

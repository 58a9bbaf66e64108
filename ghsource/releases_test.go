package ghsource

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func TestRetryLeavesAnotherToolsReleaseAlone(t *testing.T) {
	f := start(t, parse(t, "faults: [{request: 2, kind: '502'}]"))
	theirs := []fakegithub.Release{{Tag: "v1.0.0", Draft: true, Body: "Theirs"}}
	f.session.OnWait = func(string, time.Duration) {
		f.server.Change(func(state *fakegithub.State) { state.Releases = theirs })
	}
	_, err := f.SaveRelease(t.Context(), Release{Tag: "v1.0.0", Body: "Ours"}, true)
	fails(t, err, "something else has just created it")
	equal(t, f.server.State().Releases, theirs)
}

func TestTagCommitFollowsAnAnnotatedTagOfAnyName(t *testing.T) {
	f := start(t, parse(t, `tags: {"c#/v1.0.0+1": abc}`))
	for tag, want := range map[string]string{"c#/v1.0.0+1": "abc", "c": ""} {
		got, err := f.TagCommit(t.Context(), tag)
		succeeds(t, err)
		equal(t, got, want)
	}
}

func TestDraftsAreListedWhereGraphQLRefusesTheQuery(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{
			"/graphql":            `{"errors": [{"message": "Field 'release' doesn't exist on type 'Repository'"}]}`,
			"/repos/a/b":          `{"name": "b", "owner": {"login": "a"}}`,
			"/repos/a/b/releases": `[{"id": 7, "tag_name": "v1.0.0", "draft": true}]`,
		}[r.URL.Path])
	}))
	defer server.Close()
	client, err := New(Repository{Owner: "a", Name: "b"}, "token", Options{APIURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	if found, err := client.RecentReleases(t.Context(), []string{"v1.0.0"}); err != nil || len(found) != 1 {
		t.Errorf("got %+v, %v", found, err)
	}
}

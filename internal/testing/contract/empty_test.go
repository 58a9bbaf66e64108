package contract

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/gitea"
	"github.com/relnotes/relnotes/internal/forge/github"
	"github.com/relnotes/relnotes/internal/forge/gitlab"
	"github.com/relnotes/relnotes/internal/text/link"
)

type reply struct {
	status int
	body   string
}

// startForgetful returns a server that has a repository, a release and a label, and gives every write the reply.
func startForgetful(t *testing.T, r reply, writes *atomic.Int32) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body := "[]"
		switch last := path.Base(request.URL.Path); {
		case request.Method != http.MethodGet:
			writes.Add(1)
			w.WriteHeader(r.status)
			body = r.body
		case last == "kiln", last == "1":
			body = `{"id": 1, "name": "kiln", "full_name": "acme/kiln", "owner": {"login": "acme"}}`
		case last == "labels":
			body = `[{"id": 1, "name": "released"}]`
		}
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAReplyThatShowsNothingIsNoSuccess(t *testing.T) {
	type onWait = func(string, time.Duration)
	clients := map[link.Kind]func(url string, wait onWait) forge.Client{
		link.GitLab: func(url string, wait onWait) forge.Client { return must(gitlab.New(url, "acme/kiln", "t", wait)) },
		link.Gitea: func(url string, wait onWait) forge.Client {
			return must(gitea.New(link.Gitea, url, "acme/kiln", "t", wait))
		},
		link.GitHub: func(url string, wait onWait) forge.Client {
			repository := ghsource.Repository{Owner: "acme", Name: "kiln"}
			return github.New(must(ghsource.New(repository, "t", ghsource.Options{APIURL: url, OnWait: wait})))
		},
	}
	issue, pull := forge.Issue{Number: 1}, forge.Issue{Number: 1, PullRequest: true}
	errorOf := func(_ any, err error) error { return err }
	writes := map[string]func(context.Context, forge.Client) error{
		"release": func(ctx context.Context, c forge.Client) error {
			return errorOf(c.SaveRelease(ctx, forge.Release{Tag: "v1"}, true))
		},
		"edit release": func(ctx context.Context, c forge.Client) error {
			return errorOf(c.UpdateRelease(ctx, forge.Release{ID: 1, Tag: "v1"}))
		},
		"propose": func(ctx context.Context, c forge.Client) error {
			return errorOf(c.SavePullRequest(ctx, forge.PullRequest{Title: "a", HeadRef: "b", BaseRef: "c"}))
		},
		"edit proposal": func(ctx context.Context, c forge.Client) error {
			return errorOf(c.SavePullRequest(ctx, forge.PullRequest{Number: 1, Title: "a"}))
		},
		"comment":     func(ctx context.Context, c forge.Client) error { return c.Comment(ctx, issue, "a") },
		"label issue": func(ctx context.Context, c forge.Client) error { return c.AddLabel(ctx, issue, "released") },
		"label pull":  func(ctx context.Context, c forge.Client) error { return c.AddLabel(ctx, pull, "released") },
		"lock":        func(ctx context.Context, c forge.Client) error { return c.Lock(ctx, 1) },
	}
	replies := []reply{{200, ""}, {201, "{}"}, {202, ""}, {204, ""}, {200, "null"}, {200, "[]"}, {200, `{"ok": true}`}}
	for kind, connect := range clients {
		for name, write := range writes {
			for _, r := range replies {
				if name == "lock" && r.status == http.StatusNoContent && kind != link.GitLab {
					continue // which is how these forges confirm it
				}
				var sent atomic.Int32
				ctx, cancel := context.WithCancel(t.Context())
				// A retry shows that the reply did not count, and need not be waited for.
				err := write(ctx, connect(startForgetful(t, r, &sent), func(string, time.Duration) { cancel() }))
				if cancel(); err == nil || sent.Load() != 1 {
					t.Errorf("%s, %s, reply %v: the error is %v after %d writes", kind, name, r, err, sent.Load())
				}
			}
		}
	}
}

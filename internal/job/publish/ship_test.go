package publish

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/forge/github"
	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/text/link"
)

var links = link.Links{Kind: link.GitHub, URL: "https://github.com/example/project"}

// fixture is an issueWriter on a fake, with pauses and lines recorded.
type fixture struct {
	issueWriter
	t      *testing.T
	server *fakegithub.Server
	client forge.Client
	pauses []time.Duration
	lines  []string
}

func start(t *testing.T, stateYAML string, faults ...fakegithub.Fault) *fixture {
	t.Helper()
	state, err := fakegithub.Parse([]byte(stateYAML))
	succeeds(t, err)
	state.Faults = faults
	f := &fixture{t: t, server: fakegithub.Start(state)}
	t.Cleanup(f.server.Close)
	source, err := ghsource.New(ghsource.Repository{Owner: "example", Name: "project"}, fakegithub.Token,
		ghsource.Options{APIURL: f.server.URL})
	succeeds(t, err)
	f.client = github.New(source)
	f.issues, f.links = f.client, links
	f.out = func(line string) error {
		_, outcome, _ := strings.Cut(strings.TrimSpace(line), " ")
		f.lines = append(f.lines, outcome)
		return nil
	}
	f.pause = func(_ context.Context, _ string, d time.Duration) error {
		f.pauses = append(f.pauses, d)
		return nil
	}
	return f
}

// writes lists the requests that were meant to change something.
func (f *fixture) writes() (writes []string) {
	for _, request := range f.server.Requests() {
		if !strings.HasPrefix(request, "GET ") && request != "POST /graphql" {
			writes = append(writes, request)
		}
	}
	return writes
}

// survivesEveryFault fails each request of a job in turn, before and after the
// fake stores it. A passing fault must not show; after a fatal one, a rerun must
// end in the same state as a clean run.
func survivesEveryFault[T any](t *testing.T, state string, job func(*fixture) error, result func(fakegithub.State) T) {
	clean := start(t, state)
	succeeds(t, job(clean))
	for request := range len(clean.server.Requests()) {
		for _, kind := range []fakegithub.FaultKind{fakegithub.ServerError, fakegithub.SecondaryLimit, fakegithub.Fatal} {
			for _, stored := range []bool{false, true} {
				t.Run(fmt.Sprintf("request %d/%s/stored %t", request+1, kind, stored), func(t *testing.T) {
					f := start(t, state, fakegithub.Fault{Request: request + 1, Kind: kind, Stored: stored})
					if err := job(f); kind == fakegithub.Fatal {
						fails(t, err, "Injected fault")
					} else {
						succeeds(t, err)
						equal(t, result(f.server.State()), result(clean.server.State()))
					}
					succeeds(t, job(f))
					equal(t, result(f.server.State()), result(clean.server.State()))
				})
			}
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestWritesKeepToGitHubsLimits(t *testing.T) {
	f := start(t, "")
	var now time.Duration
	var times []time.Duration
	f.pause = func(_ context.Context, _ string, d time.Duration) error { now += d; return nil }
	for range 1200 {
		succeeds(t, f.write(t.Context(), func() error { times = append(times, now); return nil }))
	}
	for i, at := range times {
		if (i >= 1 && at-times[i-1] < time.Second) || (i >= 500 && at-times[i-500] < time.Hour) {
			t.Fatalf("write %d comes too early, at %s", i+1, at)
		}
	}
	equal(t, times[499], 499*time.Second)
}

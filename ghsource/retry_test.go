package ghsource

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

var passingFaults = []fakegithub.FaultKind{
	fakegithub.ServerError, fakegithub.BadGateway, fakegithub.TooManyRequests, fakegithub.PrimaryLimit, fakegithub.SecondaryLimit,
	fakegithub.LimitInBody, fakegithub.SecondaryInBody, fakegithub.TimeoutInBody, fakegithub.BrokenConnection,
}

func TestFaultMidwayGivesTheSameResult(t *testing.T) {
	state, numbers := merged(120)
	want, err := start(t, state).PullRequests(t.Context(), numbers)
	succeeds(t, err)
	for _, kind := range passingFaults {
		t.Run(string(kind), func(t *testing.T) {
			state.Faults = []fakegithub.Fault{{Request: 2, Kind: kind}}
			f := start(t, state)
			got, err := f.PullRequests(t.Context(), numbers)
			succeeds(t, err)
			equal(t, got, want)
			equal(t, len(f.waits), 1)
		})
	}
}

func TestBatchesShrink(t *testing.T) {
	state, numbers := merged(100)
	state.Faults = []fakegithub.Fault{{Request: 1, Kind: fakegithub.BadGateway}}
	state.MaxBatch = 30
	f := start(t, state)
	got, err := f.PullRequests(t.Context(), numbers)
	succeeds(t, err)
	equal(t, len(got), 100)
	equal(t, len(f.server.Requests()), 2+4) // 100 and 50 fail; then 25 each
}

func TestLastingFaultEndsInBoundedTime(t *testing.T) {
	const s = time.Second
	for _, test := range []struct {
		kind       fakegithub.FaultKind
		retryAfter string
		waits      []time.Duration
		message    string
	}{
		{fakegithub.BadGateway, "none", []time.Duration{s / 2, s, 2 * s, 4 * s}, "502 Bad Gateway, still after 5 attempts"},
		{fakegithub.TooManyRequests, "7", []time.Duration{7 * s, 7 * s, 7 * s, 7 * s}, "rate limit"},
		{fakegithub.SecondaryLimit, "none", []time.Duration{60 * s, 120 * s, 240 * s}, "rate limit"},
		{fakegithub.PrimaryLimit, "399", []time.Duration{400 * s}, "rate limit"},
		{fakegithub.PrimaryLimit, "2999", nil, "try again in 50m"},
		{fakegithub.Fatal, "none", nil, "400 Injected fault"},
	} {
		state, numbers := merged(101)
		state.Faults = []fakegithub.Fault{{Request: 2, Lasting: true, Kind: test.kind, RetryAfter: test.retryAfter}}
		f := start(t, state)
		got, err := f.PullRequests(t.Context(), numbers)
		fails(t, err, test.message)
		equal(t, len(got), 0)
		equal(t, f.waits, test.waits)
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	f := start(t, parse(t, "faults: [{request: 1, kind: '429', retry_after: '500'}]"))
	ctx, cancel := context.WithCancel(t.Context())
	f.session.Sleep, f.session.OnWait = nil, func(string, time.Duration) { cancel() }
	if _, err := f.PullRequests(ctx, []int{1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for state, want := range map[string]string{
		"repository: example/other":       "no repository example/project",
		"denied: ['pull-requests: read']": "`pull-requests: read`",
	} {
		_, err := start(t, parse(t, state)).PullRequests(t.Context(), []int{1})
		fails(t, err, want)
	}
	f := start(t, fakegithub.State{})
	client, err := New(f.repo, "expired", Options{APIURL: f.server.URL})
	succeeds(t, err)
	_, err = client.PullRequests(t.Context(), []int{1})
	fails(t, err, "rejected the token")
}

func TestAnswerThatIsNotGitHubsIsAnError(t *testing.T) {
	for body, want := range map[string]string{"": "empty", `{"data":{"repository":{}}}`: "incomplete", "<html>": "not GitHub's JSON"} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }))
		f := start(t, fakegithub.State{})
		f.graphQLURL = proxy.URL
		_, err := f.PullRequests(t.Context(), []int{1})
		fails(t, err, want)
		proxy.Close()
	}
}

func TestFakeRefusesWhatGitHubRefuses(t *testing.T) {
	state, _ := merged(1)
	f := start(t, state)
	for field, want := range map[string]string{
		"pullRequest(number: 1) { labels { nodes { name } } }":             "between 1 and 100",
		"pullRequest(number: 1) { labels(first: 101) { nodes { name } } }": "between 1 and 100",
		"pullRequest(number: 4294967296) { number }":                       "invalid value",
		`object(oid: "abc") { oid }`:                                       "GitObjectID",
	} {
		_, err := queryOne[struct{}](t.Context(), f.Client, field)
		fails(t, err, want)
	}
	if !fakegithub.HasSchema() {
		t.Skip(fakegithub.SchemaVariable + " is not set, so queries are not checked against GitHub's schema")
	}
	_, err := queryOne[struct{}](t.Context(), f.Client, "pullRequest(id: 1) { number }")
	fails(t, err, "Unknown argument")
}

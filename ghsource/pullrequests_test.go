package ghsource

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

// fixture is a client on a fake, with pauses recorded instead of taken.
type fixture struct {
	*Client
	server *fakegithub.Server
	waits  []time.Duration
}

func start(t *testing.T, state fakegithub.State) *fixture {
	t.Helper()
	f := &fixture{server: fakegithub.Start(state)}
	t.Cleanup(f.server.Close)
	var err error
	f.Client, err = New(Repository{"github.com", "example", "project"}, fakegithub.Token, Options{
		APIURL: f.server.URL,
		OnWait: func(_ string, d time.Duration) { f.waits = append(f.waits, d) },
	})
	if err != nil {
		t.Fatal(err)
	}
	f.session.Sleep = func(context.Context, time.Duration) error { return nil }
	return f
}

func parse(t *testing.T, text string) fakegithub.State {
	t.Helper()
	state, err := fakegithub.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func commitID(n int) string { return fmt.Sprintf("%040x", n) }

// merged returns a state with pull requests 1 to count, and their numbers.
func merged(count int) (state fakegithub.State, numbers []int) {
	for n := 1; n <= count; n++ {
		pr := fakegithub.PullRequest{MergeCommit: commitID(n)}
		pr.Number, pr.Title = n, fmt.Sprint("Change ", n)
		state.PullRequests, numbers = append(state.PullRequests, pr), append(numbers, n)
	}
	return state, numbers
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
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), fakegithub.Token) {
		t.Errorf("got error %v, want one with %q and no token", err, want)
	}
}

func TestPullRequests(t *testing.T) {
	f := start(t, parse(t, `
repository: example/renamed
former_name: example/project
pull_requests:
- {number: 1, title: Add x, body: "a\r\nb", labels: [kind/bug], author: contributor-1, head: x, merge_commit: abc, closes: [4, 5]}
- {number: 2, author: dependabot, bot: true, base: release-1}
- {number: 3, open: true, merge_commit: trial}
issues:
- {number: 4, title: No x, locked: true}
- {number: 5, open: true, repository: example/other}
`))
	got, err := f.PullRequests(t.Context(), []int{3, 1, 2, 1, 4, 99, 0, -1, 1 << 40})
	succeeds(t, err)
	equal(t, got, map[int]PullRequest{
		1: {
			Number: 1, Title: "Add x", Body: "a\r\nb", Labels: []string{"kind/bug"}, Author: "contributor-1",
			Merged: true, BaseRef: "main", HeadRef: "x", MergeCommit: "abc",
			Closes: []Issue{{Number: 4, Title: "No x", Closed: true, Locked: true}, {Repository: "example/other", Number: 5}},
		},
		2: {Number: 2, Author: "dependabot", Bot: true, Merged: true, BaseRef: "release-1"},
		3: {Number: 3, BaseRef: "main"},
	})
	equal(t, len(f.server.Requests()), 1)
}

func TestLongListsAreReadWhole(t *testing.T) {
	state, numbers := merged(1)
	for n := 2; n < 232; n++ {
		pr := &state.PullRequests[0]
		pr.Labels, pr.Closes = append(pr.Labels, fmt.Sprint(n)), append(pr.Closes, n)
		state.Issues = append(state.Issues, fakegithub.Issue{Conversation: fakegithub.Conversation{Number: n}})
	}
	got, err := start(t, state).PullRequests(t.Context(), numbers)
	succeeds(t, err)
	equal(t, got[1].Labels, state.PullRequests[0].Labels)
	equal(t, len(got[1].Closes), 230)
}

func TestRequestsScaleWithTheRange(t *testing.T) {
	state, all := merged(1000)
	for _, count := range []int{0, 20, 101, 450} {
		f := start(t, state)
		var ids []string
		for _, n := range all[:count] {
			ids = append(ids, commitID(n))
		}
		ofCommits, err := f.PullRequestsOfCommits(t.Context(), ids)
		succeeds(t, err)
		prs, err := f.PullRequests(t.Context(), all[:count])
		succeeds(t, err)
		equal(t, []int{len(ofCommits), len(prs), len(f.server.Requests())}, []int{count, count, 2 * ((count + 99) / 100)})
	}
}

func TestCommitBelongsToTheMergedPullRequestOfThisRepository(t *testing.T) {
	var state fakegithub.State
	for n := 1; n <= 47; n++ {
		pr := fakegithub.PullRequest{Commits: []string{commitID(1)}}
		pr.Number, pr.Open = n, n < 46
		if n == 46 {
			pr.Repository = "fork/project"
		}
		if n < 47 {
			pr.Commits = append(pr.Commits, commitID(2))
		}
		state.PullRequests = append(state.PullRequests, pr)
	}
	got, err := start(t, state).PullRequestsOfCommits(t.Context(), []string{commitID(1), commitID(2), commitID(3)})
	succeeds(t, err)
	equal(t, got, map[string]int{commitID(1): 47})
}

func TestCommitBelongsToThePullRequestThatMadeIt(t *testing.T) {
	state, _ := merged(2)
	state.PullRequests[0].Commits = []string{commitID(2)} // develop, merged into main later
	f := start(t, state)
	got, err := f.PullRequestsOfCommits(t.Context(), []string{commitID(2)})
	succeeds(t, err)
	equal(t, got, map[string]int{commitID(2): 2})

	_, err = f.PullRequestsOfCommits(t.Context(), []string{`abc") { oid }`})
	fails(t, err, "not a full commit id")
}

func TestPullRequestsClosing(t *testing.T) {
	f := start(t, parse(t, `
pull_requests:
- {number: 1, closes: [10], open: true}
- {number: 3, closes: [10]}
- {number: 2, closes: [10]}
- {number: 4, closes: [10], repository: example/other}
- {number: 5, merge_commit: "`+commitID(5)+`"}
issues:
- {number: 10}
- {number: 11, closed_by_commit: "`+commitID(5)+`"}
- {number: 12, open: true}
`))
	for issue, want := range map[int][]int{10: {2, 3}, 11: {5}, 12: nil, 13: nil, 1: nil} {
		got, err := f.PullRequestsClosing(t.Context(), issue)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("#%d: got %v, %v; want %v", issue, got, err, want)
		}
	}
}

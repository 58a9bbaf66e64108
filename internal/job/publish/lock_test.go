package publish

import (
	"fmt"
	"testing"
	"time"
)

func (f *fixture) lockDue(farewell string) error {
	due, err := dueIssues(f.t.Context(), f.client, time.Date(2024, 6, 1, 0, 0, 0, 0, time.UTC), []string{"Keep-Open"})
	if err != nil {
		return err
	}
	return f.lock(f.t.Context(), due, farewell)
}

func TestLockTakesOnlyClosedQuietIssues(t *testing.T) {
	state := `
max_page: 60
issues:
- {number: 1, closed: 2024-01-01, updated: 2024-05-01}
- {number: 2, closed: 2024-07-01, updated: 2024-07-01}
- {number: 3, closed: 2024-01-01, updated: 2024-07-01}
- {number: 4, labels: [keep-open]}
- {number: 5, open: true}
- {number: 6, comments: ["<!-- relnotes:lock v1 -->"], commented: 2024-07-01, updated: 2024-07-02} # unlocked by hand
- {number: 7, comments: ["<!-- relnotes:lock v1 -->"], commented: 2024-07-01, updated: 2024-07-01} # a failed run
`
	for number := 8; number < 150; number++ {
		state += fmt.Sprintf("- {number: %d, locked: true}\n", number)
	}
	f := start(t, state+"- {number: 150}\n")
	succeeds(t, f.lockDue(""))
	const issues = "PUT /repos/example/project/issues/"
	equal(t, f.writes(), []string{issues + "1/lock", issues + "7/lock", issues + "150/lock"})
}

func TestLockSurvivesEveryFault(t *testing.T) {
	const state = "issues: [{number: 1}, {number: 2}]"
	job := func(f *fixture) error { return f.lockDue("Please open a new issue.") }
	f := start(t, state)
	succeeds(t, job(f))
	want := []string{"Please open a new issue.\n\n<!-- relnotes:lock v1 -->", "locked"}
	equal(t, said(f.server.State()), map[int][]string{1: want, 2: want})
	survivesEveryFault(t, state, job, said)
}

package notes_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// pr is a squashed pull request. Labels are separated by commas and files by spaces.
type pr struct {
	title, body, labels, files string
	// message is the body of its commit, and subject that commit's subject if it is not the title.
	message, subject string
	branch, author   string
}

func (p pr) change(number int) *history.Change {
	author := cmp.Or(p.author, "contributor-1")
	commit := &git.Commit{ID: fmt.Sprintf("%040d", number), Subject: cmp.Or(p.subject, p.title), Body: p.message, Author: git.Person{Name: author, Email: author + "@example.org"}}
	change := &history.Change{
		PullRequest: forge.PullRequest{Number: number, Title: cmp.Or(p.title, "Rework the cache"), Body: p.body, HeadRef: p.branch, Bot: classify.IsBot(author)},
		Landing:     &git.Commit{ID: strings.Repeat("f", 40)}, Commits: []*git.Commit{commit},
	}
	if p.labels != "" {
		change.Labels = strings.Split(p.labels, ",")
	}
	for file := range strings.FieldsSeq(cmp.Or(p.files, "app.go")) {
		change.Files = append(change.Files, git.File{Path: file})
	}
	return change
}

// decide numbers prs from 1, oldest first.
func decide(t testing.TB, scope notes.Scope, prs ...pr) notes.Result {
	t.Helper()
	var changes []*history.Change
	for i, p := range prs {
		changes = append(changes, p.change(i+1))
	}
	return decideChanges(t, scope, changes...)
}

func decideChanges(t testing.TB, scope notes.Scope, changes ...*history.Change) notes.Result {
	t.Helper()
	result, err := notes.Decide(changes, scope)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// entryOf returns the first entry that p has, or would have if it were listed.
func entryOf(t *testing.T, scope notes.Scope, p pr) changelog.Entry {
	t.Helper()
	return decide(t, scope, p).Decisions[0].Entries[0]
}

// summary is the entries' texts, and then the reasons for omissions in brackets.
func summary(result notes.Result) string {
	var parts []string
	for _, entry := range result.Entries {
		parts = append(parts, entry.WithRemark().Text)
	}
	for _, omission := range result.Omitted {
		parts = append(parts, "["+omission.Reason+"]")
	}
	return strings.Join(parts, " | ")
}

// fenced writes ”' for three backticks, which a raw string can't hold.
func fenced(text string) string { return strings.ReplaceAll(text, "'''", "```") }

func block(note string) string { return "```release-note\n" + note + "\n```\n" }

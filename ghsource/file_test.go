package ghsource

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestReadPullRequestsAsShellsSaveThem(t *testing.T) {
	const list = `[
{"number": 1, "title": "Café", "body": null, "labels": [{"id": "x", "name": "bug"}], "author": {"login": "contributor-1"}},
{"number": 2, "author": {"login": "app/dependabot", "is_bot": true}, "state": "OPEN"},
{"number": 3, "author": {"login": "app/", "is_bot": true}, "state": "MERGED", "mergeCommit": {"oid": "abc"}}
]`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(list, "\n", "\r\n"))
	succeeds(t, err)
	for _, text := range []string{list, "\ufeff" + list, utf16} {
		got, err := ReadPullRequests(strings.NewReader(text))
		succeeds(t, err)
		equal(t, got, []PullRequest{
			{Number: 1, Title: "Café", Labels: []string{"bug"}, Author: "contributor-1", Merged: true},
			{Number: 2, Author: "dependabot", Bot: true},
			{Number: 3, Merged: true, MergeCommit: "abc"},
		})
	}
}

func TestReadPullRequestsNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "line 1: unexpected end",
		"[\n{\"number\": 1,}]":       "line 2: invalid character",
		"[\n\n{\"number\": \"1\"}]":  "line 3: unexpected string in number",
		`{"number": 1}`:              "unexpected object; expected the list",
		`[{"title": "x"}]`:           "item 1 has no number",
		"[{\"title\": \"Caf\xe9\"}]": "not UTF-8",
	} {
		_, err := ReadPullRequests(strings.NewReader(text))
		fails(t, err, want)
	}
}

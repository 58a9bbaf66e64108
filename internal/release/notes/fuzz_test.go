package notes_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

func FuzzDescription(f *testing.F) {
	for _, c := range blockCases {
		f.Add("fix(aws)!: crash on start", fenced(c.body))
	}
	f.Add("⚠️ [a] b - Bump x from 1 to 2…", "…rest\n\nBREAKING CHANGE: Use y\n\n- z")
	f.Fuzz(func(t *testing.T, title, body string) {
		scope := notes.Scope{Areas: clouds}
		result := decide(t, scope, pr{title: title, body: body})
		if (len(result.Entries) == 0) == (len(result.Omitted) == 0) {
			t.Fatalf("listed and omitted, or neither: %+v", result)
		}
		for _, entry := range result.Entries {
			if entry.Text == "" || entry.Kind == "" || !entry.Cites(1) {
				t.Fatalf("an incomplete entry: %+v", entry)
			}
		}
		if strings.Contains(body, "\r") {
			return
		}
		if windows := decide(t, scope, pr{title: title, body: strings.ReplaceAll(body, "\n", "\r\n")}); summary(windows) != summary(result) {
			t.Fatalf("%q with CRLF, %q with LF", summary(windows), summary(result))
		}
	})
}

func TestDescriptionLimit(t *testing.T) {
	decide(t, notes.Scope{}, pr{body: strings.Repeat("x", 1<<20)})
	_, err := notes.Decide([]*history.Change{pr{body: strings.Repeat("x", 1<<20+1)}.change(7)}, notes.Scope{})
	if err == nil || !strings.Contains(err.Error(), "#7") || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v, want an error that names the pull request and the limit", err)
	}
}

// BenchmarkPathological shows the same MB/s at both sizes as long as time is linear.
func BenchmarkPathological(b *testing.B) {
	asTitle := func(text string) pr { return pr{title: text} }
	asBody := func(text string) pr { return pr{body: text + "\n" + block("BREAKING")} }
	asNote := func(text string) pr { return pr{body: block(text)} }
	for _, c := range []struct {
		name, unit string
		place      func(string) pr
	}{
		{"comments", "<!--\n", asBody}, {"fences", "```a\n", asBody}, {"blocks", "```release-note\n```go\n", asBody},
		{"markers", "BREAKING CHANGE: no\n", asBody}, {"questions", "BREAKING CHANGE:\nno\n", asBody},
		{"items", "- a\n", asNote}, {"hints", "<!--\n", asNote}, {"links", "[a](", asNote}, {"nesting", "> - ", asNote}, {"tables", "a|b\n", asNote},
		{"scopes", "a: ", asTitle}, {"tildes", "~a`", asTitle}, {"mentions", "@a http://.", asTitle}, {"updates", "update a to ", asTitle},
	} {
		for _, size := range []int{50_000, 500_000} {
			b.Run(c.name+"/"+strconv.Itoa(size), func(b *testing.B) {
				p := c.place(strings.Repeat(c.unit, size/len(c.unit)))
				b.SetBytes(int64(size))
				for b.Loop() {
					decide(b, notes.Scope{}, p)
				}
			})
		}
	}
}

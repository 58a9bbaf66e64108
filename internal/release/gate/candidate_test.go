package gate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
)

func citing(pr int) changelog.Refs { return changelog.Refs{PRs: []int{pr}} }

func prefixed(prefix string) func(string) string {
	return func(version string) string { return prefix + version }
}

// removal is a flag or a Go name that #1 removed.
func removal(pkg, name, file string) surface.Item {
	item := surface.Item{Breaks: true, File: file}
	item.Type, item.Source, item.Name, item.Change, item.Refs = surface.GoAPI, pkg, name, changelog.Removed, citing(1)
	if strings.HasPrefix(name, "-") {
		item.Type = changelog.Flag
	}
	return item
}

func wantFindingLines(t *testing.T, findings []finding.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, found := range findings {
		got = append(got, found.String())
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestGateReportsAChangeOnceWhereItIsWritten(t *testing.T) {
	c := Candidate{
		Previous: "1.2.0", Version: "1.3.0", TagFor: prefixed("app/v"), File: "CHANGELOG.md",
		Written: []changelog.Item{{Entry: changelog.Entry{Text: "Rename x", Breaking: true, Refs: citing(2)}, Line: 7, Column: 3}},
		Generated: []changelog.Entry{
			{Text: "Rename", Breaking: true, Refs: changelog.Refs{PRs: []int{1}, Backports: []int{2}}},
			{Text: "Drop y", Kind: changelog.Removed, Refs: changelog.Refs{Commits: []string{"0123456789"}}},
		},
	}
	wantFindingLines(t, Gate(c, nil),
		`CHANGELOG.md:7:3: error: #2 "Rename x" is a breaking change, so app/v1.3.0 is too small; it needs app/v2.0.0, or check.policy: kubernetes if minor releases may break [version-breaking]`,
		`warning: commit 0123456 "Drop y" removes something and is not marked breaking; if users relied on it, it needs app/v2.0.0, not app/v1.3.0 [version-removal]`)
}

func TestGateNeverFailsOnAGuess(t *testing.T) {
	c := Candidate{Previous: "1.2.0", Version: "1.2.1", Generated: []changelog.Entry{
		{Text: "Add x", Kind: changelog.Added, Refs: citing(1)},
		{Text: "Add y", Kind: changelog.Added, KindGuessed: true, Refs: citing(2)},
		{Text: "Drop z", Kind: changelog.Removed, KindGuessed: true, Refs: citing(3)},
	}}
	wantFindingLines(t, Gate(c, finding.Severities{"version-feature": finding.Error, "version-removal": finding.Off}),
		`error: #1 "Add x" is listed as added, and 1.2.1 is a patch release; it needs 1.3.0 [version-feature]`,
		`note: #2 "Add y" is listed as added, and 1.2.1 is a patch release; it needs 1.3.0 (its kind is a guess) [version-feature]`)
}

func TestGoBreakIsDeclared(t *testing.T) {
	breaking := func(text string) changelog.Entry { return changelog.Entry{Text: text, Breaking: true} }
	tests := []struct {
		name  string
		entry changelog.Entry
		want  bool
	}{
		{"Client.Close", changelog.Entry{Breaking: true, Refs: citing(1)}, true},
		{"Client.Close", changelog.Entry{Kind: changelog.Removed, Refs: citing(1)}, true},
		{"Client.Close", changelog.Entry{Text: "Remove dead code", Kind: changelog.Removed, KindGuessed: true, Refs: citing(1)}, false},
		{"Client.Close", changelog.Entry{Text: "Speed up `Close`", Kind: changelog.Changed, Refs: citing(1)}, false},
		{"Client.Close", breaking("Drop Client.Close."), true},
		{"Client.Close", breaking("Drop `Close`"), true},
		{"Client.Close", breaking("Close files sooner"), false},
		{"Client.CloseAll", breaking("Rename CloseAll"), true},
		{"Client.CloseAll", breaking("Rename CloseAllFiles"), false},
		{"Open", breaking("Drop lib.Open"), true},
		{"", breaking("Drop pkg/lib"), true},
		{"--trial-interval", changelog.Entry{Text: "Remove trial-interval", Kind: changelog.Removed, KindGuessed: true}, true},
		{"--trial-interval", changelog.Entry{Breaking: true, Migration: "Stop passing `--trial-interval=1m`."}, true},
		{"--trial-interval", breaking("Drop --max-trial-interval"), false},
		{"--trial-interval", changelog.Entry{Text: "Drop dead code.", Remark: "removes `--trial-interval`", Kind: changelog.Removed, KindGuessed: true}, false},
		{"--all", breaking("Drop all plugins"), false},
	}
	for _, test := range tests {
		c := Candidate{Previous: "1.0.0", Version: "2.0.0", Generated: []changelog.Entry{test.entry}}
		b := removal("pkg/lib", test.name, "")
		if got := Breaks(c, []surface.Item{b}, false, nil)[0]; (got.Severity == finding.Note) != test.want {
			t.Errorf("with %+v: %s", test.entry, got)
		}
	}
}

func TestGoBreaksAreGroupedByChange(t *testing.T) {
	var breaks []surface.Item
	for i := range 8 {
		breaks = append(breaks, removal("lib", fmt.Sprint("F", i), "lib/a.go"))
	}
	changed := removal(".", "G", "g.go")
	changed.Change, changed.From, changed.To, changed.Line, changed.Refs = changelog.Changed, "int", "bool", 4, citing(2)
	breaks = append(breaks, changed, removal(".", "--fast", "main.go"))
	c := Candidate{Previous: "0.1.0", Version: "0.1.1", TagFor: prefixed("v"), Generated: []changelog.Entry{{Breaking: true, Refs: citing(2)}}}

	wantFindingLines(t, Breaks(c, breaks, false, finding.Severities{"go-flag-removed": finding.Error}),
		"main.go: error: #1 removed the flag --fast; no entry declares it, and it needs v0.2.0, not v0.1.1 [go-flag-removed]",
		"lib/a.go: warning: #1 broke lib.F0, lib.F1, lib.F2, lib.F3, lib.F4, lib.F5 and 2 more (--each lists them); no entry declares it, and it needs v0.2.0, not v0.1.1 [go-api-break]",
		"g.go:4:1: warning: #2 changed G from int to bool, as the notes say; it needs v0.2.0, not v0.1.1 [go-api-break]")
	if got := Breaks(c, breaks, true, nil); len(got) != len(breaks) {
		t.Errorf("each gave %d findings for %d breaks", len(got), len(breaks))
	}
}

func TestNameEntryIsPlainText(t *testing.T) {
	entry := changelog.Entry{Text: `Escape \<b> for [CVE-2024-0001](https://example.org/a).`, Refs: citing(1)}
	if got, want := NameEntry(entry, link.Links{Kind: link.GitLab}), `!1 "Escape <b> for CVE-2024-0001"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

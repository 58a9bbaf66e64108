package terminal

import (
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"github.com/relnotes/relnotes/internal/text/finding"
)

// ownCodes are the styles and the links to the web that this package writes.
var ownCodes = regexp.MustCompile("\x1b\\[[0-9;]*m|\x1b]8;;(?:https?://[^\x00-\x1f\x7f]*)?\x1b\\\\")

func TestMarkdownReadsAsText(t *testing.T) {
	const notes = "# Kiln 1.1\n\n## General\n\n" +
		"- Let a firing cool down *slowly* with `--cool-down`. [#41](https://example.org/pull/41)\n" +
		"  1. First \\<step\\>\n  2. Second\n\n" +
		"<!-- a comment -->\n<details><summary>2 updates</summary>\n\n> Quoted\n\n```sh\nkiln  --hot\n```\n\n</details>\n\n" +
		"| a | b |\n|---|---|\n| c | d |\n"
	const want = "Kiln 1.1\n\nGeneral\n\n• Let a firing cool down\n  slowly with --cool-down. #41\n  1. First <step>\n  2. Second\n\n" +
		"2 updates\n\n│ Quoted\n\n  kiln  --hot\n\na │ b\nc │ d\n"
	got := Markdown(notes, 30)
	if text := ownCodes.ReplaceAllString(got, ""); text != want {
		t.Errorf("got\n%s\nwant\n%s", text, want)
	}
	if link := "\x1b]8;;https://example.org/pull/41\x1b\\\x1b[34m#41"; !strings.Contains(got, link) {
		t.Errorf("#41 is no link in %q", got)
	}
}

func FuzzMarkdownCannotSteerTheTerminal(f *testing.F) {
	for _, notes := range []string{
		"- \x1b[2J &#27;[2J `\x1b]0;x\x07`", "[a](file:///etc/hosts) [b](https://example.org/&#27;]0;&#7;) <x:y>", "<p>\x1b\n\n-\n\n>",
	} {
		f.Add(notes)
	}
	f.Fuzz(func(t *testing.T, notes string) {
		text := ownCodes.ReplaceAllString(Markdown(notes, 20), "")
		if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%q", text)
		}
	})
}

func TestStylesChangeNoText(t *testing.T) {
	const diff = "--- a\n+++ a\n@@ -1 +1 @@\n-old\n+new\n same\n"
	found := finding.Finding{File: "a.md", Line: 2, Rule: "date", Severity: finding.Error, Message: "an error: here"}
	for styled, want := range map[string]string{
		Diff(diff): diff, Findings([]finding.Finding{found}): found.String() + "\n", Notice("warning: hot"): "warning: hot",
	} {
		if styled == want || ownCodes.ReplaceAllString(styled, "") != want {
			t.Errorf("%q is styled as %q", want, styled)
		}
	}
	if list := "- a list\n+ and more\n"; Diff(list) != list {
		t.Error("a list is taken for a diff")
	}
}

func TestProgressShowsOnlyLongWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		p := &Progress{out: &out, width: 20}
		p.Set("quick")
		p.Set("")
		p.Set("release 1 of 2")
		p.Set("release 2 of 2, and more")
		time.Sleep(redrawAfter + time.Millisecond)
		p.Around(func() { out.WriteString("a notice\n") })
		p.Set("")
		time.Sleep(time.Minute)
		if want := "release 2 of 2, and\r\x1b[2Ka notice\n"; out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	})
}

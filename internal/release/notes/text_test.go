package notes_test

import (
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/fragments"
)

const fromTitle = "Rework the cache."

var blockCases = []struct{ name, body, want string }{
	{"quoted NONE", block(`"NONE"`), "[none]"},
	{"curly quotes", block("“None”."), "[none]"},
	{"lower case and space", block("  none "), "[none]"},
	{"N/A", block("N/A"), "[none]"},
	{"the type none", "'''release-note:none\n'''", "[none]"},
	{"a sentence that starts with None", block("None of the flags changed"), "None of the flags changed"},
	{"NONE beside a note", block("NONE") + block("Add x"), "Add x"},
	{"plural fence", "'''release-notes\nAdd x\n'''", "Add x"},
	{"capitals, a space and tildes", "~~~ Release Note\nAdd x\n~~~", "Add x"},
	{"after an untagged fence", "'''\nmake test\n'''\n" + block("Add x"), "Add x"},
	{"after a fence that is not closed", "'''\nmake test\n\n" + block("Add x"), "Add x"},
	{"LF", block("Add x\nand y"), "Add x\nand y"},
	{"CRLF and a BOM", "\uFEFF'''release-note\r\nAdd x\r\nand y\r\n'''\r\n", "Add x\nand y"},
	{"indented", "1. Note:\n   '''release-note\n   Add x\n   '''", "Add x"},
	{"indented code", block("List things:\n    # list things\n    tool list"), "List things:\n\n'''text\n# list things\ntool list\n'''"},
	{"code inside", block("Run:\n'''sh\ntool list\n'''\nonce."), "Run:\n\n'''sh\ntool list\n'''\n\nonce."},
	{"on one line", "'''release-note Add x'''", "Add x"},
	{"closed at the end of the text", "'''release-note\nAdd x'''\nOther text", "Add x"},
	{"never closed", "'''release-note\nAdd x\n\n#### Other text", "Add x"},
	{"closed by the next", "'''release-note\nAdd x\n" + block("Add y"), "Add x | Add y"},
	{"empty", block(""), fromTitle},
	{"only a hint", block("<!-- Write\nyour note -->"), fromTitle},
	{"a hint and a note", block("<!-- Write here -->\nAdd x"), "Add x"},
	{"a template's example", "<!--\n" + block("NONE") + "-->\n", fromTitle},
	{"quoted in a longer fence", "`'''md\n" + block("NONE") + "`'''", fromTitle},
	{"after a comment that is not closed", "<!-- hint\n" + block("Add x"), "Add x"},
	{"a list is several notes", block("- Add x\n  and z\n- Fix y"), "Add x\nand z | Fix y"},
	{"a list under a sentence is one", block("Add:\n- x\n- y"), "Add:\n- x\n- y"},
	{"the same note twice", block("Add x") + block("Add x"), "Add x"},
	{"a new thing's name", "'''release-note:new-data-source\napp_user\n'''", "New data source: app_user"},
	{"headings, HTML and mentions", block("# Add <b> for @someone\n\n## Why"), "Add \\<b> for `@someone`\n\n**Why**"},
}

func TestBlocks(t *testing.T) {
	for _, c := range blockCases {
		if got := summary(decide(t, notes.Scope{}, pr{body: fenced(c.body)})); got != fenced(c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, fenced(c.want))
		}
	}
}

func TestWhereTheTextComesFrom(t *testing.T) {
	for _, c := range []struct{ name, backport, body, fragment, message, want string }{
		{"the backport's note", block("A"), block("B"), "C", block("D"), "A"},
		{"the backport's NONE", block("NONE"), block("B"), "", "", "[none]"},
		{"the original's, past an empty block", block(""), block("B"), "C", block("D"), "B"},
		{"a fragment of bare text", "", "", "C\r\n", block("D"), "C"},
		{"a fragment of blocks", "", "", block("C") + block("E"), "", "C | E"},
		{"a fragment beside NONE", "", block("NONE"), "C", "", "C"},
		{"the commit message", "", "", "", block("D"), "D"},
		{"the title", "", "Prose", "", "Prose", fromTitle},
	} {
		change := pr{body: c.body, message: c.message}.change(1)
		change.Backport = &forge.PullRequest{Number: 2, Body: c.backport}
		scope := filed(change, fragments.Note{Text: c.fragment, Blocks: true})
		if got := summary(decideChanges(t, scope, change)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTitles(t *testing.T) {
	scope := notes.Scope{Component: config.Component{Name: "node-scaler", Title: "Node Scaler"}, Version: "1.2.0", Areas: clouds}
	for _, c := range []struct {
		pr
		want string
	}{
		{pr{title: "Handle </details> in __init__"}, `Handle \</details> in \_\_init\_\_.`},
		{pr{title: "Handle `</details>`"}, "Handle `</details>`."},
		{pr{title: "Fix the @cached decorator"}, "Fix the `@cached` decorator."},
		{pr{title: "feat(cli): add a flag"}, "cli: add a flag."},
		{pr{title: "fix(aws): page through groups"}, "Page through groups."},
		{pr{title: "AWS(feat): tag groups"}, "Tag groups."},
		{pr{title: "[NS] [WIP] adding a flag"}, "Add a flag."},
		{pr{title: "Node Scaler 1.2.0 - update the client"}, "Update the client."},
		{pr{title: "Adding a node no longer fails"}, "Adding a node no longer fails."},
		{pr{title: "⚡️ dns lookups are cached"}, "DNS lookups are cached."},
		{pr{title: "baseURI is read once"}, "baseURI is read once."},
		{pr{title: "fix: crash on start"}, "Fix crash on start."},
		{pr{title: "fix: Connection pool leaks"}, "Fix connection pool leaks."},
		{pr{title: "fix: missing quotes when args is a map"}, "Fix missing quotes when args is a map."},
		{pr{title: "fix: avoid a crash"}, "Avoid a crash."},
		{pr{title: "fix: the parser now takes tabs"}, "The parser now takes tabs."},
		{pr{title: "修复缓存"}, "修复缓存"},
		{pr{title: "Fix/empty-groups"}, "Fix empty groups."},
		{pr{title: "Read the whole…", subject: "Read the whole list"}, "Read the whole list."},
		{pr{title: "Read the wh…", message: "* Read the whole list\n\n* Address the review"}, "Read the whole list."},
		{pr{title: "Read the wh…", body: "…ole list\n\nMore"}, "Read the whole list."},
		{pr{title: "Fixes #12", subject: "Close idle connections"}, "Close idle connections."},
		{pr{title: "Update main.go", branch: "close-idle-connections"}, "Close idle connections."},
		{pr{title: " "}, "Untitled change."},
		{pr{title: "build(deps-dev): bump lib", author: "dependabot[bot]", message: "Bumps [lib](https://example.org) from 1.0 to 1.1.\n- Notes"}, "Bump lib from 1.0 to 1.1."},
	} {
		if got := entryOf(t, scope, c.pr).Text; got != c.want {
			t.Errorf("%q: got %q, want %q", c.title, got, c.want)
		}
	}
}

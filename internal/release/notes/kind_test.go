package notes_test

import (
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
)

func TestKindPrecedence(t *testing.T) {
	scope := notes.Scope{Config: config.Config{Labels: config.Labels{Changed: []string{"area/compatibility"}}}}
	for _, c := range []struct {
		pr
		want    changelog.Kind
		guessed bool
	}{
		{pr{body: fenced("'''release-note:Bug\nRemove x\n'''"), labels: "security", title: "feat: drop x"}, changelog.Fixed, false},
		{pr{body: fenced("'''release-note:new-resource\nx\n'''"), labels: "bug"}, changelog.Added, false},
		{pr{body: block("Remove x"), labels: "security", title: "feat: drop x"}, changelog.Security, false},
		{pr{labels: "kind/feature,Area/Compatibility"}, changelog.Changed, false},
		{pr{labels: "kind/bug,kind/feature"}, changelog.Added, false},
		{pr{labels: "kind/feature,kind/deprecation"}, changelog.Deprecated, false},
		{pr{body: block("Remove x"), title: "feat: drop x"}, changelog.Added, false},
		{pr{title: "perf: avoid a copy"}, changelog.Changed, false},
		{pr{title: "🐛 Add a lock"}, changelog.Fixed, false},
		{pr{body: block("Remove x"), title: "Add y"}, changelog.Removed, true},
		{pr{body: block("X is faster"), title: "chore: add y"}, changelog.Added, true},
		{pr{subject: "fix: close it", branch: "feature/x"}, changelog.Fixed, true},
		{pr{branch: "feature/x"}, changelog.Added, true},
		{pr{title: "Update module x to v2 [SECURITY]", author: "renovate[bot]"}, changelog.Security, true},
		{pr{labels: "new,size/XL"}, changelog.Changed, true},
	} {
		if got := entryOf(t, scope, c.pr); got.Kind != c.want || got.KindGuessed != c.guessed {
			t.Errorf("%+v: got %s, guessed %t; want %s, %t", c.pr, got.Kind, got.KindGuessed, c.want, c.guessed)
		}
	}
}

func TestKindByWording(t *testing.T) {
	for want, titles := range map[changelog.Kind][]string{
		changelog.Added:      {"Added a flag", "New resource: x", "`app_user` - support for tags", "Add a vulnerability scanner", "Add a --no-crash flag", "Make it configurable"},
		changelog.Fixed:      {"Fixes paging", "api: don’t retry twice", "Add missing quotes", "Add a lock to prevent a race", "Read tags correctly"},
		changelog.Removed:    {"Drop the v1 client", "Dropped support for x", "The v1 client was removed"},
		changelog.Deprecated: {"Deprecate --old", "The v1 client is deprecated"},
		changelog.Security:   {"Bump x for CVE-2024-1", "Fix a vulnerability"},
		changelog.Changed: {"Fixtures load faster", "Address book is sorted", "Rename new_pod", "Bump x to fix builds", "Remove a redundant request", "Delete nodes after draining",
			"Drop the vendor folder", "Update the supported versions", "Remove the dependency on new-math", "Remove a shadowed variable"},
	} {
		for _, title := range titles {
			if got := entryOf(t, notes.Scope{}, pr{title: title}).Kind; got != want {
				t.Errorf("%q is %s, want %s", title, got, want)
			}
		}
	}
}

func TestEachNoteHasItsOwnKind(t *testing.T) {
	entries := decide(t, notes.Scope{}, pr{body: fenced("'''release-note:bug\nA\n'''\n'''release-note:enhancement\nB\n'''")}).Entries
	if len(entries) != 2 || entries[0].Kind != changelog.Fixed || entries[1].Kind != changelog.Added || !entries[1].Cites(1) {
		t.Errorf("got %+v", entries)
	}
}

func TestAnAdvisorysMergeIsASecurityFix(t *testing.T) {
	change := pr{title: "fix: check the length"}.change(1)
	change.Landing.Subject = "Merge commit from fork"
	if got := decideChanges(t, notes.Scope{}, change).Entries[0]; got.Kind != changelog.Security {
		t.Errorf("got %+v", got)
	}
}

func TestAnAdvisorysTitleIsAWholeSentence(t *testing.T) {
	for body, want := range map[string]string{
		"The door opened for\nanyone with a key. Now it is shut.": "The door opened for anyone with a key.",
		"The door opened for\r\nanyone\r\n\r\nShut it.":           "The door opened for anyone.",
		"The door opened for\n* Test it":                          "The door opened for.",
	} {
		change := pr{title: "The door opened for"}.change(1)
		change.Landing.Subject, change.Landing.Body = "Merge commit from fork", body
		if got := decideChanges(t, notes.Scope{}, change).Entries[0].Text; got != want {
			t.Errorf("%q: got %q", body, got)
		}
	}
}

func TestATagInThePastTenseIsAType(t *testing.T) {
	if got := entryOf(t, notes.Scope{}, pr{title: "[ADDED] Timers"}); got.Text != "Timers." || got.Kind != changelog.Added {
		t.Errorf("got %+v", got)
	}
}

package notes_test

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

func TestTypeBehindAPrefix(t *testing.T) {
	for title, want := range map[string]string{
		"🏗️ feat!: drop x": "Drop x.", "👩‍💻🔥feat!: drop x": "Drop x.", ":tada: :fire: feat!: drop x": "Drop x.",
		"📝 feat!: drop x": "Drop x.", "feat！：drop x": "Drop x.", "feat（api）!：drop x": "api: drop x.",
		"KILN-12 feat!: drop x": "KILN-12: drop x.", "[KILN-12] 🎉 feat!: drop x": "\\[KILN-12\\] drop x.",
		"kiln-12 feat!: drop x": "kiln-12: drop x.", "AB#12 feat!: drop x": "AB#12: drop x.",
		"KILN-12 KILN-13 feat!: drop x": "KILN-12 KILN-13: drop x.", "【KILN-12】feat!: drop x": "KILN-12: drop x.",
		"K-1：feat!：drop x": "K-1: drop x.", "feat(api) !: drop x": "api: drop x.", "[Merged by Bors] - feat!: drop x": "Drop x.",
		"feat!(api): drop x":        "api: drop x.",
		"🎉 (KILN-12) feat!: drop x": "KILN-12: drop x.",
	} {
		if got := entryOf(t, notes.Scope{}, pr{title: title}); got.Text != want || got.Kind != changelog.Added || !got.Breaking {
			t.Errorf("%q: got %+v", title, got)
		}
	}
}

func TestEveryTypedLineCountsForTheVersion(t *testing.T) {
	for want, prs := range map[string][]pr{
		"1.1.0": {
			{subject: "feat: add x"}, {title: "fix: close it", message: "* test: show it\n\n* feat: add x"},
			{title: "refactor: split it", subject: "✨ feat: add x"}, {title: "docs: explain", message: "feat(api): add x"},
			{message: "* Feat: add x"}, {message: "1. feature: add x"},
			{message: "commit 0123abc\nAuthor: Ann <ann@example.org>\n\n    feat: add x"},
		},
		"1.0.1": {
			{message: "* feat: add x\n\n* Revert \"feat: add x\""}, {message: "It was going to be a\nfeat: it is not."},
			{message: "For example:\n\n    feat!: drop x"}, {message: "> feat!: drop x"},
			{message: "```\nfeat: add x\n```"}, {subject: "feat: add a helper", files: "a_test.go"},
			{title: "Bump x from 1 to 2", author: "dependabot[bot]", message: "- feat: theirs"},
		},
	} {
		for _, p := range prs {
			if got, _ := changelog.Policy("").Next("1.0.0", decide(t, notes.Scope{}, p).Entries); got != want {
				t.Errorf("%+v: got %s, want %s", p, got, want)
			}
		}
	}
}

func TestTypedParagraphsAreEntries(t *testing.T) {
	p := pr{title: "chore: sync", message: "feat(queue)!: add x\nfix: crash on y\n\nFix: #12\n\nfix: https://example.org/1\n\nfix(db): Sync."}
	change := p.change(1)
	if merged := decideChanges(t, notes.Scope{}, change).Entries; len(merged) != 1 || !merged[0].Breaking {
		t.Errorf("in a merged branch: got %+v", merged)
	}
	change.Landing = change.Commits[0]
	entries := decideChanges(t, notes.Scope{}, change).Entries
	if len(entries) != 3 || entries[0].Breaking || !entries[1].Breaking || entries[1].Kind != changelog.Added ||
		entries[2].Text != "Fix crash on y." {
		t.Errorf("got %+v", entries)
	}
}

func TestAFixReadsAsOneWithoutItsHeading(t *testing.T) {
	for title, want := range map[string]string{
		"fix: records are purged twice": "Fix: records are purged twice.", "fix: slow start": "Fix: slow start.",
		"fix: updates are lost": "Fix: updates are lost.", "fix: stale cache": "Fix stale cache.",
		"fix: close idle sockets": "Close idle sockets.", "fix: tabs now work": "Tabs now work.",
		"fix: CVEs in the base": "Fix CVEs in the base.", "fix: CVEs are fixed": "CVEs are fixed.", "re-read it": "Re-read it.",
	} {
		if got := entryOf(t, notes.Scope{Areas: clouds}, pr{title: title}).AsFix().Text; got != want {
			t.Errorf("%q: got %q, want %q", title, got, want)
		}
	}
	if got := entryOf(t, notes.Scope{}, pr{title: "fix: slow start"}).Text; got != "Slow start." {
		t.Errorf("under Fixed: got %q", got)
	}
	if got := entryOf(t, notes.Scope{}, pr{title: "fix!: slow start"}).Text; got != "Fix: slow start." {
		t.Errorf("among the breaking changes: got %q", got)
	}
	entry := entryOf(t, notes.Scope{}, pr{title: "fix(api): slow start"})
	if got := entry.AsFix().Text; got != "api: fix: slow start." {
		t.Errorf("taken from under Fixed: got %q", got)
	}
	if entry.Text = "Start faster."; entry.AsFix().Text != entry.Text {
		t.Errorf("an edit is lost: got %q", entry.AsFix().Text)
	}
}

func TestARevertHasNotTheTypeOfWhatItUndoes(t *testing.T) {
	for _, title := range []string{"revert: feat!: add x", "revert(api): feat: add x", "[Revert] feat: add x"} {
		if got := entryOf(t, notes.Scope{}, pr{title: title}); got.Kind != changelog.Changed || got.Breaking {
			t.Errorf("%q: got %+v", title, got)
		}
	}
}

func TestAFooterWithAFullWidthColon(t *testing.T) {
	got := entryOf(t, notes.Scope{}, pr{title: "fix: handle x", message: "BREAKING CHANGE：请改用 y"})
	if !got.Breaking || got.Migration != "请改用 y" {
		t.Errorf("got %+v", got)
	}
}

func TestATestInASourceFileIsNoSecurityFix(t *testing.T) {
	for title, want := range map[string]bool{
		"Add a test for the security issue in reads": false, "Add tests for and fix the security issue in reads": true,
		"test: cover CVE-2024-11111": false,
	} {
		if got := entryOf(t, notes.Scope{}, pr{title: title}); (got.Kind == changelog.Security) != want {
			t.Errorf("%q: got %+v", title, got)
		}
	}
}

func TestAScopeThatRepeatsTheComponent(t *testing.T) {
	for _, component := range []config.Component{
		{Name: "@tools/fan"}, {Name: "kiln_fan"}, {Name: "blower", Paths: []config.Glob{"crates/fan"}},
	} {
		scope := notes.Scope{Component: component}
		if got := entryOf(t, scope, pr{title: "feat(fan): add x"}).Text; got != "Add x." {
			t.Errorf("%s: got %q", component.Name, got)
		}
	}
}

func TestANoteThatNoChangelogCouldHold(t *testing.T) {
	result := decide(t, notes.Scope{}, pr{body: block(strings.Repeat("> ", 40) + "deep")})
	if summary(result) != fromTitle || len(result.Warnings) != 1 || !strings.HasPrefix(result.Warnings[0], "#1: ") {
		t.Errorf("got %q and %q", summary(result), result.Warnings)
	}
}

func TestOnePersonIsOneContributor(t *testing.T) {
	var changes []*history.Change
	for i, person := range []git.Person{
		{Name: "a", Email: "old@example.org"}, {Name: "a", Email: "NEW@example.org"},
		{Name: "b", Email: "old@example.org"}, {Name: "c", Email: "new@example.org"}, {Name: "d"}, {Name: "e"},
	} {
		changes = append(changes, pr{}.change(i+1))
		changes[i].Commits[0].Author = person
	}
	people := notes.Contributors(decideChanges(t, notes.Scope{}, changes...).Decisions, nil)
	if len(people) != 3 || people[0].Name != "c" {
		t.Errorf("got %+v", people)
	}
}

func TestConfiguredSections(t *testing.T) {
	scope := notes.Scope{Config: config.Config{Sections: []config.Section{
		{Title: "FEATURES", Kinds: []string{"added"}}, {Title: "ENHANCEMENTS", Types: []string{"enhancement", "perf"}},
		{Title: "UI", Labels: []string{"area/ui"}}, {Title: "NOTES", Kinds: []string{"breaking"}},
	}}}
	for want, prs := range map[string][]pr{
		"FEATURES":     {{title: "Add x"}},
		"ENHANCEMENTS": {{title: "perf: cache x"}, {title: "[ENHANCEMENT] Add x"}, {body: fenced("'''release-note:enhancement\nAdd x\n'''")}},
		"UI":           {{title: "perf: cache x", labels: "Area/UI"}},
		"NOTES":        {{title: "feat!: add x", labels: "area/ui"}},
		"":             {{title: "Fix x"}},
	} {
		for _, p := range prs {
			if got := entryOf(t, scope, p).Section; got != want {
				t.Errorf("%+v: got %q, want %q", p, got, want)
			}
		}
	}
}

func TestOnlyWrittenNotes(t *testing.T) {
	checkOmissions(t, notes.Scope{Config: config.Config{Skip: config.Skip{Unwritten: true}}}, map[string][]pr{
		notes.NoNote: {{title: "feat: add x"}},
		listed:       {{body: block("Add x")}, {title: "feat!: drop x"}, {labels: "security"}},
	})
}

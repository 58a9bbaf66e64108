package notes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
)

func squashed(p pr) *history.Change {
	change := p.change(1)
	change.Landing = change.Commits[0]
	return change
}

// kinds is summary with each entry's kind.
func kinds(result notes.Result) string {
	for i, entry := range result.Entries {
		result.Entries[i].Text = fmt.Sprintf("%s: %s", entry.Kind, strings.ReplaceAll(entry.Text, "\n", "/"))
	}
	return summary(result)
}

func TestNotesUnderAHeading(t *testing.T) {
	const title = "changed: Rework the cache."
	for body, want := range map[string]string{
		"Why.\n\n## Release notes\n<!-- Say what. -->\nAdd fans.\n\n## Testing\n\nDone.":      "added: Add fans.",
		"### 📝 Release Note\n\n- Add fans.\n- Fix lids.\n\n- [x] I have tested it":            "added: Add fans. | fixed: Fix lids.",
		"## Release notes\n\n### Removed\n\n- The dial.\n\n### Fixed\n\n- Lids.\n\n---\nP.S.": "removed: The dial. | fixed: Lids.",
		"Why.\n\nRelease Notes:\n\n- Add fans.\n\nThanks!":                                    "added: Add fans.",
		"Why.\n\nRelease note (bug fix): Lids close\nagain.":                                  "fixed: Lids close/again.",
		"**Release notes:** N/A":                    "[none]",
		"## Release notes\n\n" + block("Add fans."): "added: Add fans.",

		"## Release notes\n\n## Testing\n\nDone.":                  title,
		"## Release notes\n\nWrite your release note here.":        title,
		"## Release notes\n\nTODO":                                 title,
		"Release notes: https://example.org/notes":                 title,
		"It is all in their\nRelease notes: nothing else changed.": title,
		"## Summary by Rabbit\n\n## Release Notes\n\n- Add fans.":  title,
	} {
		if got := kinds(decide(t, notes.Scope{}, pr{body: body})); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
	for _, p := range []pr{{title: "Bump heat from 1.0 to 1.1"}, {title: "Release 1.2.0"}, {author: "renovate[bot]"}} {
		p.body = "## Release notes\n\n- Add fans."
		if got := summary(decide(t, notes.Scope{}, p)); strings.Contains(got, "fans") {
			t.Errorf("%+v: got others' notes: %q", p, got)
		}
	}
}

func TestChangelogTrailer(t *testing.T) {
	for want, p := range map[string]pr{
		"added: Timer.":   {title: "fix: timer", message: "Why.\n\nChangelog: added"},
		"changed: Guide.": {title: "docs: guide", message: "Changelog: other", files: "README.md"},
		"security: Door.": {title: "chore: door", message: "* a\n\nChangelog: fixed\n\n* b\n\nChangelog: Security"},
		"[none]":          {message: "Changelog: skip"},
		"fixed: Fix it.":  {title: "Fix it", message: "* a\n\nChangelog: skip\n\n* b"},
		"added: Add it.":  {title: "Add it", message: "Changelog: https://example.org"},
	} {
		if got := kinds(decideChanges(t, notes.Scope{}, squashed(p))); got != want {
			t.Errorf("%+v: got %q, want %q", p, got, want)
		}
	}
}

func TestFragmentsAreReadWhole(t *testing.T) {
	for want, note := range map[string]fragments.Note{
		"fixed: Stop it | added: Add a lid":                {Text: "- Stop it\n- Add a lid"},
		"fixed: Stop it//It dripped.//**Migration**//Dry.": {Text: "# Stop it\n\nIt dripped.\n\n## Migration\n\nDry."},
		"removed: The dial. | changed: Speed.":             {Text: "<!--\n### Added\n-->\n### Removed\n\n- The dial.\n\n### Tuning\n\n- Speed."},
		"changed: Speed.":                                  {Text: "### Tuning\n\n- Speed.", Categories: true},
		"changed: Run://```sh/# as root/```":               {Text: "Run:\n\n```sh\n# as root\n```"},
	} {
		change := pr{}.change(1)
		scope := notes.Scope{Written: fragments.Set{Notes: map[*history.Change][]fragments.Note{change: {note}}}}
		if got := kinds(decideChanges(t, scope, change)); got != want {
			t.Errorf("%q: got %q, want %q", note.Text, got, want)
		}
	}
}

func TestASquashSaysEachThingOnce(t *testing.T) {
	for want, p := range map[string]pr{
		"Seal the lid. Fixes #3.":           {title: "fix: seal the lid. Fixes #3", message: "fix: seal the lid"},
		"Revert the fan to keep it quiet.":  {title: "fix: revert the fan to keep it quiet", message: "fix: revert the fan for silence"},
		"Seal the lid. | Seal the door.":    {title: "fix: seal the lid", message: "fix: seal the door"},
		"Log the chamber and the instance.": {title: "chore: log the chamber and the insta…", message: "chore: log the chamber and the instance\n\nWhy."},
		"Update dependency go to v1.26.0.":  {title: "chore(deps): update dependency go to v1.26.0 (release-2.9)", author: "renovate[bot]"},
		"[refactoring]":                     {title: "lint(revive): fix early returns"},
		"lint: fix a crash in a rule.":      {title: "lint: fix a crash in a rule"},
		"[tests-only]":                      {files: "e2e-tests/fan/dump.go"},
		"Rework the cache.":                 {files: "httptest/server.go"},
	} {
		if got := summary(decideChanges(t, notes.Scope{}, squashed(p))); got != want {
			t.Errorf("%+v: got %q, want %q", p, got, want)
		}
	}
}

func TestASquashedFixStaysAFix(t *testing.T) {
	for _, message := range []string{"* feat: add a helper\n\n* fix: use it", "feat: close the door"} {
		result := decideChanges(t, notes.Scope{}, squashed(pr{title: "fix: close the door", message: message}))
		said := fmt.Sprint(result.Decisions[0].Reasons)
		if got, _ := changelog.Policy("").Next("1.0.0", result.Entries); got != "1.0.1" || !strings.Contains(said, "outranks") {
			t.Errorf("%q: got %s, for %s", message, got, said)
		}
	}
}

func TestReleasePleaseBlocks(t *testing.T) {
	for want, p := range map[string]pr{
		"added: Read YAML. | fixed: Read YAML files twice.": {title: "docs!: tidy", message: "BREAKING CHANGE: all.",
			body: "BEGIN_COMMIT_OVERRIDE\r\nfeat: read YAML\r\nfix: read YAML files twice\r\nEND_COMMIT_OVERRIDE\r\n\r\nfeat: no"},
		"fixed: Close it. | added: Read YAML.": {title: "fix: close it", message: "Why.\nBEGIN_NESTED_COMMIT\nfeat: read YAML\nEND_NESTED_COMMIT"},
		"fixed: Close it.":                     {title: "fix: close it", body: "Use BEGIN_COMMIT_OVERRIDE to reword it."},
	} {
		result := decideChanges(t, notes.Scope{}, squashed(p))
		if got := kinds(result); got != want || result.Entries[0].Breaking {
			t.Errorf("%+v: got %q, want %q", p, got, want)
		}
	}
}

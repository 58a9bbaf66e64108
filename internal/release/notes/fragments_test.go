package notes_test

import (
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
)

func filed(change *history.Change, written ...fragments.Note) notes.Scope {
	return notes.Scope{Written: fragments.Set{Notes: map[*history.Change][]fragments.Note{change: written}}}
}

func TestFragments(t *testing.T) {
	type want struct {
		kind     changelog.Kind
		breaking bool
	}
	for note, want := range map[fragments.Note]want{
		{Type: "bug_fix"}:                                 {kind: changelog.Fixed},
		{Type: "new_component"}:                           {kind: changelog.Added},
		{Type: "misc", Section: "Deprecations"}:           {kind: changelog.Deprecated},
		{Section: "Notable Fixes"}:                        {kind: changelog.Fixed},
		{Section: "Patch Changes", Bump: changelog.Patch}: {kind: changelog.Removed},
		{Type: "doc", Section: "Under the Hood"}:          {kind: changelog.Removed},
		{Section: "Backwards-incompatible Changes"}:       {changelog.Removed, true},
		{Type: "feature", Section: "New", Breaking: true}: {changelog.Added, true},
	} {
		note.Text = "Drop x.\n\n- a\n- b"
		change := pr{}.change(1)
		d := decideChanges(t, filed(change, note), change).Decisions[0]
		if got := d.Entries[0]; got.Text != note.Text || got.Kind != want.kind || got.Breaking != want.breaking ||
			got.Section != note.Section || got.Bump != note.Bump || !d.Fragment {
			t.Errorf("%+v: got %+v", note, got)
		}
	}
}

func TestFragmentsDecideWhatIsListed(t *testing.T) {
	for _, c := range []struct {
		pr
		note fragments.Note
		want string
	}{
		{pr{}, fragments.Note{None: true}, "[none]"},
		{pr{}, fragments.Note{Text: "A", Elsewhere: true}, "[outside-component]"},
		{pr{files: "lib/a.go"}, fragments.Note{Text: "A", Claimed: true}, "A"},
		{pr{}, fragments.Note{Text: "A", Line: true}, "A"},
		{pr{message: block("B")}, fragments.Note{Text: "A", Line: true}, "B"},
		{pr{title: "Release 1.2.0"}, fragments.Note{Text: "A", Line: true}, "[release-chore]"},
	} {
		change := c.change(1)
		scope := filed(change, c.note)
		scope.Component.Paths = []config.Glob{"app.go"}
		if got := summary(decideChanges(t, scope, change)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestLabelsDeclareABump(t *testing.T) {
	for labels, want := range map[string]changelog.Bump{
		"major": changelog.Major, "semver:patch": changelog.Patch, "patch,🚀 Minor release": changelog.Minor,
		"priority/major": 0, "patch-welcome": 0,
	} {
		if got := entryOf(t, notes.Scope{}, pr{labels: labels}).Bump; got != want {
			t.Errorf("%q: got %q, want %q", labels, got, want)
		}
	}
}

func TestReleaseAs(t *testing.T) {
	for message, want := range map[string]string{
		"Why.\r\n\r\nRelease-As: 2.0.0\r\n": "2.0.0", "release-as: v1.0.0-rc.1": "1.0.0-rc.1",
		"Write Release-As: 2.0.0": "", "```\nRelease-As: 2.0.0\n```": "", "Release-As: VERSION": "",
	} {
		if got := decide(t, notes.Scope{}, pr{message: message}).Decisions[0].ReleaseAs; got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

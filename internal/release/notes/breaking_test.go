package notes_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

func TestBreaking(t *testing.T) {
	scope := notes.Scope{Config: config.Config{Labels: config.Labels{Breaking: []string{"incompatible"}}}}
	for _, c := range []struct {
		pr
		text, migration string
	}{
		{pr{labels: "Breaking Change"}, fromTitle, ""},
		{pr{labels: "release-note-action-required"}, fromTitle, ""},
		{pr{labels: "INCOMPATIBLE"}, fromTitle, ""},
		{pr{title: "feat!: drop x"}, "Drop x.", ""},
		{pr{title: "api!: drop x"}, "api: drop x.", ""},
		{pr{title: "[breaking] Drop x"}, "Drop x.", ""},
		{pr{title: "⚠️ Drop x"}, "Drop x.", ""},
		{pr{subject: "fix(api)!: drop x"}, fromTitle, "api: drop x."},
		{pr{message: "* fix: close it\n\n* feat!: drop x\n\n* refactor!: drop y"}, fromTitle, "Drop x.\n\nDrop y."},
		{pr{message: "* feat!: drop x\n\nBREAKING CHANGE: Use y.\n\n* Tidy up"}, fromTitle, "Use y."},
		{pr{title: "Drop x (breaking)"}, "Drop x (breaking).", ""},
		{pr{message: "BREAKING CHANGE: Use y.\nBREAKING CHANGE: Use z.\n\nMore on B.\n\nRefs: #1"}, fromTitle, "Use y.\n\nUse z.\n\nMore on B."},
		{
			pr{body: fenced("BREAKING CHANGE: Use y.\n\nBefore:\n\n'''sh\nx\n\n# z\n'''\n\nThanks!"), message: "BREAKING CHANGE: Use y."},
			fromTitle, fenced("Use y.\n\nBefore:\n\n'''sh\nx\n\n# z\n'''"),
		},
		{pr{title: "Bump x from 1 to 2", author: "dependabot[bot]", message: "BREAKING CHANGE: Use y.\n\nBumps x."}, "Bump x from 1 to 2.", "Use y."},
		{pr{body: fenced("'''release-note:breaking-change\nDrop x\n'''")}, "Drop x", ""},
		{pr{body: block("ACTION REQUIRED: Drop x")}, "Drop x", ""},
		{pr{body: block("**Action required:** Drop x")}, "Drop x", ""},
		{pr{body: block("ACTION REQUIRED proxy needs x")}, "proxy needs x", ""},
		{pr{body: block("Drop x. ACTION REQUIRED: use y")}, "Drop x. ACTION REQUIRED: use y", ""},
		{pr{message: "Why.\n\nBREAKING CHANGE: Use y\ninstead.\nSigned-off-by: contributor-1"}, fromTitle, "Use y\ninstead."},
		{pr{message: "- BREAKING-CHANGE: No default is set."}, fromTitle, "No default is set."},
		{pr{message: "BREAKING CHANGE"}, fromTitle, ""},
		{pr{body: "BREAKING CHANGE:\r\n\r\nRename:\r\n\r\n- a\r\n- b\r\n\r\nOther"}, fromTitle, "Rename:\n\n- a\n- b"},
		{pr{body: "## BREAKING CHANGES\n\nAsk @someone.\n## Tests"}, fromTitle, "Ask `@someone`."},
		{pr{body: "BREAKING CHANGE: Use y.\n\n- [x] Tested"}, fromTitle, "Use y."},
		{pr{title: "feat!: drop x", message: "BREAKING CHANGE: drop x"}, "Drop x.", ""},
	} {
		if got := entryOf(t, scope, c.pr); !got.Breaking || got.Text != c.text || got.Migration != c.migration {
			t.Errorf("%+v: got %+v, want a breaking %q with %q", c.pr, got, c.text, c.migration)
		}
	}
}

func TestNotBreaking(t *testing.T) {
	for _, p := range []pr{
		{title: "Avoid a breaking change in the parser"},
		{title: "Stop breaking long lines!"},
		{title: "BREAKING CHANGE footers are read once"},
		{title: "Read `[action required]` in notes"},
		{title: `Revert "feat!: drop x"`},
		{labels: "non-breaking"},
		{body: block("No action required.")},
		{body: block("Add x. ACTION REQUIRED: none")},
		{body: "This is not a BREAKING CHANGE: it is optional."},
		{message: "It could have been a\nbreaking change: it is not."},
		{message: "It could have been a\nBREAKING CHANGE but is not."},
		{body: "- [ ] BREAKING CHANGE: a fix that alters behaviour"},
		{body: "Breaking change: yes/no"},
		{body: "BREAKING CHANGE: yes/no"},
		{body: "BREAKING CHANGE: None\nCloses the gap."},
		{body: "BREAKING CHANGE: No, it is optional."},
		{body: "BREAKING CHANGE: <describe it>"},
		{body: "BREAKING CHANGE: <!-- describe it -->\n\n## Tests\nRan them."},
		{body: "## BREAKING CHANGES\n\nN/A\n"},
		{body: "## BREAKING CHANGES\n\n## Tests"},
		{body: "<!--\nBREAKING CHANGE: describe it\n-->"},
		{body: fenced("'''\nBREAKING CHANGE: an example\n'''")},
		{message: "* BREAKING CHANGE: drop x\n\n* Keep x after all"},
		{message: "* feat!: drop x\n\n* Revert \"feat!: drop x\""},
		{title: "chore(release): 2.0.0", message: "### BREAKING CHANGES\n\n* feat!: drop x"},
		{title: "Bump x from 1 to 2", author: "dependabot[bot]", message: "Bumps x.\n<details>\nBREAKING CHANGE: theirs\n</details>"},
		{body: "> BREAKING CHANGE: quoted"},
		{title: "Bump lib from 1 to 2", author: "dependabot[bot]", body: "BREAKING CHANGE: theirs"},
	} {
		if got := entryOf(t, notes.Scope{}, p); got.Breaking {
			t.Errorf("%+v is breaking", p)
		}
	}
}

func TestTheNoteThatDeclaresABreakOwnsIt(t *testing.T) {
	entries := decide(t, notes.Scope{}, pr{labels: "breaking", body: block("Add x") + block("BREAKING CHANGE: Drop y")}).Entries
	if len(entries) != 2 || entries[0].Breaking || !entries[1].Breaking {
		t.Errorf("got %+v", entries)
	}
}

// An entry that is not marked must not gain a mark when its changelog is read back.
func TestMarksReadBack(t *testing.T) {
	pieces := strings.Split("breaking|BREAKING|Breaking change|ACTION REQUIRED|action required|none|no|drop x|feat!|api|"+
		":|: | |(|)|[|]|**|_|`|.|. | - |<|>", "|")
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(rt, "pieces"), "")
		p := pr{title: text}
		if rapid.Bool().Draw(rt, "written") {
			p = pr{body: block(text)}
		}
		entry := entryOf(t, notes.Scope{}, p)
		doc, err := markdown.Parse(render.Entry(entry, ""))
		if err != nil {
			rt.Fatal(err)
		}
		if !entry.Breaking && classify.MarksBreaking(doc.Blocks[0].Text.In(doc.Prose)) {
			rt.Fatalf("%q is not breaking, and reads back as breaking", doc.Source)
		}
	})
}

package cite_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var home = link.Links{URL: "https://x.test/o/r"}

// expand spells out the addresses in a test's text.
var expand = strings.NewReplacer("HOME", home.URL, "AWAY", "https://x.test/other/lib").Replace

func summary(refs cite.Refs) string {
	text := strings.Trim(fmt.Sprint(refs.PRs), "[]")
	if refs.Backports != nil {
		text += " backport " + strings.Trim(fmt.Sprint(refs.Backports), "[]")
	}
	return strings.TrimSpace(text + " " + strings.Join(refs.Commits, " "))
}

func TestCitationsAndMentions(t *testing.T) {
	// An empty text means that the line stays whole.
	for _, c := range []struct{ line, cited, text string }{
		{"Seal the lid. #1, #2 (backport #3)", "1 2 backport 3", "Seal the lid."},
		{"Seal the lid #1 #2", "1 2", "Seal the lid"},
		{"Seal the lid (#1, PR #2 and GH-3).", "1 2 3", "Seal the lid."},
		{"Fix a startup issue #1", "1", "Fix a startup issue"},
		{"Support issue #20", "", ""},
		{"api: Work around upstream bug #20", "", ""},
		{"Seal the lid (#1) so that we can merge #20", "1", "Seal the lid so that we can merge #20"},
		{"Seal the lid. #1, thanks to @ann", "1", "Seal the lid, thanks to @ann"},
		{"Seal the lid (https://gitlab.com/o/r/-/merge_requests/20)", "", ""},
		{"A small fix #1", "1", "A small fix"},
		{"Seal the lid (Pulls #1, #2)", "1 2", "Seal the lid"},
		{"Seal the lid [GH-1]", "1", "Seal the lid"},
		{"Seal the lid. (#1).", "1", "Seal the lid."},
		{"Seal the lid. #1 (thanks @ann)", "1", "Seal the lid. (thanks @ann)"},
		{"Seal the lid (#1). Thanks to Ann for the report.", "1", "Seal the lid. Thanks to Ann for the report."},
		{"Seal the lid ([#1](HOME/pull/1), [@ann](https://x.test/ann)) [SIG Kilns]", "1", "Seal the lid ([@ann](https://x.test/ann)) [SIG Kilns]"},
		{"Seal the lid by @ann in HOME/pull/1", "1", "Seal the lid by @ann"},
		{"Seal the lid by Ann Lee in <HOME/pull/1>", "1", "Seal the lid by Ann Lee"},
		{"Seal the lid [\\#1](HOME/pull/1) by [@ann](https://x.test/ann)", "1", "Seal the lid by [@ann](https://x.test/ann)"},
		{"seal the lid ([#1](HOME/issues/1)) - ([abc1234](HOME/commit/abc12345ff)), closes #9", "1 abc12345ff", "seal the lid, closes #9"},
		{"[#1](HOME/pull/1) [`abc1234`](HOME/commit/abc1234) Seal the lid", "1 abc1234", "Seal the lid"},
		{"#1: Seal the lid for #2", "1", "Seal the lid for #2"},
		{"[BUGFIX] #1 Seal the lid", "1", "[BUGFIX] Seal the lid"},
		{"[Seal the lid](HOME/pull/1/)", "1", ""},
		{"Seal the lid (#1) and the door (#2)", "1 2", "Seal the lid and the door"},
		{"Seal the lid (#1). It leaked.", "1", "Seal the lid. It leaked."},
		{"Seal the lid #1\nIt leaked.", "1", "Seal the lid\nIt leaked."},
		{"密封盖子。#1", "1", "密封盖子。"},
		{"密封盖子（#1）", "1", "密封盖子"},
		{"Seal the lid.\u00a0#1", "1", "Seal the lid."},
		{"Seal the lid. 1234567", "1234567", "Seal the lid."},
		{"Lids (#1)\n- round (#2)\n- like #3\n\nThey were due (#4).", "1 2", "Lids\n- round (#2)\n- like #3\n\nThey were due (#4)."},
		{"Seal the lid.\n\nIt leaked. (#1)", "1", "Seal the lid.\n\nIt leaked."},
		{"Seal the lid. #1 (backport #2)\nIt leaked.", "1 backport 2", "Seal the lid.\nIt leaked."},
		{"Seal the lid. #1 It leaked.", "1", "Seal the lid. It leaked."},
		{"Seal the lid. #20 was not enough.", "", ""},
		{"Tidy up after #20 #1 by @ann", "1", "Tidy up after #20 by @ann"},
		{"Speed up name resolving #1", "1", "Speed up name resolving"},
		{"Seal the lid, resolving #20", "", ""},
		{"Seal the lid. #20 Again #1", "1", "Seal the lid. #20 Again"},
		{"Support 3.10+ (#1)", "1", "Support 3.10+"},
		{"Seal the lid: #1.", "1", "Seal the lid."},
		{"Seal the lid (PR: #1)", "1", "Seal the lid"},
		{"Seal the lid #1 by @ann, #2 by @bo", "1 2", "Seal the lid by @ann by @bo"},
		{"Seal the lid. (#1, @ann, #2, @bo)", "1 2", "Seal the lid. (@ann, @bo)"},
		{"Seal the lid. [#1]\n\n[#1]: HOME/pull/1", "1", "Seal the lid."},

		{"Prepare the lid for #20. #12", "12", "Prepare the lid for #20."},
		{"Prepare the lid for #20 #12", "12", "Prepare the lid for #20"},
		{"Prepare step #20 (#12)", "12", "Prepare step #20"},
		{"Finish the lid (#20). #12", "12", "Finish the lid (#20)."},
		{`Revert "Seal the lid (#20)" (#12)`, "12", `Revert "Seal the lid (#20)"`},
		{"Seal the lid (a regression from #20) (#12, fixes #21)", "12", "Seal the lid (a regression from #20) (fixes #21)"},
		{"Seal the lid (#12, other/lib#3)", "12", "Seal the lid (other/lib#3)"},
		{"Prepare the lid for #20", "", ""},
		{"Seal the lid. Fixes: #20, #21", "", ""},
		{"Work towards #20", "", ""},
		{"Seal the lid. Related: #20", "", ""},
		{"Seal the lid. See also #20.", "", ""},
		{"Update lib (upstream: #20)", "", ""},
		{"lib: abc1234 → def5678", "", ""},
		{"lib: abc1234 -> def5678", "", ""},
		{"#20 is not enough", "", ""},
		{"Unlike [#20](HOME/pull/20), this seals", "", ""},
		{"Work around [a leak](HOME/pull/20) in the lid", "", ""},
		{"Update lib ([#3](AWAY/pull/3))", "", ""},
		{"Update lib ([#3](https://bugs.test/show?id=3))", "", ""},
		{"Update lib (Pull other/httplib#3)", "", ""},
		{"Update lib (other/lib#3, AWAY/pull/4, !5)", "", ""},
		{"Paint it #001122, #12ab34, &#8212; `#7` [up](#123) page#4", "", ""},
		{"Raise the limit above 1000000", "", ""},
		{"Run\n\n```sh\nfire (#1)\n```", "", ""},
	} {
		line, text := expand(c.line), expand(c.text)
		if text == "" {
			text = line
		}
		if got := (cite.Reader{Links: home}).Line(line); summary(got.Refs) != c.cited || got.Text != text {
			t.Errorf("%q cites %q with the text %q, want %q and %q", line, summary(got.Refs), got.Text, c.cited, text)
		}
	}
}

func TestMergeRequests(t *testing.T) {
	reader := cite.Reader{Links: link.Links{Kind: link.GitLab, URL: "https://x.test/group/sub/r"}}
	for line, want := range map[string]string{
		"Seal the lid (!7, #8)": "7",
		"Seal the lid (#8)":     "",
		"Seal the lid [!7](https://x.test/group/sub/r/-/merge_requests/7) (Ann @ann)": "7",
		"Seal the lid (group/sub/r!7, group/other!9)":                                 "7",
	} {
		if got := summary(reader.Line(line).Refs); got != want {
			t.Errorf("%q cites %q, want %q", line, got, want)
		}
	}
}

func TestRefusedReferencesAreText(t *testing.T) {
	reader := cite.Reader{Accept: func(ref cite.Ref) bool { return ref.Number == 1 }}
	if got := reader.Line("Seal the lid. #1, abc1234"); summary(got.Refs) != "1" || got.Text != "Seal the lid. abc1234" {
		t.Errorf("got %+v", got)
	}
}

// styleOf learns from an entry that stands three times.
func styleOf(t testing.TB, entry string) cite.Style {
	t.Helper()
	doc, err := markdown.Parse(strings.Repeat("- "+expand(entry)+"\n", 3))
	if err != nil {
		t.Fatal(err)
	}
	return (&cite.Sampler{Document: doc}).Of(slices.Values([]markdown.Span{doc.Blocks[0].Text, doc.Blocks[1].Text, doc.Blocks[2].Text})).Style()
}

var styles = map[string]string{
	"Old.":                       "New. [#1](HOME/pull/1)",
	"Old. #9":                    "New. #1",
	"Old #9":                     "New #1",
	"Old (#9)":                   "New (#1)",
	"Old ([#9](HOME/issues/9)).": "New ([#1](HOME/pull/1)).",
	"Old [GH-9]":                 "New [GH-1]",
	"[#9](HOME/pull/9): Old.":    "[#1](HOME/pull/1): New.",
	"#9 - Old":                   "#1 - New",
	"#9 Old.":                    "#1 New.",
	"[Old](HOME/pull/9)":         "New. [#1](HOME/pull/1)",

	"Old (PR #9)":                          "New (PR #1)",
	"Old. PR#9":                            "New. PR#1",
	"Old (PR: #9)":                         "New (PR: #1)",
	"Old (PRs #8, #9)":                     "New (#1)",
	"PR #9: Old":                           "PR #1: New",
	"Old. [PR #9](HOME/pull/9)":            "New. [PR #1](HOME/pull/1)",
	"Old (pull request [#9](HOME/pull/9))": "New (pull request [#1](HOME/pull/1))",
	"Old. HOME/pull/9":                     "New. HOME/pull/1",
	"Old (HOME/pull/9).":                   "New (HOME/pull/1).",
	"Old <HOME/pull/9>":                    "New <HOME/pull/1>",
	"Old by @ann in HOME/pull/9":           "New HOME/pull/1",
}

func TestWritingFollowsTheNeighbours(t *testing.T) {
	for neighbour, want := range styles {
		if got := styleOf(t, neighbour).Cite("New.", cite.Refs{PRs: []int{1}}, home); got != expand(want) {
			t.Errorf("beside %q: got %q, want %q", neighbour, got, want)
		}
	}
}

func TestStyleSettlesDoubt(t *testing.T) {
	for _, c := range []struct{ neighbour, line, want string }{
		{"Old #9", "Go to step #5", "5"},
		{"Old (#9)", "Go to step #5", ""},
		{"Old (#9)", "Seal the lid #5 (thanks @ann)", "5"},
		{"Old (#9)", "Seal the lid, see #5", ""},
		{"Old, see #9", "Seal the lid, see #5", "5"},
		{"Old, see #9", "Seal the lid (see #4) (#5)", "5"},
		{"Old, see #9", "Seal the lid. See #4 (@ann) and #5 (@bo)", "4 5"},
		{"Old. #9", "Handle case #5.", ""},
		{"Old. #9", "Seal the lid #5", "5"},
		{"Old. #9", "Split the lid so that we can merge #5", ""},
		{"Old", "Split the lid to simplify [#5](HOME/pull/5)", ""},
		{"Old", "Split the lid, which helps #5", ""},
		{"Old", "Take the fix of other/lib #5", ""},
		{"Old", "Take the fix of other/lib PR #5", ""},
		{"Old", "Bump other/lib [#5](HOME/pull/5)", "5"},
		{"Old", "Convert to JSON #5", "5"},
		{"Old #9", "Bump other/lib #5", "5"},
		{"Old #9", "Allow lids to open #5", "5"},
		{"Old so that we can merge #9", "New so that we can merge #5", ""},
		{"Old #9.", "Seal the lid #5.", "5"},
		{"Old (#9)", "#4: New. #5", "5"},
		{"#9 Old", "#4: New. #5", "4"},
		{"[Old](HOME/pull/9)", "Lids [are stable](HOME/pull/5) now", "5"},
	} {
		reader := cite.Reader{Links: home, Style: styleOf(t, c.neighbour)}
		if got := summary(reader.Line(expand(c.line)).Refs); got != c.want {
			t.Errorf("beside %q, %q cites %q, want %q", c.neighbour, c.line, got, c.want)
		}
	}
}

func TestSeeGoesWithItsCitation(t *testing.T) {
	reader := cite.Reader{Links: home, Style: styleOf(t, "Old, see #9")}
	if got := reader.Line("Seal the lid, see #5 (@ann)").Text; got != "Seal the lid (@ann)" {
		t.Errorf("got %q", got)
	}
}

func TestItem(t *testing.T) {
	for text, want := range map[string]string{
		"One\ntwo\n\nthree":  "- One\n  two #1\n\n  three",
		"Items:\n- one":      "- Items: #1\n  - one",
		"```text\ncode\n```": "- #1\n\n  ```text\n  code\n  ```",
		"Let users log in":   "- Let users log in (#1)",
	} {
		if got := (cite.Style{}).Item("- ", text, cite.Refs{PRs: []int{1}}, link.Links{}); got != want {
			t.Errorf("Item(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzRoundTrip checks that no title changes what its entry cites, in any style.
func FuzzRoundTrip(f *testing.F) {
	for _, title := range []string{"Step #5", "#5 is next", "Done (#5)", "Done. #5.", "Ready for", "A (b", "Use PR", "x (backport #5)", "Let us merge", "Bump a/b", "abc1234"} {
		f.Add(title)
	}
	var learned []cite.Style
	for neighbour := range styles {
		learned = append(learned, styleOf(f, neighbour))
	}
	f.Fuzz(func(t *testing.T, title string) {
		cite.Reader{}.Line(title)
		text := markdown.Plain(title)
		if text == "" {
			return
		}
		for _, style := range learned {
			for _, refs := range []cite.Refs{{PRs: []int{1, 2}}, {PRs: []int{1}, Backports: []int{2}}, {Commits: []string{"1234567"}}} {
				written := style.Cite(text, refs, home)
				if got := (cite.Reader{Links: home, Style: style}).Line(written); summary(got.Refs) != summary(refs) {
					t.Fatalf("%q cites %q, want %q", written, summary(got.Refs), summary(refs))
				}
			}
		}
	})
}

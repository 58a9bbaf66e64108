package changelog_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

// headings sums up a file's releases as "component version date".
func headings(document *changelog.Document) string {
	var all []string
	for _, notes := range document.All() {
		r := notes.Release
		line := strings.Join(slices.Concat([]string{r.Version}, r.SameAs), "=")
		if r.Version == "" {
			line = "unreleased"
		}
		if r.Yanked {
			line += " yanked"
		}
		all = append(all, strings.TrimSpace(r.Component+" "+line+" "+r.Date))
	}
	return strings.Join(all, "; ")
}

func TestDialects(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"Keep a Changelog", "# Changelog\n## [Unreleased]\n## [1.1.0] - 2024-02-03 [YANKED]\n## [v1.0.0] - 2024-1-9\n", "unreleased; 1.1.0 yanked 2024-02-03; 1.0.0 2024-01-09"},
		{"HashiCorp", "## 2.1.0 (Unreleased)\n\nFEATURES:\n\n* a\n\n## 2.0.0 (March 1, 2022)\n", "unreleased; 2.0.0 2022-03-01"},
		{"Prometheus", "## main / (unreleased)\n## 0.2.0-rc.0 / 2021-05-06\n", "unreleased; 0.2.0-rc.0 2021-05-06"},
		{"conventional-changelog", "### [1.0.1](https://x.test/compare/v1.0.0...v1.0.1) (2020-01-02)\n### Bug Fixes\n<a name=\"1.0.0\"></a>\n# 1.0.0 (2020-01-01)\n### [0.1.1](https://x.test)\n", "1.0.1 2020-01-02; 1.0.0 2020-01-01; 0.1.1"},
		{"Kubernetes", "# v1.2.0\n## Downloads for v1.2.0\n# Example v1.2.0 Release Notes\n## Changelog since v1.1.0\n# v1.1.0\n", "1.2.0; 1.1.0"},
		{"setext", "Version 1.1 (3rd Feb 2020)\n===\nLanguage\n---\ntext\n1.0.0rc1 / 2019.12.31\n===\n", "1.1 2020-02-03; 1.0.0rc1 2019-12-31"},
		{"calendar", "## 2024.01.15\n## 21.4b2\n## 2020.02.03 1.0.0\n", "2024.01.15; 21.4b2; 1.0.0 2020-02-03"},
		{"dates alone", "# Changes\n## 2024-01-15\n- a\n## 2023-12-01\n", "2024-01-15 2024-01-15; 2023-12-01 2023-12-01"},
		{"plain lines", "**1.1.0** (2020-01-02)\n- a\n\nv1.0.0\n- b\n\nIt needs Go 1.22.\n", "1.1.0 2020-01-02; 1.0.0"},
		{"prefixes", "## `@scope/app@2.0.0`\n## chart-v1.0.0\n## Addon Resizer 1.8.0 / 1.8.1\n", "scope/app 2.0.0; chart 1.0.0; Addon Resizer 1.8.0=1.8.1"},
		{"components as headings", "## `one`\n### 0.2.0\n## `two`\n### 0.2.0\n", "one 0.2.0; two 0.2.0"},
		{"series as headings", "# App 2.0 changelog\n## 2.x\n### 2.0.1\n## 1.x\n### 1.0.0\n", "2.0.1; 1.0.0"},
		{"a name at changing levels", "# codes 4.0\n## codes 3.9\n### Python 3.10\n", "codes 4.0; codes 3.9"},
		{"mentions", "## 2.0.0\n### Upgrading from 1.0\n### Python 3.10 support\n### 2.0.0 highlights\n### Next\n## v1\n", "2.0.0; 1"},
		{"hidden headings", "---\ntitle: 9.0.0\n---\n## 1.0.0\n```\n## 2.0.0\n```\n<!--\n## 3.0.0\n-->\n- a\n  ## 4.0.0\n", "1.0.0"},
		{"names for unreleased", "## vNEXT\n## Upcoming release\n## Not yet released\n## 2.0.0 - TBD\n## 3.0.0 - 2024-xx-xx\n", "unreleased; unreleased; unreleased; unreleased; unreleased"},
		{"a date that reads two ways", "## 1.0.0 (01/02/2024)\n", "1.0.0"},
		{"a date that another settles", "## 1.1.0 (13/02/2024)\n## 1.0.0 (01/02/2024)\n", "1.1.0 2024-02-13; 1.0.0 2024-02-01"},
		{"dates that disagree", "## 1.2.0 (03/14/2024)\n## 1.1.0 (13/02/2024)\n## 1.0.0 (01/02/2024)\n", "1.2.0 2024-03-14; 1.1.0 2024-02-13; 1.0.0"},
	} {
		for form, source := range savedForms(test.source) {
			if got := headings(parse(t, source)); got != test.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", test.name, form, got, test.want)
			}
		}
	}
}

func savedForms(source string) map[string]string {
	return map[string]string{
		"LF": source, "CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "CR": strings.ReplaceAll(source, "\n", "\r"),
		"BOM": "\ufeff" + source, "no last line end": strings.TrimSuffix(source, "\n"),
	}
}

func TestBodyStandsAlone(t *testing.T) {
	source := "## [1.1.0]\n\n- See [the guide][Guide], [#1][] and [#2], not `[#2]` or [#3].\n\n[#1]: https://x.test/1 \"One\"\n\nMore.\n\n---\n\n" +
		"## 1.0.0\n\n- Old\n\n## Older releases\n\nElsewhere.\n\n[guide]:\n  https://x.test/(a)\n[#2]: https://x.test/2\n"
	for form, source := range savedForms(source) {
		document := parse(t, source)
		for version, want := range map[string]string{
			"v1.1.0": "- See [the guide](<https://x.test/(a)>), [#1](https://x.test/1 \"One\") and [#2](https://x.test/2), not `[#2]` or [#3].\n\nMore.",
			"1.0":    "- Old",
		} {
			if notes, err := document.Find("", version); err != nil || notes.Body != want {
				t.Errorf("%s, %s: got %q, %v", form, version, notes.Body, err)
			}
		}
	}
}

func TestFindByComponent(t *testing.T) {
	document := parse(t, "## App 1.0.0\n- a\n## Web UI 1.0.0\n- b\n## App 0.9.0\n- c\n")
	for _, query := range [][2]string{{"web-ui", "1.0.0"}, {"", "web-ui-1.0.0"}, {"", "web-ui/v1.0.0"}} {
		if notes, err := document.Find(query[0], query[1]); err != nil || notes.Body != "- b" {
			t.Errorf("%q: got %q, %v", query, notes.Body, err)
		}
	}
	if _, err := document.Find("", "1.0.0"); err == nil || !strings.Contains(err.Error(), "App, Web UI") {
		t.Errorf("an ambiguous version gave %v", err)
	}
	if _, err := document.Find("web-ui", "0.9.0"); !errors.Is(err, changelog.ErrNoSection) {
		t.Errorf("another component's version gave %v", err)
	}
}

func TestItems(t *testing.T) {
	notes := parse(t, "# Notes\n\nIntro.\n\n## AWS\n\n### Bug fixes\n\n* Fix é. #1, #2\n  * Detail\n\n## General\n\n"+
		"- [FEATURE] Add y ([#3](https://x.test/pull/3))\n\n## Breaking changes\n\n- None\n\n## Images\n\n- x.test/app:v1.0.0\n").Whole()
	var got []string
	for _, item := range notes.Items {
		got = append(got, fmt.Sprintf("%d:%d %q %s %s %v %v", item.Line, item.Column, item.Text, item.Kind, item.Area, item.Headings, item.PRs))
	}
	want := []string{`9:3 "Fix é.\n* Detail" fixed AWS [AWS Bug fixes] [1 2]`, `14:3 "[FEATURE] Add y" added General [General] [3]`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if r := notes.Release; r.Intro != "Intro." || len(r.Images) != 1 || r.Images[0].Ref != "x.test/app:v1.0.0" {
		t.Errorf("got intro %q, images %v", r.Intro, r.Images)
	}
}

func TestTrailingSpacesKeepReferencesOutOfText(t *testing.T) {
	if got := onlyItem(t, "a (#1) \n \n  b").Text; got != "a \n\nb" {
		t.Errorf("got %q", got)
	}
}

func onlyItem(t *testing.T, text string) changelog.Item {
	t.Helper()
	return parse(t, "## 1.0.0\n- "+text+"\n").All()[0].Items[0]
}

func TestCitations(t *testing.T) {
	for text, want := range map[string][]int{
		`a #1, PR#2, \#3, GH-4`:                                   {1, 2, 3, 4},
		"closes #1 by @x in https://x.test/o/r/pull/2":            {2},
		"[text](https://x.test/o/r/issues/5)":                     {5},
		"#1, see https://x.test/other/r/issues/5":                 {1},
		"[other/r#6](https://x.test/other/r/pull/6) &#8212; `#7`": nil,
		"colour #001122 or #12ab34, [anchor](#123), page#4":       nil,
	} {
		if got := onlyItem(t, text).PRs; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestBreakingMarks(t *testing.T) {
	for text, want := range map[string]bool{
		"**BREAKING CHANGE** x": true, "BREAKING CHANGES: x": true, "**Breaking:** x": true, "api: [**breaking**] x": true,
		"x. *breaking :warning:* y": true, "⚠️ Breaking change - x": true, "feat(api)!: x": true, "ACTION REQUIRED: x": true,
		"x\n  - BREAKING: y": true, "x (breaking)": true, "_Breaking_ x": true,
		"Avoid breaking changes: x": false, "Breaking out of a loop works": false, "(non-breaking) x": false, "This is not a **breaking** change": false,
		"Read `BREAKING CHANGE:` footers": false, "Handle links in BREAKING_CHANGE notes": false, "Fix line breaking": false,
	} {
		if got := onlyItem(t, text).Breaking; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, source := range map[string]string{
		"line 2 nests":     "a\n" + strings.Repeat("> - ", 5000) + "x\n",
		"too deeply":       strings.Repeat("- ", 30) + "x" + strings.Repeat("\n", 200_000),
		"line 1 is longer": strings.Repeat("[", 1<<20),
		"over 1000000":     strings.Repeat("\n", 1_000_001),
		"links expand":     strings.Repeat("[a] ", 1000) + "\n\n[a]: /" + strings.Repeat("x", 100_000),
		"save it as UTF-8": "\xff\xfe#\x00 \x00",
	} {
		if _, err := changelog.Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLongRunOfDefinitions(t *testing.T) {
	var source strings.Builder
	source.WriteString("## 1.0.0\n\n[#1] [#150] [#201]\n\n## 0.1.0\n\n")
	for n := 1; n <= 200; n++ {
		fmt.Fprintf(&source, "[#%d]:\n/%d\n", n, n)
	}
	source.WriteString("prose ends the run\n" + strings.Repeat("[#201]: /201\n", 100))
	if got, want := parse(t, source.String()).All()[0].Body, "[#1](/1) [#150](/150) [#201]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDependenciesAreNoRemovals(t *testing.T) {
	for _, body := range []string{"## Dependencies\n### Removed\n- lib", "## Removed\n### Dependencies\n- lib", "## Dependencies\n### Added\n- lib"} {
		if item := parse(t, "# 1.0.0\n"+body).All()[0].Items[0]; !item.Dependency || item.Kind != changelog.Changed {
			t.Errorf("%q: got %+v", body, item.Entry)
		}
	}
}

func TestWhoseNumbersCount(t *testing.T) {
	link := func(repository string, n int) string {
		return fmt.Sprintf("- a ([#%d](https://x.test/%s/pull/%[1]d))\n", n, repository)
	}
	for _, c := range []struct {
		name, source string
		want         []int
	}{
		{"another repository's", "## 2.0.0\n" + link("o/lib", 1) + link("o/lib", 2) + link("o/r", 3), []int{3}},
		{"new entries that all link away", "## 2.0.0\n" + link("o/lib", 1) + link("o/lib", 2) + "## 1.0.0\n- b\n", nil},
		{"a former name", "## 2.0.0\n" + link("o/old", 3) + "## 1.0.0\n" + link("o/old", 1) + link("o/old", 2), []int{3}},
		{"the name in the headings", "## [2.0.0](https://x.test/o/old/compare/v1...v2)\n" + link("o/old", 3), []int{3}},
	} {
		if got := parse(t, c.source).In("https://x.test/o/r", "").All()[0].Cited.PRs; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestNewestFirst(t *testing.T) {
	for headings, want := range map[string]string{
		"1.0.0, 1.1.0, 1.2.0": "1.2.0",
		"1.2.0, 1.2.0-beta.1, 1.2.0-beta.2, 1.2.0-beta.3, 1.2.0-rc.1":                   "1.2.0",
		"fan 1.1.0, lid 2.1.0, door 3.1.0, fan 1.0.0, lid 2.0.0, door 3.0.0":            "1.1.0",
		"fan 1.0.0, lid 9.0.0, fan 1.1.0, lid 9.1.0, door 0.1.0, door 0.2.0, fan 1.2.0": "1.2.0",
	} {
		document := parse(t, "## "+strings.ReplaceAll(headings, ", ", "\n## ")+"\n")
		if got := slices.Collect(document.NewestFirst("fan"))[0].Release.Version; got != want {
			t.Errorf("%s: %s comes first, want %s", headings, got, want)
		}
	}
}

func TestPending(t *testing.T) {
	document := parse(t, "## 3.0.0 - TBD\n- parked\n## Unreleased\n- next\n## 1.1.0\n- old\n")
	for version, want := range map[string]int{"1.2.0": 1, "3.0.0": 2, "1.1.0": 0, "1.0.1": 0} {
		if got := document.Pending("", version); len(got) != want {
			t.Errorf("%s would take %+v", version, got)
		}
	}
}

func TestALeadingWordGivesTheKind(t *testing.T) {
	for text, want := range map[string]changelog.Kind{
		"New: A dial.": changelog.Added, "**Fix:** The lid.": changelog.Fixed, "Vent: A dial.": changelog.Changed,
	} {
		if item := onlyItem(t, text); item.Kind != want || item.KindGuessed != (want == changelog.Changed) {
			t.Errorf("%q: got %s, guessed: %v", text, item.Kind, item.KindGuessed)
		}
	}
}

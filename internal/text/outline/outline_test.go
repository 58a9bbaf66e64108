package outline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/outline"
)

func parse(t *testing.T, source string) *outline.File {
	t.Helper()
	file, err := outline.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestDateBelowTheHeading(t *testing.T) {
	for below, want := range map[string]string{
		"> 14 November 2023":                                                "2023-11-14",
		"_2023-11-14_":                                                      "2023-11-14",
		"**Release date:** Nov 14th, 2023":                                  "2023-11-14",
		"<small>Released 2023.11.14</small>":                                "2023-11-14",
		"### 2023-11-14":                                                    "2023-11-14",
		"Support ends on 2023-11-14.":                                       "",
		"- 2023-11-14":                                                      "",
		"`2023-11-14`":                                                      "2023-11-14",
		"```\n2023-11-14\n```":                                              "",
		"_Tue, 14 Nov 2023 10:11:12 GMT_":                                   "2023-11-14",
		"Released on 2023-11-14 by @ann-lee.":                               "2023-11-14",
		"_Released by Ann Lee on 2023-11-14_":                               "2023-11-14",
		"2023-11-14, by [Ann](https://x.test/ann)":                          "2023-11-14",
		"Upgrade by 2023-11-14.":                                            "",
		"Released on 2023-11-14 by mistake, so skip it.":                    "",
		"[Diff](https://x.test/o/r/compare/v0.9...v1.0)\n\n2023-11-14":      "2023-11-14",
		"[Diff](https://x.test/o/r/compare/v0.9...v1.0)\n2023-11-14":        "2023-11-14",
		"All changes: https://x.test/o/r/compare/v0.9...v1.0\n\n2023-11-14": "2023-11-14",
		"Lids leak.\n\n2023-11-14":                                          "",
		"14. November 2023":                                                 "2023-11-14",
		"发布日期：2023年11月14日":                                                  "2023-11-14",
	} {
		file := parse(t, "## 1.0.0\n\n"+below+"\n\n- a\n")
		if release := file.Releases[0]; release.Date.ISO() != want || len(release.Sections) > 0 {
			t.Errorf("%q gives the date %q and %d sections", below, release.Date.ISO(), len(release.Sections))
		}
	}
}

func TestPendingSection(t *testing.T) {
	for headings, want := range map[string]int{
		"Unreleased|1.0.0":                                       0,
		"Nicht veröffentlicht|1.0.0":                             0,
		"2.0.0 - TBD|Unreleased|1.0.0":                           1,
		"2.0.0 (TBC)|1.1.0 (Unreleased)|1.0.0":                   1,
		"1.1.0 (Unveröffentlicht)|1.0.0":                         0,
		"2.0.0 (Unreleased)|1.0.0|0.9 (Unreleased)":              0,
		"Julkaisematon\n### Fixed\n- a|1.0.0":                    0,
		"[Soon](https://x.test/o/r/compare/v1.0.0...HEAD)|1.0.0": 0,
		"Template\n### Fixed\n- a|1.0.0":                         -1,
		"About\n- a|1.0.0":                                       -1,
		"1.1.0|1.0.0":                                            -1,
	} {
		file := parse(t, "## "+strings.ReplaceAll(headings, "|", "\n## "))
		if got := slices.Index(file.Releases, outline.Pending(file.Releases)); got != want {
			t.Errorf("%s: section %d is pending, want %d", headings, got, want)
		}
	}
}

func TestEntriesAndTheirSections(t *testing.T) {
	for body, want := range map[string]string{
		"### :bug: Bug Fixes\n- a":                                    "a fixed false",
		"BUG FIXES:\n\n* a":                                           "a fixed false",
		"### Behoben\n- a":                                            "a fixed false",
		"### :warning: Breaking Changes\n- a\n- None":                 "a breaking true",
		"### Urgent Upgrade Notes\n*(Read this)*\n\nA.\n\nB.\n### x":  "A.\n\nB. breaking true",
		"## Urgent Upgrade Notes\n### (Read this)\n- a":               "a aside true",
		"### Urgent Upgrade Notes (read this)\n- a":                   "a  true",
		"### Abhängigkeiten\n- a":                                     "a dependencies false",
		"### Breaking Changes\n\nThese are they:\n\n- a":              "a breaking true",
		"### Added\n- Your change here\n- Add a switch below\n\nText": "Add a switch below added false",
	} {
		file := parse(t, "# 1.0.0\n"+body)
		var got []string
		for _, entry := range file.Releases[0].Entries {
			got = append(got, fmt.Sprint(entry.Text.In(file.Source), " ", entry.Section.Topic, " ", entry.Breaking))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestBlankSection(t *testing.T) {
	for body, want := range map[string]bool{
		"":                                   true,
		"### Added\n\n### Fixed\n\n- N/A":    true,
		"<!-- a hint -->\n\n_Nothing yet._":  true,
		"> Add new entries below this line.": true,
		"* [#xxx](https://x.test/o/r/pull/xxx): Your change here - @you.":        true,
		"* [#xxx](https://x.test/o/r/pull/xxx): Your kiln is faster - @ann.":     false,
		"These changes are not yet released.\n\n* Your contribution here.":       true,
		"- Add notes for the next release":                                       false,
		"- None so far\n- Placeholder\n- <your change>\n- [PR #XXX] Description": true,
		"- Noch nichts.\n- Rien pour le moment\n- 暂无":                            true,
		"- No longer fail when the kiln isn't hot yet":                           false,
		"BREAKING CHANGES:\n\n* [CHANGE]\n* **Fixed:** …":                        true,
		"* Features\n  * Your feature goes here <newest on top> (#Number)":       true,
		"* Features\n  * Your feature goes here\n  * A timer":                    false,
		"- Placeholder text is translated":                                       false,
		"- Fix the window title (#XXX)":                                          false,
		"A big one.":                                                             false,
	} {
		if file := parse(t, "## Unreleased\n\n"+body); file.IsBlank(file.Releases[0]) != want {
			t.Errorf("%q: blank is %v", body, !want)
		}
	}
}

func TestNoChangesIsNotNoChangesYet(t *testing.T) {
	for line, want := range map[string]bool{
		"No changes.": true, "Nothing to report": true, "Keine Änderungen": true,
		"No changes yet": false, "Nothing yet": false, "Nothing new so far": false, "TBD": false,
	} {
		if file := parse(t, line); file.SaysNothingChanged(file.Blocks[0]) != want {
			t.Errorf("%q: got %v", line, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("## [1.0.0]\n> 1 May 2020\n### Breaking\n(a)\n\nb\n- c\n\n[1.0.0]: /compare/a...b")
	f.Fuzz(func(t *testing.T, source string) {
		file, err := outline.Parse(source)
		if err != nil {
			return
		}
		end := 0
		for _, release := range file.Releases {
			if release.Heading.Start < end || release.End() > len(source) {
				t.Fatalf("%s lies at %d to %d, after %d", release.Name(), release.Heading.Start, release.End(), end)
			}
			end = release.End()
		}
	})
}

func TestImageLabelInAnyCase(t *testing.T) {
	for _, label := range []string{"Image", "images", "IMAGE", "DOCKER IMAGES"} {
		file := parse(t, "## 1.2.0\n\n- Add a shelf\n\n"+label+": example.com/kiln:1.2.0\n")
		if images := file.Images(file.Releases[0]); len(images) != 1 {
			t.Errorf("%s: found %d images, want 1", label, len(images))
		}
	}
}

package lint

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// checkSeeded runs the same cases each time, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// drawChangelog returns a faultless changelog in a random dialect, with releases 2.0.0, 4.0.0 and so on.
func drawChangelog(t *rapid.T) string {
	heading := oneOf(t, "heading", "## [V] - 2020-01-1N", "## vV (January N, 2020)", "V / 2020.01.1N\n====", "# Version V", "## app@V",
		"## [V](https://x.test/o/r/compare/v0.1.0...vV) (2020-01-1N)")
	sections := oneOf(t, "sections", []string{""}, []string{"### Added\n", "### Fixed\n"}, []string{"FEATURES:\n", "BUG FIXES:\n"},
		[]string{"**Fixed bugs:**\n"}, []string{"### General\n", "### AWS\n"}, []string{"### 🚀 Features\n"})
	bullet := oneOf(t, "bullet", "- ", "* ", "  + ", "-   ", "1. ", "* [FEATURE] ")
	gap, defined := oneOf(t, "gap", "\n", "\n\n"), strings.HasPrefix(heading, "## [V] ")
	body := func(name string) (text string) {
		for _, section := range sections[rapid.IntRange(0, len(sections)-1).Draw(t, "first section"):] {
			text += gap + section + oneOf(t, "after section", "", "\n") + bullet + "Caf\xe9 " + name + oneOf(t, "entry", "", " (#7)", "\nlazy line") + "\n"
		}
		return text + oneOf(t, "closing", "", "\nA closing remark.\n", "\n```\n## 99.0.0\n```\n", "\n<!-- a comment -->\n")
	}

	text, definitions := oneOf(t, "start", "", "# Changelog\n\n", "---\ntitle: x\n---\n"), ""
	if unreleased := oneOf(t, "unreleased", "", "empty", "filled"); unreleased != "" {
		text += strings.Repeat("#", max(1, strings.Count(heading, "#"))) + " Unreleased\n"
		if unreleased == "filled" {
			text += body("to come")
		}
		text += gap
	}
	for n := rapid.IntRange(0, 3).Draw(t, "releases"); n > 0; n-- {
		version := fmt.Sprintf("%d.0.0", 2*n)
		text += strings.NewReplacer("Version", "Version", "V", version, "N", fmt.Sprint(2*n)).Replace(heading) + "\n" + body(version) + gap
		if defined {
			definitions += "[" + version + "]:" + oneOf(t, "wrap", " ", "\n") + "https://x.test/o/r/compare/v0.1.0...v" + version + "\n"
		}
	}
	text += definitions
	if oneOf(t, "trimmed", false, true) {
		text = strings.TrimRight(text, "\n")
	}
	return oneOf(t, "bom", "", "\ufeff") + strings.ReplaceAll(text, "\n", oneOf(t, "newline", "\n", "\r\n"))
}

func drawRelease(t *rapid.T) changelog.Release {
	release := changelog.Release{RepositoryURL: "https://x.test/o/r", PreviousTag: "v0.1.0"}
	if major := rapid.IntRange(0, 7).Draw(t, "major"); major > 0 {
		release.Version, release.Date = fmt.Sprintf("%d.0.0", major), fmt.Sprintf("2020-01-1%d", major)
	}
	for n := range rapid.IntRange(1, 4).Draw(t, "entries") {
		release.Entries = append(release.Entries, changelog.Entry{
			Text: oneOf(t, "text", "Add x.", "Two\n\nparagraphs.", "List:\n- a\n- b", "```\n## 9.0.0\n```",
				markdown.Plain("## 9.0.0 <b> [x] `y`"), markdown.Note("a\n===\n[x]: /y")),
			Kind: oneOf(t, "kind", changelog.Kinds()...), Area: oneOf(t, "area", "", "AWS", "GCE"),
			Breaking: oneOf(t, "breaking", false, true), Refs: changelog.Refs{PRs: []int{100 + n}},
		})
	}
	return release
}

func updated(t *rapid.T, source string, release changelog.Release) *changelog.Document {
	document, err := changelog.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	result, err := document.Update([]changelog.Release{release}, changelog.UpdateOptions{})
	if err != nil {
		t.Fatalf("%v:\n%s", err, source)
	}
	return result.Document
}

func TestUpdateOnlyAddsOnceAndLintsClean(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		before, release := drawChangelog(t), drawRelease(t)
		document := updated(t, before, release)
		after := string(document.Bytes())

		rest := after
		for i := range len(before) {
			at := strings.IndexByte(rest, before[i])
			if at < 0 {
				t.Fatalf("byte %d was lost:\n%s", i, after)
			}
			rest = rest[at+1:]
		}
		if again := string(updated(t, after, release).Bytes()); again != after {
			t.Fatalf("a second update changed\n%s\nto\n%s", after, again)
		}
		notes, err := document.Find("", release.Version)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range release.Entries {
			if !slices.ContainsFunc(notes.Items, func(item changelog.Item) bool { return item.Cites(entry.PRs[0]) && item.Breaking == entry.Breaking }) {
				t.Fatalf("%+v doesn't read back from\n%s", entry, after)
			}
		}
		if report, err := File("", []byte(after), FileOptions{Severities: finding.Severities{ruleDateOrder.Name: finding.Off}}); err != nil || report.Findings != nil {
			t.Fatalf("%v %v in\n%s", report.Findings, err, after)
		}
	})
}

func TestFixIsIdempotent(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		var source string
		for _, test := range rapid.SliceOfN(rapid.SampledFrom(fileCases), 1, 5).Draw(t, "parts") {
			source += strings.ReplaceAll(test.source+"||", "|", "\n")
		}
		checkFix(t, []byte(source))
	})
}

type failer interface{ Fatalf(string, ...any) }

func checkFix(t failer, source []byte) {
	once, _, err := FixFile("CHANGELOG.md", source, FileOptions{})
	if err != nil {
		return // refusing is allowed
	}
	if twice, count, err := FixFile("CHANGELOG.md", once, FileOptions{}); err != nil || count > 0 {
		t.Fatalf("a second fix changed\n%q\nto\n%q (%v)", once, twice, err)
	}
}

// FuzzChangelog takes any bytes through reading, linting, fixing and updating.
func FuzzChangelog(f *testing.F) {
	for _, test := range fileCases {
		f.Add([]byte(strings.ReplaceAll(test.source, "|", "\n")))
	}
	f.Add([]byte("\ufeff---\na: b\n---\r\n1.0\r\n===\r\n-\t[a]:\t<b> 'c'\n\t```\n> - [a][]\n"))
	f.Fuzz(func(t *testing.T, source []byte) { checkUpdate(t, source) })
}

// checkUpdate returns the updated file, or source if that is refused.
func checkUpdate(t failer, source []byte) []byte {
	document, err := changelog.Parse(source)
	if err != nil {
		return source
	}
	document.All()
	document.Whole()
	checkFix(t, source)
	releases := []changelog.Release{{Version: "1.5.0", Date: "2024-01-02", Entries: []changelog.Entry{{Text: "New.", Refs: changelog.Refs{PRs: []int{42}}}}}}
	options := changelog.UpdateOptions{Later: func(item changelog.Item) bool { return item.Cites(7) }}
	once, err := document.Update(releases, options)
	if err != nil {
		return source
	}
	twice, err := once.Document.Update(releases, options)
	if err != nil || !slices.Equal(twice.Document.Bytes(), once.Document.Bytes()) {
		t.Fatalf("a second update changed %q (%v)", once.Document.Bytes(), err)
	}
	return once.Document.Bytes()
}

// oddLines are shuffled into files that nobody would write on purpose.
var oddLines = []string{"", "", "", "# Changelog", "## Unreleased", "## [Unreleased]", "## 1.5.0 (Unreleased)", "## [1.0.0] - 2020-1-2", "# 2.0.0", "### v1.2",
	"1.1.0", "===", "---", "### Added", "## Fixed", "FEATURES:", "#### AWS", "- a", "- b #7", "-", "-\tc", "  - d", "1. e", "text", "    code", "```", "  ```", "> f",
	"<!-- g -->", "<!--", "<div>", "<a name=\"h\"></a>", "[1.0.0]:", "[1.0.0]: /compare/v0.1...v1.0.0", "  [i]: /j", "[Unreleased]: /compare/v1.0.0...HEAD", "\t"}

func TestUpdateRefusesOrKeepsEveryLine(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom(oddLines), 3, 20).Draw(t, "lines")
		source := []byte(strings.Join(lines, oneOf(t, "newline", "\n", "\r\n")))
		after := checkUpdate(t, source)
		kept := strings.Split(strings.ReplaceAll(string(after), "\r", ""), "\n")
		for _, line := range lines {
			mayGo := strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") || strings.Contains(line, "Unreleased") || strings.HasSuffix(line, "HEAD")
			if at := slices.Index(kept, line); at >= 0 {
				kept = slices.Delete(kept, at, at+1)
			} else if !mayGo {
				t.Fatalf("%q was lost from %q: %q", line, source, after)
			}
		}
	})
}

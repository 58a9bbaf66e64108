package changelog_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relnotes/relnotes/changelog"
)

var rewrite = flag.Bool("update", false, "rewrite the expected changelogs")

func usualRelease() changelog.Release {
	return changelog.Release{
		Version: "1.2.0", Date: "2024-03-04", Tag: "v1.2.0", PreviousTag: "v1.1.0", RepositoryURL: "https://x.test/o/r",
		Entries: []changelog.Entry{
			{Text: "Fix the gauge.", Kind: changelog.Fixed, Refs: changelog.Refs{PRs: []int{21}}},
			{Text: "Add a dial.", Kind: changelog.Added, Area: "AWS", Refs: changelog.Refs{PRs: []int{22}}},
			{Text: "Drop the lever.", Kind: changelog.Removed, Breaking: true, Migration: "Use the dial.", Refs: changelog.Refs{PRs: []int{23}}},
		},
	}
}

// TestUpdate runs testdata/update/*.txtar. Each has a file before and after, and
// as its comment the JSON of what differs from the usual release.
func TestUpdate(t *testing.T) {
	paths, _ := filepath.Glob("testdata/update/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := txtar.Parse([]byte(read(t, path)))
			given := struct {
				changelog.Release
				// Later are the pull requests merged after it.
				Later    []int
				Replaces string
				// File is the name, where that decides the markup.
				File string
			}{Release: usualRelease()}
			if err := json.Unmarshal(archive.Comment, &given); err != nil {
				t.Fatal(err)
			}
			options := changelog.UpdateOptions{
				Later:    func(item changelog.Item) bool { return slices.ContainsFunc(given.Later, item.Cites) },
				Replaces: given.Replaces,
			}
			apply := func(source string) string {
				document, err := changelog.ParseFile(given.File, []byte(source))
				if err != nil {
					t.Fatal(err)
				}
				updated, err := document.Update([]changelog.Release{given.Release}, options)
				if err != nil {
					t.Fatal(err)
				}
				return string(updated.Document.Bytes())
			}
			before := string(archive.Files[0].Data)
			if *rewrite {
				archive.Files = []txtar.File{archive.Files[0], {Name: "after", Data: []byte(apply(before))}}
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			after := savedForms(string(archive.Files[1].Data))
			for _, form := range []string{"LF", "CRLF", "BOM"} {
				if got := apply(savedForms(before)[form]); got != after[form] {
					t.Errorf("%s: got\n%s", form, got)
				}
				if got := apply(after[form]); got != after[form] {
					t.Errorf("%s: a second update gave\n%s", form, got)
				}
			}
		})
	}
}

func update(t testing.TB, source string, options changelog.UpdateOptions, releases ...changelog.Release) string {
	t.Helper()
	updated, err := parse(t, source).Update(releases, options)
	if err != nil {
		t.Fatal(err)
	}
	return string(updated.Document.Bytes())
}

func TestUpdateKeepsBytesThatAreNotUTF8(t *testing.T) {
	old := "## 1.0.0\n\nTo upgrade,  \t\r\nvisit the caf\xe9 or the café.\n\n- Old"
	got := update(t, old, changelog.UpdateOptions{}, usualRelease())
	if !strings.HasSuffix(got, old) || !strings.HasPrefix(got, "## 1.2.0\n") {
		t.Errorf("got %q", got)
	}
}

func TestBackfill(t *testing.T) {
	var releases []changelog.Release
	for _, version := range []string{"1.0.0", "2.0.0", "1.1.0", "1.1.1", "0.9.0", "1.2.0", "1.2.0-rc.1", "3.0.0-rc.1"} {
		releases = append(releases, changelog.Release{Version: version, Date: "2024-03-04", Entries: []changelog.Entry{{Text: "New in " + version}}})
	}
	got := update(t, "## 1.2.0\n- b\n\n## 1.0.0\n- a", changelog.UpdateOptions{OnlyMissing: true}, releases...)
	want := "## 3.0.0-rc.1\n- New in 3.0.0-rc.1\n\n## 2.0.0\n- New in 2.0.0\n\n## 1.2.0\n- b\n\n## 1.1.1\n- New in 1.1.1\n\n## 1.1.0\n- New in 1.1.0\n\n## 1.0.0\n- a\n\n## 0.9.0\n- New in 0.9.0\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
	document, _ := changelog.Parse([]byte("## 1.2.0\n- b\n\n## 1.0.0\n- a"))
	missing, err := document.Missing(releases)
	var versions []string
	for _, release := range missing {
		versions = append(versions, release.Version)
	}
	if strings.Join(versions, " ") != "3.0.0-rc.1 2.0.0 1.1.1 1.1.0 0.9.0" || err != nil {
		t.Errorf("missing are %v, %v", versions, err)
	}
}

func TestUpdateRefusesWhatItCannotPlace(t *testing.T) {
	for want, source := range map[string]string{
		"no heading names a version": "# Changes\n\n- a\n",
		"fence at line 2":            "## 1.0.0\n```\n## 0.9.0\n",
		"merge conflict":             "## 1.0.0\n\n<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n",
		"several components":         "## app 1.0.0\n## chart 1.0.0\n",
		"would not read back":        "# Changelog\n\n<!-- never closed\n",
	} {
		_, err := parse(t, source).Update([]changelog.Release{usualRelease()}, changelog.UpdateOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestUpdateNamesAFaultyRelease(t *testing.T) {
	for want, release := range map[string]changelog.Release{
		`"banana" is not a version`: {Version: "banana"},
		"write it as YYYY-MM-DD":    {Version: "1.0.0", Date: "4 March"},
	} {
		_, err := parse(t, "").Update([]changelog.Release{release}, changelog.UpdateOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestUnreleasedLeavesOutAnUntaggedRelease(t *testing.T) {
	unreleased := usualRelease()
	unreleased.Version, unreleased.Entries = "", unreleased.Entries[:2]
	got := update(t, "## 1.2.0\n- The dial. #22\n", changelog.UpdateOptions{}, unreleased)
	if want := "## Unreleased\n- Fix the gauge. #21\n\n## 1.2.0\n- The dial. #22\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWhatCountsAsCited(t *testing.T) {
	release := changelog.Release{Version: "1.0.0", Entries: []changelog.Entry{
		{Text: "By its backport.", Refs: changelog.Refs{PRs: []int{1}, Backports: []int{2}}},
		{Text: "By its commit.", Refs: changelog.Refs{Commits: []string{"abcdef0123456789"}}},
		{Text: "By its words.", Refs: changelog.Refs{PRs: []int{3}}},
		{Text: "In part.", Refs: changelog.Refs{PRs: []int{4, 5}}},
		{Text: "First note.", Refs: changelog.Refs{PRs: []int{6}}},
		{Text: "Second note.", Refs: changelog.Refs{PRs: []int{6}}},
	}}
	before := "## 1.0.0\n- a #2\n- b abcdef012\n- by its words\n- d #4, #66\n"
	if got, want := update(t, before, changelog.UpdateOptions{}, release), strings.Replace(before, "words", "words #3", 1)+"- In part #5\n- First note #6\n- Second note #6\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

// BenchmarkUpdate writes 100,000 entries, in one release and in 2,000.
func BenchmarkUpdate(b *testing.B) {
	for _, count := range []int{1, 2000} {
		releases := make([]changelog.Release, count)
		for n := range 100_000 {
			r := &releases[n%count]
			r.Version, r.Date, r.RepositoryURL = fmt.Sprintf("1.%d.0", n%count), "2024-03-04", "https://x.test/o/r"
			r.Entries = append(r.Entries, changelog.Entry{Text: "Keep the dial still.", Refs: changelog.Refs{Commits: []string{fmt.Sprintf("%07x", n)}}})
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				update(b, "", changelog.UpdateOptions{}, releases...)
			}
		})
	}
}

func TestAChangesOwnLineIsNotWrittenAgain(t *testing.T) {
	release := changelog.Release{Entries: []changelog.Entry{
		{Text: "The lid stays shut when hot (`@ann`)", FromChangelog: true, Refs: changelog.Refs{PRs: []int{1}}},
		{Text: "The fan is quieter.", FromChangelog: true, Refs: changelog.Refs{PRs: []int{2}}},
	}}
	before := "## Unreleased\n- The lid now stays shut when it is hot (@ann)\n"
	if got, want := update(t, before, changelog.UpdateOptions{}, release), before+"- The fan is quieter. #2\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEntryWithoutCitationsIsWrittenOnce(t *testing.T) {
	release := changelog.Release{Version: "1.0.0", Entries: []changelog.Entry{{Text: "Fix the lid.", Area: "AWS", Breaking: true}}}
	once := update(t, "## 1.0.0\n- Do not fix the lid yet.\n", changelog.UpdateOptions{}, release)
	if twice := update(t, once, changelog.UpdateOptions{}, release); twice != once || strings.Count(once, "the lid") != 2 {
		t.Errorf("got\n%s\nand then\n%s", once, twice)
	}
}

func TestEntriesFollowTheOrderOfTags(t *testing.T) {
	const before = "## 1.0.1\n\n* [BUGFIX] Lid. #3\n\n## 1.0.0\n\n* [CHANGE] Door. #1\n* [FEATURE] Fan. #2\n* [BUGFIX] Vent. #4\n"
	release := changelog.Release{Version: "1.1.0"}
	for n, kind := range []changelog.Kind{changelog.Fixed, changelog.Added, changelog.Changed, changelog.Fixed} {
		entry := changelog.Entry{Text: "New.", Kind: kind, Refs: changelog.Refs{PRs: []int{11 + n}}}
		release.Entries = append(release.Entries, entry)
	}
	const want = "## 1.1.0\n\n* [CHANGE] New. #13\n* [FEATURE] New. #12\n* [BUGFIX] New. #11\n* [BUGFIX] New. #14\n\n" + before
	if got := update(t, before, changelog.UpdateOptions{}, release); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestSectionsByBump(t *testing.T) {
	fix := changelog.Entry{Text: "New.", Kind: changelog.Fixed, Refs: changelog.Refs{PRs: []int{9}}}
	for sections, want := range map[string]string{
		"### Major Changes\n\n- Lid. #1\n":                              "### Patch Changes",
		"### Minor Changes\n\n- Lid. #1\n\n### Bugfixes\n\n- Fan. #2\n": "### Bugfixes",
	} {
		release := changelog.Release{Version: "1.0.1", Entries: []changelog.Entry{fix}}
		got := update(t, "## 1.0.0\n\n"+sections, changelog.UpdateOptions{}, release)
		if !strings.HasPrefix(got, "## 1.0.1\n\n"+want+"\n\n- New. #9\n") {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}

func TestWhereATypedEntryGoes(t *testing.T) {
	const sections = "### Features\n- a\n### Improvements\n- b\n### 🚀 New components\n- c\n"
	for _, c := range []struct {
		old   string
		entry changelog.Entry
		want  string
	}{
		{sections, changelog.Entry{Kind: changelog.Changed, Type: "hood", Section: "Under the Hood"}, "### Under the Hood\n- "},
		{sections, changelog.Entry{Kind: changelog.Added, Type: "new", Section: "Additions"}, "### Features\n- "},
		{sections, changelog.Entry{Kind: changelog.Added, Type: "enhancement"}, "### Improvements\n- "},
		{sections, changelog.Entry{Kind: changelog.Added, Type: "new_component"}, "### 🚀 New components\n- "},
		{sections, changelog.Entry{Kind: changelog.Deprecated}, "### Deprecations\n- "},
		{"- [ENHANCEMENT] UI: a\n- [PERF] TSDB: b\n", changelog.Entry{Kind: changelog.Changed, Type: "perf"}, "- [PERF] TSDB: "},
		{"- Fix: a\n- Fix: b\n", changelog.Entry{Kind: changelog.Added}, "- tsdb: "},
	} {
		c.entry.Text, c.entry.PRs = "tsdb: Compact less.", []int{21}
		release := changelog.Release{Version: "1.2.0", Entries: []changelog.Entry{c.entry}}
		got := update(t, "## 1.1.0\n"+c.old, changelog.UpdateOptions{}, release)
		if !strings.HasPrefix(got, "## 1.2.0\n"+c.want) {
			t.Errorf("want %q, got\n%s", c.want, got)
		}
	}
}

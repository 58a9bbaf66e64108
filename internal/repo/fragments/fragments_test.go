package fragments

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// files is what one commit writes, by path.
type files map[string]string

// deleted stands for the contents of a file that a commit deletes.
const deleted = "\x01"

// read makes a history in which the first commit is before the range and each later one
// is a pull request, counted from 1. The component is "oven", beside "fan".
func read(t *testing.T, q Query, commits ...files) (Set, error) {
	t.Helper()
	repo := testrepo.New(t, t.TempDir())
	previous := ""
	for number, commit := range commits {
		for name, text := range commit {
			if text == deleted {
				repo.Git("rm", "-q", name)
			} else {
				repo.Write(name, text)
			}
		}
		id := repo.Commit("Work")
		if number > 0 {
			change := &history.Change{Landing: &git.Commit{ID: id, Parents: []string{previous}}}
			differences, _ := (&git.Repo{Root: repo.Dir}).DiffTrees(t.Context(), previous, id)
			change.Files = sliceutil.Map(differences, git.Difference.File)
			change.Number, q.Changes = number, append(q.Changes, change)
		}
		previous = id
	}
	opened, err := git.Open(t.Context(), repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := opened.Objects(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer objects.Close()
	q.Commit = previous
	q.IsOwn = func(name string) bool { return name == "oven" }
	q.IsKnown = func(name string) bool { return name == "fan" }
	q.IsChangelog = func(file string) bool { return path.Base(file) == "CHANGELOG.md" }
	reader := Reader{Repo: opened, Objects: objects}
	if _, plain := commits[0]["plain"]; plain {
		reader.Globs = []config.Glob{"notes/*"}
	}
	forewarned := reader
	forewarned.Expect(q)
	early, _ := forewarned.Read(t.Context(), q)
	set, err := reader.Read(t.Context(), q)
	if summary(early) != summary(set) || !slices.Equal(early.Warnings, set.Warnings) {
		t.Errorf("after Expect it reads %s, with the warnings %q", summary(early), early.Warnings)
	}
	return set, err
}

// summary gives each note as "#N text [what it declares]".
func summary(set Set) string {
	var lines []string
	for change, notes := range set.Notes {
		for _, n := range notes {
			facts := []string{n.Type, n.Section, n.Bump.String()}
			for name, set := range map[string]bool{"breaking": n.Breaking, "none": n.None, "elsewhere": n.Elsewhere} {
				if set {
					facts = append(facts, name)
				}
			}
			lines = append(lines, fmt.Sprintf("#%d %s %v", change.Number, n.Text, slices.DeleteFunc(facts, func(s string) bool { return s == "" })))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

type example struct {
	name    string
	query   Query
	commits []files
	want    string
}

func check(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			set, err := read(t, e.query, e.commits...)
			got := summary(set)
			if err != nil {
				got, _, _ = strings.Cut(err.Error(), ";")
			}
			if got != e.want {
				t.Errorf("got  %s\nwant %s", got, e.want)
			}
		})
	}
}

var (
	changesets = files{".changeset/config.json": "{}"}
	news       = files{"pyproject.toml": "[tool.towncrier]\ndirectory = 'news'\n"}
	changie    = files{".changie.yaml": "changesDir: c\nversionExt: md\nkinds:\n- {label: Fixes, key: fix, auto: patch}\n- {label: Gone, auto: major}\n"}
	chloggen   = files{".chloggen/TEMPLATE.yaml": "note:\n"}
	inOven     = Query{Folders: []string{"packages/oven"}}
)

func changeset(header, text string) string { return "---\n" + header + "---\n\n" + text + "\n" }

func TestFormats(t *testing.T) {
	check(t, []example{
		{"a changeset gives each package its bump", inOven, []files{changesets,
			{".changeset/a.md": changeset("'oven': minor\nfan: major\n", "Heat.\n\n---\n\nMore."), ".changeset/README.md": "Help."},
			{".changeset/b.md": changeset("fan: patch\nuntagged: patch\n", "Blow.")},
			{".changeset/c.md": changeset("", "")},
			{".changeset/d.md": changeset("oven: none\n", "Tidy.")},
			{"test/.changeset/e.md": "Test data."},
		}, "#1 Heat.\n\n---\n\nMore. [minor]; #2 Blow. [elsewhere]; #3  [none]; #4 Tidy. [none]"},
		{"the whole repository has the packages without tags", Query{}, []files{changesets,
			{".changeset/a.md": changeset("lid: patch\ndoor: major\n", "Shut.")},
		}, "#1 Shut. [major breaking]"},
		{"a changeset saved on Windows", inOven, []files{changesets,
			{".changeset/a.md": "\uFEFF---\r\n\"oven\": Patch\r\n--- \r\nHeat.\r\n"},
		}, "#1 Heat. [patch]"},
		{"a changeset that names its pull request", inOven, []files{changesets, {"a.js": ""},
			{".changeset/a.md": changeset("oven: patch\n", "pr: #1\nauthor: @someone\n\nHeat.\nuser: is now a string")},
		}, "#1 Heat.\nuser: is now a string [patch]"},
		{"towncrier's own types", Query{}, []files{news,
			{"news/40.bugfix.1.md": "Fix ``a``.", "news/+b.feature": "Add ``b``.", "news/README.rst": "Help."},
			{"news/41.misc": ""},
		}, "#1 Add `b`. [feature Features]; #1 Fix ``a``. [bugfix Bugfixes]; #2  [misc Misc none]"},
		{"towncrier's custom types and sections", Query{}, []files{
			{"towncrier.toml": "[tool.towncrier]\npackage = 'kiln'\npackage_dir = 'src'\nignore = ['1.*']\n" +
				"[[tool.towncrier.section]]\npath = 'web'\n[tool.towncrier.fragment.perf]\nname = 'Speed'\n"},
			{"src/kiln/web/newsfragments/v1.2.perf.rst": "Faster.", "src/kiln/newsfragments/1.txt": "Ignored."},
		}, "#1 Faster. [perf Speed]"},
		{"towncrier's settings at the top serve each package", inOven, []files{news,
			{"packages/oven/news/1.feature.md": "Heat.", "packages/fan/news/1.feature.md": "Blow."},
		}, "#1 Heat. [feature Features]"},
		{"changie", Query{}, []files{changie,
			{"c/unreleased/a.yaml": "kind: fix\nbody: 1.10\ncustom: {Issue: '7'}\n"},
			{"c/unreleased/b.yaml": "kind: gone\nbody: |\n  No lid.\nproject: oven\n"},
			{"c/unreleased/c.yaml": "kind: Fixes\nbody: Blow.\nproject: fan\n"},
		}, "#1 1.10 [fix Fixes patch]; #2 No lid. [Gone Gone major breaking]; #3 Blow. [fix Fixes patch elsewhere]"},
		{"chloggen", inOven, []files{chloggen,
			{".chloggen/a.yaml": "change_type: 'breaking'\ncomponent: door\nnote: No latch.\nissues: [1]\nsubtext: |\n  Use a bolt.\n"},
			{".chloggen/config.yaml": "components: [door]\n", ".chloggen/TEMPLATE.yaml": "note: ''\n"},
		}, "#1 `door`: No latch.\n\nUse a bolt. [breaking Breaking changes breaking]"},
		{"go-changelog's files follow their numbers", Query{}, []files{{".changelog/2.txt": "Two.", ".changelog/9.txt": "Old."},
			{"a.c": ""}, {"b.c": ""}, {".changelog/1.txt": "One.", ".changelog/_77.txt": "Three.", ".changelog/9.txt": "Older."},
		}, "#1 One. []; #2 Two. []; #3 Three. []"},
		{"plain files", Query{}, []files{{"plain": ""}, {"notes/7-dev": "Match.\n", "notes/.gitkeep": "x"}}, "#1 Match. []"},
	})
}

func TestMalformed(t *testing.T) {
	bad := func(settings files, name, text, want string) example {
		return example{want, Query{}, []files{settings, {name: text}}, name + ":" + want}
	}
	check(t, []example{
		bad(changesets, ".changeset/a.md", "Heat.", `1: a changeset starts with lines such as "my-package": patch between two lines of ---`),
		bad(changesets, ".changeset/a.md", "\n"+changeset("fan: patch\noven: big\n", "Heat."), `4: "big" is no bump`),
		bad(changesets, ".changeset/a.md", changeset("fan: patch\noven:\n", "Heat."), `3: oven has no bump`),
		bad(news, "news/4.bugfx.md", "Fix.", "1: the name has no type"),
		bad(changie, "c/unreleased/a.yaml", "body: A.\nkind: Fux\n", `2: kind can't be "Fux"`),
		bad(changie, "c/unreleased/a.yaml", "kind: fix\nbody: [a]\n", `2: this needs a single value`),
		bad(changie, "c/unreleased/a.yaml", "kind: fix\nbody: a: b\n", `2: mapping values are not allowed in this context`),
		bad(chloggen, ".chloggen/a.yaml", "note: A.\nchange_type: bug\n", `2: change_type can't be "bug"`),
		bad(chloggen, ".chloggen/a.yaml", "change_type: bug_fix\nnote: ''\n", `2: the fragment has no text`),
	})
	set, err := read(t, Query{Tagged: true}, changesets, files{".changeset/a.md": "Heat."}, files{".changeset/a.md": deleted})
	if err != nil || len(set.Warnings) != 1 || !strings.Contains(set.Warnings[0], ".changeset/a.md:1") {
		t.Errorf("a fragment that nobody can fix gave %v, %v", set.Warnings, err)
	}
}

func TestFragmentsAreFollowedThroughHistory(t *testing.T) {
	const a, b = "news/1.feature.md", "news/2.feature.md"
	added := func(later ...files) []files { return append([]files{news, {a: "Heat.", "a.c": ""}}, later...) }
	const heat, warm = "#1 Heat. [feature Features]", "#1 Warm. [feature Features]"
	check(t, []example{
		{"corrected", Query{}, added(files{a: "Warm."}), warm},
		{"corrected and released", Query{}, added(files{a: "Warm."}, files{a: deleted, "CHANGELOG.md": "x"}, files{"b.c": ""}), warm},
		{"released without a changelog", Query{Tagged: true}, added(files{a: deleted}), heat},
		{"withdrawn", Query{Tagged: true}, added(files{a: deleted}, files{"b.c": ""}), ""},
		{"renamed beside other work", Query{}, added(files{a: deleted, b: "Heat.", "b.c": ""}), heat},
		{"renamed and reworded", Query{}, added(files{a: deleted, b: "Warm."}), warm},
		{"replaced by other work", Query{}, added(files{a: deleted, b: "Cool.", "b.c": ""}), "#2 Cool. [feature Features]"},
		{"a name used again", Query{}, added(files{a: deleted, "CHANGELOG.md": "x"}, files{a: "Cool."}), heat + "; #3 Cool. [feature Features]"},
		{"moved by a prerelease, but older than the range", Query{}, []files{{".changeset/a.md": changeset("oven: patch\n", "Heat.")},
			{".changeset/a.md": deleted, ".changeset/pre/a.md": changeset("oven: patch\n", "Heat."), "CHANGELOG.md": "x"},
		}, ""},
	})
}

func TestPending(t *testing.T) {
	set, err := read(t, inOven, changesets, files{
		".changeset/both.md": changeset("oven: patch\nfan: patch\n", "A."), ".changeset/fan.md": changeset("fan: patch\n", "B."),
		".changeset/empty.md": changeset("", ""), ".changeset/used.md": changeset("oven: patch\n", "C."), ".changelog/1.txt": "D.",
	}, files{".changeset/used.md": deleted, "CHANGELOG.md": "x"})
	const want = "changesets [{.changeset/both.md [fan]} {.changeset/empty.md []}]"
	if got := fmt.Sprint(set.Tool, " ", set.Pending); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestPreMode(t *testing.T) {
	for mode, want := range map[string]string{"pre": "next", "exit": ""} {
		set, err := read(t, Query{}, files{".changeset/pre.json": `{"mode": "` + mode + `", "tag": "next"}`})
		if set.Prerelease != want || err != nil {
			t.Errorf("mode %s: got %q, %v; want %q", mode, set.Prerelease, err, want)
		}
	}
}

func TestOwnChangelogLines(t *testing.T) {
	const more = "  They keep turning until the chamber has cooled below what the owner has set.\n"
	past := "\n## 1.0.0 - 2024-01-01\n\n" + strings.Repeat("- An old entry.\n", 500)
	work := 0
	alone := func(top string) files { return files{"CHANGELOG.md": "# Changelog\n\n" + top + past} }
	with := func(top string) files {
		commit := alone(top)
		work++
		commit["a.c"] = fmt.Sprint(work)
		return commit
	}
	const open, door = "## Unreleased\n\n### Fixed\n\n", "- The door stays shut.\n"
	release := "## 1.1.0 - 2024-02-01\n\n"
	for i := range 12 {
		release += fmt.Sprintf("- Burner %d lights.\n", i)
	}
	check(t, []example{
		{"a long write-up", Query{}, []files{alone(""), with(release)}, ""},
		{"its own in a long write-up", Query{}, []files{alone(""), with(release + "- Lids lift. #1\n")}, "#1 Lids lift. []"},
		{"reworded in a long write-up", Query{}, []files{alone(open), with(open + door), with(release + "- The hot door stays shut.\n")},
			"#1 The hot door stays shut. []"},
		{"each change's own", Query{}, []files{alone(""), with(open + door), with(open + "- Fans spin. #77\n" + door)},
			"#1 The door stays shut. [fixed]; #2 Fans spin. [fixed]"},
		{"reworded later", Query{}, []files{alone(open), with(open + door), alone(open + "- The hot door stays shut.\n")},
			"#1 The hot door stays shut. [fixed]"},
		{"released later", Query{}, []files{alone(open), with(open + door), with("## 1.1.0 - 2024-02-01\n\n" + door + "- Fans spin.\n")},
			"#1 The door stays shut. [fixed]"},
		{"a reference link from the end of the file", Query{}, []files{alone(open),
			{"CHANGELOG.md": "# Changelog\n\n" + open + "- See [the guide].\n" + past + "\n[the guide]: https://example.org\n", "a.c": ""}},
			"#1 See [the guide](https://example.org). [fixed]"},
		{"a line that goes on unindented", Query{}, []files{alone(open + door), with(open + "- Fans spin\nquietly.\n" + door)},
			"#1 Fans spin\nquietly. [fixed]"},
		{"a line that moves", Query{}, []files{alone(open + door + "- Fans spin.\n"), with(open + "- Fans spin.\n" + door)}, ""},
		{"a line about another change", Query{}, []files{alone(open), {"b.c": ""}, with(open + "- Fans spin. #1\n" + door)}, ""},
		{"its own beside another's", Query{}, []files{alone(open), {"b.c": ""}, with(open + "- Fans spin. #1\n- Lids lift. #2\n")},
			"#2 Lids lift. [fixed]"},
		{"a tag under a heading", Query{}, []files{alone(open + "### Burner\n\n"), with(open + "### Burner\n\n- [BUGFIX] Lids lift.\n")},
			"#1 Lids lift. [fixed]"},
		{"one put inside another, and moved out", Query{}, []files{alone(open), with(open + "- Fans spin.\n" + more),
			{"b.c": "", "CHANGELOG.md": open + "- Fans spin.\n- Lids lift.\n" + more}, alone(open + "- Fans spin.\n" + more + "- Lids lift.\n")},
			"#1 Fans spin.\n" + strings.TrimSpace(more) + " [fixed]; #2 Lids lift. [fixed]"},
		{"nothing but the changelog", Query{}, []files{alone(open), alone(open + door)}, ""},
		{"a correction of an old line", Query{}, []files{alone(open + door), with(open + "- The door stays closed.\n")}, ""},
		{"a line for a past release", Query{}, []files{alone(open + "## 1.1.0 - 2024-02-01\n"), with(open + "## 1.1.0 - 2024-02-01\n\n" + door)}, ""},
	})
}

func TestFromRST(t *testing.T) {
	for rst, want := range map[string]string{
		"Call ``f(*a)`` or :py:func:`~kiln.fire`, see :issue:`12` and :pep:`8`.": "Call `f(*a)` or `fire`, see #12 and PEP 8.",
		"See `the\nguide <https://example.org/a_b>`__ and :ref:`ovens <o>`.":     "See [the\nguide](https://example.org/a_b) and ovens.",
		"See `docs`_.\n\n.. _docs: https://example.org\n":                        "See [docs](https://example.org).",
		"Use::\n\n    a = ``b``\n      c\n\nDone.":                               "Use:\n\n```\na = ``b``\n  c\n```\n\nDone.",
		"A.\n\n.. code-block:: python\n   :linenos:\n\n   f()\n":                 "A.\n\n```python\nf()\n```",
		"A.\n\n.. note::\n\n   Mind ``b``.\n":                                    "A.\n\n**Note:** Mind `b`.",
	} {
		if got := strings.TrimSpace(markdown.FromRST(rst)); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", rst, got, want)
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("---\na: patch\n---\npr: 1\nA.", "kind: a\nbody: b\n")
	f.Add("A::\n\n  b\n\n.. note:: :c:`~d.e`", "## Unreleased\n\n- A. #1\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		chloggen := func(file, text string) (fragment, error) { return parseChloggen(file, text, chloggenTypes) }
		for _, parse := range []func(file, text string) (fragment, error){parseChangeset, chloggen, parsePlain, changieSettings{}.parse} {
			if _, err := parse("f.rst", a); err != nil && !strings.HasPrefix(err.Error(), "f.rst") {
				t.Errorf("%v doesn't name the file", err)
			}
		}
		diffExcerpts(excerpts([]byte(a), []byte(b), 1))
		if diff := diffExcerpts(excerpts([]byte(b), []byte(b), 1)); len(diff.added)+len(diff.reworded) > 0 || diff.releases {
			t.Errorf("an unchanged file differs: %+v", diff)
		}
	})
}

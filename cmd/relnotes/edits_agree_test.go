package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes"
	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/htmlpage"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/render"
)

// changelogStyles are the first release's section, or the whole file, in the styles that projects have.
var changelogStyles = []struct{ name, text, config string }{
	{"CHANGELOG.md", "", ""},
	{"CHANGELOG.md", "# Changelog\n\n## [1.0.0] - 2024-01-01\n\n### Added\n\n- Start. ([#1])\n\n### Fixed\n\n- Oil it. ([#1])\n\n" +
		"[#1]: https://github.com/acme/kiln/pull/1\n", ""},
	{"CHANGELOG.md", "# Changelog\n\n## 1.0.0 (2024-01-01)\n\n### ⚠ BREAKING CHANGES\n\n* heat more (#1)\n\n### Features\n\n" +
		"* **door:** start (#1)\n\n### Bug Fixes\n\n* **lid:** oil it (#1)\n\n### Performance Improvements\n\n* cool faster (#1)\n", ""},
	{"CHANGELOG.md", "## 1.0.0 / 2024-01-01\n\n* [CHANGE] Heat more. #1\n* [FEATURE] Start. #1\n* [ENHANCEMENT] Cool faster. #1\n* [BUGFIX] Oil it. #1\n", ""},
	{"CHANGELOG.md", "## 1.0.0 (January 1, 2024)\n\nFEATURES:\n\n* Start (#1)\n\nENHANCEMENTS:\n\n* Cool faster (#1)\n\nBUG FIXES:\n\n* Oil it (#1)\n", ""},
	{"CHANGELOG.md", "# kiln\n\n## 1.0.0\n\n### Major Changes\n\n- #1: Start.\n\n### Patch Changes\n\n- #1: Oil it.\n", ""},
	{"CHANGELOG.md", "# History\n\n## v1.0.0\n\n[Full Changelog](https://github.com/acme/kiln/compare/v0.9.0...v1.0.0)\n\n### What's Changed\n\n" +
		"* Start in https://github.com/acme/kiln/pull/1\n* Oil it in https://github.com/acme/kiln/pull/1\n\n### Dependencies\n\n* Bump clay #1\n", ""},
	{"CHANGELOG.md", "1.0.0\n=====\n\n- Start the kiln, and keep it going for as\n  long as there is clay in it, or wood for\n  it (#1).\n" +
		"- Oil the hinge, so that nobody wakes up in\n  the night when the door is opened for the\n  cat (#1).\n", ""},
	{"CHANGELOG.md", "# Changes\n\n## 1.0.0\n\n### General\n\n- Start. #1\n\n### AWS\n\n- Oil it. #1\n\n### Tools\n\n- Sweep. #1\n", ""},
	{"CHANGELOG.md", "# Changelog\n\n## 1.0.0\n\n### :rocket: Features\n\n- [door] Start. #1\n\n### :bug: Fixes\n\n- [lid] Oil it. #1\n",
		"sections:\n  - {title: Faster, types: [perf]}\n  - {title: Mended, types: [fix]}\n"},
	{"CHANGELOG.md", "", "changelog-entry: '{{.Text}} Thanks, {{join .Authors \", \"}}! ({{.Citations}})'\n"},
	{"CHANGES.rst", "Changes\n=======\n\nVersion 1.0.0\n-------------\n\nReleased 2024-01-01\n\n-   Start ``kiln``. :pr:`1`\n-   Oil it. :pr:`1`\n", ""},
}

var drawnNow = time.Date(2024, 1, 9, 0, 0, 0, 0, time.UTC)

// drawnRelease is a made-up repository with changes of every sort since 1.0.0 of its first component.
type drawnRelease struct {
	*testrepo.Repo
	t      *testing.T
	random *rand.Rand
	// folder and component are empty unless it is a monorepo.
	folder, component, tag string
	flags                  string
	pulls                  int
	// frozen stops the bumps, since a later one would reword the line of an earlier one.
	frozen bool
}

func drawRelease(t *testing.T, seed uint64, before func(*drawnRelease)) *drawnRelease {
	r := &drawnRelease{Repo: testrepo.New(t, t.TempDir()), t: t, random: rand.New(rand.NewPCG(seed, 1)), tag: "v2.0.0", pulls: 1}
	if r.random.IntN(3) > 0 {
		r.Git("remote", "add", "origin", "https://github.com/acme/kiln")
	}
	first := []string{"v1.0.0"}
	if r.random.IntN(3) == 0 {
		r.folder, r.component, r.tag, first = "kiln", "kiln", "kiln/v2.0.0", []string{"kiln/v1.0.0", "wheel/v1.0.0"}
		r.Write("wheel/go.mod", "module example.org/wheel\n")
	}
	r.Write(path.Join(r.folder, "go.mod"), "module example.org/kiln\n\nrequire example.org/clay v1.0.0\n")
	r.writeFlags()
	if r.random.IntN(2) == 0 {
		for _, cloud := range []string{"aws", "azure", "gce"} {
			r.Write(path.Join(r.folder, "cloudprovider", cloud, "cloud.go"), "package "+cloud+"\n")
		}
	}
	before(r)
	r.Commit("Start (#1)")
	r.Tag(first...)
	r.land(6)
	return r
}

func (r *drawnRelease) draw(choices ...string) string { return choices[r.random.IntN(len(choices))] }

func (r *drawnRelease) writeFlags() {
	r.Write(path.Join(r.folder, "main.go"), "package main\n\nimport \"flag\"\n\nvar _ = flag.Int(\"wait\", 1, \"\")\n"+r.flags)
}

func (r *drawnRelease) land(count int) {
	for range count {
		r.pulls++
		title := fmt.Sprintf(r.draw("feat: add vent %d", "feat(door): add `vent_%d` for *all*", "fix: slow start of fan %d", "fix(lid): seal gap %d",
			"perf: heat shelf %d twice as fast", "feat!: drop port %d", "fix!: slow stop of fan %d", "Deprecate dial %d", "Remove dial %d",
			"Fix CVE-2024-1000%d in the gas line", "Follow vent %d up on #1", "docs: describe vent %d", "Rework shelf %d"), r.pulls)
		file, body := path.Join(r.folder, r.draw("", "", "cloudprovider/aws"), fmt.Sprintf("part%d.c", r.pulls)), ""
		switch r.random.IntN(8) {
		case 0:
			r.flags += fmt.Sprintf("var _ = flag.Bool(\"mode-%d\", false, \"\")\n", r.pulls)
			r.writeFlags()
		case 1:
			if r.frozen {
				break
			}
			title, file = fmt.Sprintf("Bump example.org/clay to v1.%d.0", r.pulls), ""
			r.Write(path.Join(r.folder, "go.mod"), fmt.Sprintf("module example.org/kiln\n\nrequire example.org/clay v1.%d.0\n", r.pulls))
		case 2:
			body = "\n\nBREAKING CHANGE: Empty the kiln first."
		case 3:
			body = fmt.Sprintf("\n\n```release-note\nShelf %d now holds:\n\n- cups\n- bowls\n```", r.pulls)
		}
		r.Commit(title+r.draw("", fmt.Sprintf(" (#%d)", r.pulls), fmt.Sprintf(" (#%d)", r.pulls))+body, strings.Fields(file)...)
	}
}

func (r *drawnRelease) run(args ...string) string {
	r.t.Helper()
	var stdout, stderr strings.Builder
	root := newRootCommand(newApp(nil, &stdout, &stderr, drawnNow))
	if r.component != "" {
		args = append(args, "--component", r.component)
	}
	root.SetArgs(append([]string{"--offline", "-C", r.Dir}, args...))
	if err := root.ExecuteContext(r.t.Context()); err != nil {
		r.t.Fatalf("%s: %v\n%s", args, err, &stderr)
	}
	return stdout.String()
}

// storesNothing checks that edit finds no edit in a file, and that it does find one once a word is changed.
func (r *drawnRelease) storesNothing(name string, args ...string) {
	r.t.Helper()
	args = append([]string{"edit", "--dry-run", "--file", name}, args...)
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	if diff := r.run(args...); diff != "" || err != nil {
		r.t.Fatalf("%s stores\n%s\nfrom\n%s%v", args, diff, data, err)
	}
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(r.Dir, name), []byte(text), 0o644); err != nil {
			r.t.Fatal(err)
		}
	}
	defer write(string(data))
	write(strings.Replace(string(data), "peephole", "spyhole", 1))
	diff := r.run(args...)
	added := func(line string) int { return strings.Count(diff, "\n+"+line) - strings.Count(diff, "\n-"+line) }
	if added("  - ") != 1 || added("    ") != 1 || !strings.Contains(diff, "spyhole") {
		r.t.Fatalf("with one word changed, %s stores\n%s\nfrom\n%s", args, diff, data)
	}
}

func TestEditFindsNoEditInWhatUpdateWrote(t *testing.T) {
	for seed := range uint64(2 * len(changelogStyles)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			style := changelogStyles[int(seed)%len(changelogStyles)]
			r := drawRelease(t, seed, func(r *drawnRelease) {
				if style.text != "" {
					r.Write(path.Join(r.folder, style.name), style.text)
				}
				if style.config != "" {
					r.Write(".relnotes.yaml", style.config)
				}
			})
			name := path.Join(r.folder, style.name)
			r.Commit("feat: add a peephole (#90)", path.Join(r.folder, "peephole.c"))
			r.run("update")
			r.storesNothing(name)
			r.frozen = true
			r.land(3)
			r.run("update", r.tag)
			r.storesNothing(name, r.tag)
		})
	}
}

func TestTheLibraryPrintsWhatTheCommandDoes(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := drawRelease(t, 100+seed, func(r *drawnRelease) {
				r.Write(".relnotes/"+strings.ReplaceAll(r.tag, "/", "~")+".yaml",
					"version: 2\nentries:\n  - for: [3]\n    kind: fixed\nhide:\n  - 2\n"+
						"model:\n  entries:\n    - for: [4]\n      text: Fire evenly.\n  omit:\n    - for: [5]\n")
			})
			r.Commit("fix: foggy peephole (#90)", path.Join(r.folder, "peephole.c"))
			release, err := relnotes.Generate(t.Context(),
				relnotes.Options{Dir: r.Dir, Version: r.tag, Component: r.component, Offline: true, Now: drawnNow})
			if err != nil {
				t.Fatal(err)
			}
			for _, layout := range render.Layouts() {
				options, releases := render.Options{Layout: layout}, []changelog.Release{release}
				text, textErr := render.Markdown(release, options)
				page, pageErr := htmlpage.OfGenerated(releases, options)
				data, dataErr := changelog.JSON(releases)
				for format, want := range map[string]string{"markdown": text, "html": page, "json": string(data)} {
					if got := r.run("generate", r.tag, "--layout", string(layout), "--format", format); got != want {
						t.Errorf("%s as %s: the command prints\n%s\nand the library\n%s%v %v %v", layout, format, got, want,
							textErr, pageErr, dataErr)
					}
				}
				if asFix := strings.Contains(text, "Fix: foggy"); asFix == strings.Contains(string(layout), "kind") ||
					asFix != strings.Contains(page, "Fix: foggy") {
					t.Errorf("%s words the fix wrongly, or otherwise in the page:\n%s", layout, text)
				}
				r.Write("notes.md", text)
				r.storesNothing("notes.md", r.tag, "--layout", string(layout))
			}
		})
	}
}

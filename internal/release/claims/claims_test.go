package claims

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestIn(t *testing.T) {
	for text, want := range map[string]string{
		"Needs Go 1.22 or go1.23.4, not v2.":              "name go1, version 1.22, version 1.23.4, number 2",
		"Run 2.5x faster, in 1,000 ms and 30% less.":      "number 2.5x, number 1,000, number 30%",
		"Report 0, not 1, on arm64 (#12).":                "name arm64, number #12",
		"Fix cve-2026-1234 and GHSA-ab12-cd34-ef56.":      "advisory CVE-2026-1234, advisory GHSA-ab12-cd34-ef56",
		"See [this](docs/a2.md), www.example.org/3.":      "link docs/a2.md, link www.example.org/3",
		"Wait 1234567 ms, as 83e5d1c4 did.":               "number 1234567",
		"Wait ([4710812](/commit/4710812abc)).":           "link /commit/4710812abc",
		"Ask help@example.org about acme/oven#12.":        "link help@example.org, number #12",
		"See <https://example.org/v1.2_b> and `--fan=9`.": "link https://example.org/v1.2_b, name --fan, number 9",
	} {
		got := sliceutil.Map(In(text, false), func(c Claim) string { return string(c.Kind) + " " + c.Text })
		if strings.Join(got, ", ") != want {
			t.Errorf("%q claims %q, want %q", text, got, want)
		}
	}
}

func FuzzIn(f *testing.F) {
	f.Add("Add `--fan.speed=2` for [Go 1.22](https://example.org), CVE-2026-1234.\n\n```sh\nkiln --x\n```")
	f.Fuzz(func(t *testing.T, text string) {
		for _, claim := range In(text, false) {
			if claim.Text == "" {
				t.Errorf("an empty %s in %q", claim.Kind, text)
			}
		}
	})
}

func TestCheck(t *testing.T) {
	r := testrepo.New(t, t.TempDir())
	r.Write("metrics.go", `const namespace = "kiln"; var opens = name(namespace, "door", "opens_total"), "firings_total"`)
	r.Write("old.go", `flag.Bool("legacy", false, "")`)
	r.Write("other.go", `const verbose, maxRetries = 77, 9.9`)
	r.Write("go.mod", "module example.org/kiln\n\ngo 1.21\n")
	r.Write("shelf.go", "const maxCones = 4096\n// https://example.org/shelves is in UTF-8\n"+
		"flag.Int(\"shelves\", 12, \"\")\nconst version = 3.5\n")
	r.Commit("Start (#1)")
	r.Tag("v1.0.0")
	r.Write("old.go", "")
	r.Write("fan.go", `flag.Bool("allow-fan", false, ""); const wait = 45; // since go1.22.0`)
	r.Write("CHANGELOG.md", "## Unreleased\n\n- Spin at 900 rpm.\n")
	r.Commit("Count firing_total (#2)\n\n20% cooler on SocketError; see https://example.org/fans#speed and CVE-2026-1234.")
	r.Write("fan.go", `flag.Bool("with-fan", false, ""); const wait = 45; // since go1.22.0`)
	r.Commit("Rename the flag (#3)")
	g, err := release.Open(t.Context(), release.Options{Options: workspace.Options{Dir: workspace.Dir{Path: r.Dir}, Offline: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	n, err := g.Notes(t.Context(), release.Request{})
	if err != nil {
		t.Fatal(err)
	}
	checker := New(g.Git, g.Remote.Links, n)
	for text, want := range map[string]string{
		"Add `--with-fan`, which waits 45 s and needs Go 1.22, unlike 1.0.0 (#3).": "",
		"Cool 20% on `SocketError`: https://example.org/fans, CVE-2026-1234.":      "",
		"Remove `--legacy`.": "",
		"Count `kiln_door_opens_total` and `kiln_fan_opens_total`.": "",

		// The release's source has these, though the change does not.
		"Hold 4096 cones in UTF-8 on Go 1.21; see https://example.org/shelves.": "",
		"Keep 12 for `--shelves`, and `-with-fan`.":                             "",

		"Hold 4096 pots, 12 cones or 4096% cones; needs version 3.5 or Rust 1.21.": "4096 12 4096% 3.5 1.21",
		"Add `-verbose` and -turbo; see https://example.org/shelf.":                "https://example.org/shelf -verbose -turbo",
		"Add `--allow-fan`.":                              "--allow-fan", // renamed since
		"Replace the vent by `--allow-fan`.":              "--allow-fan",
		"Count `firing_total`.":                           "firing_total", // the title's slip
		"Add `--verbose` and `--max-retries`.":            "--verbose --max-retries",
		"Remove `--turbo`, instead of `turbo`.":           "--turbo turbo",
		"Count `kiln_turbo_total` in TurboMode.":          "kiln_turbo_total TurboMode",
		"Run:\n\n```sh\ngit pull --turbo\n```":            "--turbo",
		"Wait 77 s, or 4 s, on Go 1.2 or 9.9, 45% of it.": "77 4 1.2 9.9 45%",
		"Spin at 900 rpm.":                                "900", // only the notes say so
		"Fix CVE-2026-123456; see https://example.or.":    "https://example.or CVE-2026-123456",
	} {
		problems, err := checker.Check(t.Context(), []Line{{In(text, false), []*notes.Decision{n.Decisions[1]}}})
		if err != nil {
			t.Fatal(err)
		}
		if got := sliceutil.Map(problems[0], func(p Problem) string { return p.Text }); strings.Join(got, " ") != want {
			t.Errorf("%q fails for %q, want %q", text, got, want)
		}
	}
}

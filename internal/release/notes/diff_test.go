package notes_test

import (
	"fmt"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/surface"
)

func item(typ changelog.InterfaceType, name string, change changelog.Kind) surface.Item {
	return surface.Item{InterfaceChange: changelog.InterfaceChange{Type: typ, Name: name, Change: change, Source: "go.mod"}}
}

func decideWithDiff(t *testing.T, p pr, items ...surface.Item) notes.Result {
	t.Helper()
	change := p.change(1)
	return decideChanges(t, notes.Scope{Diff: notes.Diff{change: items}}, change)
}

func TestEntriesNameTheInterface(t *testing.T) {
	force := []surface.Item{item(changelog.Flag, "--force", changelog.Added)}
	var many []surface.Item
	for _, letter := range "abcdefgh" {
		many = append(many, item(changelog.Flag, "-"+string(letter), changelog.Removed))
	}
	enum := []surface.Item{item(changelog.CRD, "Kiln.v1.spec.mode", changelog.Changed)}
	enum[0].Property, enum[0].From, enum[0].To = "enum", "Off, Slow", "InPlace, Off"
	appVersion := []surface.Item{item(changelog.HelmValue, "appVersion", changelog.Changed)}
	for _, c := range []struct {
		pr
		items []surface.Item
		want  string
	}{
		{pr{title: "Force a refresh"}, force, "Force a refresh (adds `--force`)."},
		{pr{title: "Add `--force`"}, force, "Add `--force`."},
		{pr{title: "Add -force"}, force, "Add -force."},
		{pr{title: "Add it", body: block("Refresh at once.")}, force, "Refresh at once."},
		{pr{title: "refactor: tidy"}, force, "Tidy (adds `--force`)."},
		{pr{title: "Add it", body: block("NONE")}, force, "[none]"},
		{pr{title: "Tidy"}, many, "Tidy (removes `-a`, `-b`, `-c`, `-d`, `-e`, `-f` and 2 more)."},
		{pr{title: "Tidy"}, enum, "Tidy (adds `spec.mode: InPlace`; removes `spec.mode: Slow`)."},
		{pr{title: "Replace `Slow` with InPlace"}, enum, "Replace `Slow` with InPlace."},
		{pr{title: "Release 1.2.0", files: "Chart.yaml"}, appVersion, "[release-chore]"},
	} {
		if got := summary(decideWithDiff(t, c.pr, c.items...)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.title, got, c.want)
		}
	}
}

func TestPlainBumpsGiveWayToTheManifest(t *testing.T) {
	for p, want := range map[pr]bool{
		{title: "Bump lib from 1 to 2", author: "dependabot[bot]", files: "go.mod"}:  true,
		{title: "Update dependencies", files: "package.json package-lock.json"}:      true,
		{title: "deps: newer lib", files: "go.mod"}:                                  true,
		{title: "Use lib 2.0", files: "go.mod"}:                                      true,
		{title: "lib v2.0.1", files: "go.mod"}:                                       true,
		{title: "Bump lib to 2.0", files: "go.mod Dockerfile"}:                       true,
		{title: "Update subcharts", files: "Chart.yaml Chart.lock charts/lib-2.tgz"}: true,
		{title: "Bump alpine to 3.20", files: "go.mod Dockerfile"}:                   false,
		{title: "Use our fork of lib", files: "go.mod"}:                              false,
		{title: "Bump lib to fix a crash", files: "go.mod go.sum"}:                   false,
		{title: "Bump lib to 2", files: "go.mod app.go"}:                             false,
		{title: "Bump lib to 2", files: "go.mod", body: block("Needs lib 2.")}:       false,
		{title: "Bump lib to 2", files: "go.mod", message: "See CVE-2024-0001."}:     false,
	} {
		entry := decideWithDiff(t, p, item(surface.Dependency, "lib", changelog.Changed)).Entries[0]
		if entry.InManifest != want || entry.Dependency != want {
			t.Errorf("%+v: got %+v", p, entry)
		}
	}
}

func TestABumpInTheLockFileJoinsTheManifestsLine(t *testing.T) {
	first := pr{title: "Bump lib from 1 to 2", author: "dependabot[bot]", files: "Cargo.toml"}.change(1)
	second := pr{title: "Bump lib from 2 to 2.1", author: "dependabot[bot]", files: "Cargo.lock"}.change(2)
	diff := notes.Diff{first: {item(surface.Dependency, "lib", changelog.Changed)}}
	if entries := decideChanges(t, notes.Scope{Diff: diff}, first, second).Entries; len(entries) != 1 || !entries[0].InManifest {
		t.Errorf("got %+v", entries)
	}
}

func TestAdvisories(t *testing.T) {
	const link = "[CVE-2024-0001](https://www.cve.org/CVERecord?id=CVE-2024-0001)"
	for _, c := range []struct {
		pr
		want string
	}{
		{pr{title: "Fix cve-2024-0001"}, "security [CVE-2024-0001] Fix " + link + "."},
		{pr{title: "fix: bound it", message: "For CVE-2024-0001"}, "security [CVE-2024-0001] Bound it (" + link + ")."},
		{pr{body: block("Fix [CVE-2024-0001](https://example.org).")}, "security [CVE-2024-0001] Fix [CVE-2024-0001](https://example.org)."},
		{pr{body: block("Fix `CVE-2024-0001`.\n\nMore.")}, "security [CVE-2024-0001] Fix `CVE-2024-0001` (" + link + ").\n\nMore."},
		{pr{title: "Bump lib from 1 to 2", author: "dependabot[bot]", message: "Bumps lib from 1 to 2.\n- CVE-2024-0001"},
			"changed [] Bump lib from 1 to 2."},
		{pr{title: "Bump lib from 1 to 2", author: "dependabot[bot]", message: "Their changelog:\nCVE-2024-0001"},
			"changed [] Bump lib from 1 to 2."},
		{pr{title: "Cover the parser", message: "As in CVE-2024-0001", files: "a_test.go"}, "changed [] Cover the parser."},
	} {
		entry := entryOf(t, notes.Scope{}, c.pr)
		if got := fmt.Sprint(entry.Kind, " ", entry.Advisories, " ", entry.Text); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
	if entry := entryOf(t, notes.Scope{}, pr{title: "feat: add a limit", message: "For CVE-2024-0001"}); entry.Bump != changelog.Minor {
		t.Errorf("a feature that is also a security fix still needs a minor release: %+v", entry)
	}
}

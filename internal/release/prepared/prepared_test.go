package prepared

import (
	"reflect"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/version"
)

func TestTitlesThatSayRelease(t *testing.T) {
	for title, want := range map[string]bool{
		"Release": true, "chore(main): release 1.2.0 (#4)": true, "v1.2.0": true, "Version Packages (#4)": true,
		"Prepare for release 1.2.0.": true, "Bump version to 1.2.0": true, "Release 2.0.0-next.1": true,
		"Update the changelog for 1.2.0": false, "docs: add release notes": false, "Start 1.2.0": false,
		"Prepare next development version": false, "Post-release version bump": false, `Revert "Release 1.2.0"`: false,
		"Bump left from 1.1.0 to 1.2.0": false,
	} {
		if saysRelease(title) != want {
			t.Errorf("%q: want %v", title, want)
		}
	}
}

func TestVersionsInProgress(t *testing.T) {
	for text, want := range map[string]bool{
		"1.1.0-wip": true, "1.1.0-SNAPSHOT": true, "1.1.0-dev": true, "1.1.0.dev0": true, "1.1.0-rc.1-SNAPSHOT": true,
		"1.1.0": false, "1.1.0-rc.1": false, "1.1.0-dev.2": false, "1.1.0-next.3": false, "1.1.0-beta": false,
	} {
		if IsWorkInProgress(version.Parse(text)) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestFilesThatOnlyGetAVersion(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                bool
	}{
		{"kiln.go", `const v = "1.1.0-dev"`, `const v = "1.1.0"`, true},
		{"kiln.h", "#define KILN_MINOR 0", "#define KILN_MINOR 1", true},
		{"Cargo.toml", `fan = "0.3"`, `fan = "0.4"`, true},
		{"kiln.go", "wait := 1", "wait := 60", false},
		{"kiln.go", "ratio := 0.5", "ratio := 0.7", false},
		{"kiln.go", "a()\nb()", "b()\na()", false},
		{"package.json", `{"version": "1.0.0"}`, `{"version": "1.1.0", "main": "b.js"}`, false},
	} {
		if _, only := versionsSet(c.name, []byte(c.before), []byte(c.after)); only != c.want {
			t.Errorf("%s: %q to %q: want %v", c.name, c.before, c.after, c.want)
		}
	}
}

func TestRecordsOfTheFirstFormat(t *testing.T) {
	got := RecordsIn(&git.Commit{Body: "Relnotes-Release: fan@1.2.0\nRelnotes-Prepared: v1 abc"})
	if want := []Record{{Tag: "fan@1.2.0", Version: "1.2.0"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzRecordsReadBack(f *testing.F) {
	f.Add("docs/Release notes & more.md", "1.2.0+a", true)
	f.Fuzz(func(t *testing.T, changelog, number string, named bool) {
		RecordsIn(&git.Commit{Body: releaseTrailer + ": " + changelog})
		want := []Record{{Tag: "v1", Version: "1" + number, Base: strings.Repeat("a", 40), Changelog: changelog, Named: named}}
		if got := RecordsIn(&git.Commit{Body: Trailers(want)}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

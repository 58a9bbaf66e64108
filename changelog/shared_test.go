package changelog_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

// TestRealChangelogs compares versions and dates with the model-labelled lists beside each file.
func TestRealChangelogs(t *testing.T) {
	lists, _ := filepath.Glob("../../shared/changelogs/*.versions")
	if len(lists) == 0 {
		t.Skip("../shared/changelogs is absent")
	}
	for _, list := range lists {
		t.Run(filepath.Base(list), func(t *testing.T) {
			var got []string
			for _, notes := range parse(t, read(t, strings.TrimSuffix(list, ".versions")+".md")).All() {
				if release := notes.Release; release.Version != "" {
					got = append(got, strings.TrimSpace(release.Version+"\t"+release.Date))
				}
			}
			var want []string
			for line := range strings.Lines(read(t, list)) {
				want = append(want, strings.TrimSpace(line))
			}
			if !slices.Equal(got, want) {
				at := 0
				for at < min(len(got), len(want)) && got[at] == want[at] {
					at++
				}
				t.Errorf("release %d: got %q, want %q", at+1, got[at:min(at+2, len(got))], want[at:min(at+2, len(want))])
			}
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t testing.TB, source string) *changelog.Document {
	t.Helper()
	document, err := changelog.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

package classify

import "testing"

func TestIsChangelog(t *testing.T) {
	for file, want := range map[string]bool{
		"CHANGELOG.md": true, "RELEASES.md": true, "docs/release-notes.en.md": true, "NEWS": true,
		"CHANGELOG-api.md": true, "CHANGELOG/v1.2.0.md": true, "docs/history/glaze.rst": true,
		"history.go": false, "history/README.md": false, "site/news/launch.md": false, "releases/v1.yaml": false,
	} {
		if got := IsChangelog(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}

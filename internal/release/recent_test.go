package release

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

func TestWithoutOldReleases(t *testing.T) {
	r := history.Range{Target: history.Target{Component: &history.Component{}}}
	for _, tagged := range []string{"0.8.0", "0.9.0", "1.0.0", "1.1.0", "1.2.0"} {
		r.Component.Releases = append(r.Component.Releases, history.Tag{Version: version.Parse(tagged)})
	}
	r.Tag.Version, r.Previous.Version, r.Previous.Commit = version.Parse("1.2.0"), version.Parse("1.1.0"), "a"
	const recent, old = "## 1.2.0\n- New\n## [1.1.0]\nNeeds 0.9 of the fan.\n", "## 1.0.0\n- Old\n"
	// What stands between two bars is left out.
	for name, text := range map[string]string{
		"newest first":                 "[top]: url\n" + recent + "|" + old + "|[1.1.0]: url\n",
		"oldest first":                 "## 0.9.0\n" + old + "## 1.1.0\n## 1.2.0\n",
		"own prerelease at the end":    recent + old + "## 1.2.0-rc.1\n",
		"Unreleased at the end":        recent + old + "## Unreleased\n",
		"a table of supported lines":   "/ 1.0 / yes\n/ 0.9 / no\n## Next\n- New\n## 1.1.0\n",
		"guides in the newest section": "## Next\n### From 1.1.0\n### From 0.9.0\n- New\n## 1.0.0\n|## 0.9.0\n|",
		"one earlier release":          "## 1.2.0\n" + old,
		"no longer kept":               old + "|## 0.9.0\n## 0.8.0\n|",
		"backports above the release":  old + "## 0.9.0\n" + recent + "|## 0.8.0\n|",
		"backports above the previous": old + "## 0.9.0\n## 1.1.0\n|## 0.8.0\n|",
		"backports above a later one":  old + "## 0.9.0\n## 1.3.0\n",
		"prose about releases":         "## 1.2.0\nReverts a part of 1.1.0.\nRestores what 1.0.0 did.\n- New\n",
		"others' versions":             "## 1.2.0\n### Fan 0.7.0\n### Fan 0.6.0\n- New\n",
	} {
		want := text
		if parts := strings.Split(text, "|"); len(parts) > 1 {
			want = parts[0] + "\n" + parts[2]
		}
		if got := withoutOldReleases([]byte(strings.ReplaceAll(text, "|", "")), r); string(got) != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

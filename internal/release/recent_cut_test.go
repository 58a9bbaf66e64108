package release

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

func TestParseWithoutOldReleases(t *testing.T) {
	r := history.Range{Target: history.Target{Component: &history.Component{}}}
	for _, tagged := range []string{"0.8.0", "0.9.0", "1.0.0", "1.1.0", "1.2.0"} {
		r.Component.Releases = append(r.Component.Releases, history.Tag{Version: version.Parse(tagged)})
	}
	r.Tag.Version, r.Previous.Version, r.Previous.Commit = version.Parse("1.2.0"), version.Parse("1.1.0"), "a"
	const recent, old, rest = "## 1.2.0\n- New\n## [1.1.0]\nNeeds 0.9 of the fan.\n", "## 1.0.0\n\n", "|- Old\n|"
	// What stands between two bars is left out.
	for name, text := range map[string]string{
		"newest first":                 "[top]: url\n" + recent + old + rest + "[1.1.0]: url\n",
		"underlined":                   "1.1.0\n-----\n\n1.0.0\n-----\n" + rest,
		"in bold":                      "**1.1.0**\n\n**1.0.0**\n\n" + rest,
		"oldest first":                 "## 0.9.0\n" + old + "## 1.1.0\n## 1.2.0\n",
		"own prerelease at the end":    recent + old + "- Old\n## 1.2.0-rc.1\n",
		"Unreleased at the end":        recent + old + "- Old\n## Unreleased\n",
		"another word for that":        recent + old + "- Old\n## vNEXT\n",
		"that with a reference":        recent + old + "- Old\n## [Next][next]\n",
		"that with markup":             recent + old + "- Old\n## <a name=\"next\"></a>Next <!-- add new entries here, and keep them in order -->\n",
		"that in bold":                 "**1.1.0**\n\n**1.0.0**\n\n- Old\n\n**Next**\n",
		"that with a link":             recent + old + "- Old\n## [Next](https://example.com/compare/v0.8.0...main)\n",
		"a table of supported lines":   "/ 1.0 / yes\n/ 0.9 / no\n\n## Soon\n- New\n",
		"guides in the newest section": "## Next\n### From 1.1.0\n### From 0.9.0\n\n- New\n",
		"those above releases":         "## Next\n### From 1.1.0\n### From 0.9.0\n- New\n" + old + "## 0.9.0\n\n" + rest,
		"prose in the last section":    old + "## Next\n\nFrom 1.1.0, restart.\n\nFrom 1.0.0, migrate.\n\n- New\n",
		"a part's releases under each": "## 1.2.0\n### fan 1.1.0\n## 1.1.0\n### fan 1.0.0\n\n- Fan\n" + old + rest,
		"titles in code":               "## Next\n```\n## 1.1.0\n## 1.0.0\n\n```\n- New\n",
		"one earlier release":          "## 1.2.0\n" + old + "- Old\n",
		"no longer kept":               old + "## 0.9.0\n\n|## 0.8.0\n|",
		"backports above the release":  old + "## 0.9.0\n" + recent + "## 0.8.0\n\n" + rest,
		"backports above the previous": old + "## 0.9.0\n## 1.1.0\n## 0.8.0\n\n" + rest,
		"backports above a later one":  old + "## 0.9.0\n\n## 1.3.0\n",
		"prose about releases":         "## 1.2.0\nReverts a part of 1.1.0.\nRestores what 1.0.0 did.\n\n- New\n",
		"others' versions":             "## 1.2.0\n### Fan 0.7.0\n### Fan 0.6.0\n\n- New\n",
	} {
		want := text
		if parts := strings.Split(text, "|"); len(parts) > 1 {
			want = parts[0] + "\n" + parts[2]
		}
		document, err := parseWithoutOldReleases(textfile.File{Data: []byte(strings.ReplaceAll(text, "|", ""))}, r, link.Links{})
		if err != nil {
			t.Fatal(err)
		}
		if got := string(document.Bytes()); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

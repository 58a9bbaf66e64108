package release

import (
	"testing"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

func TestWithoutOldReleases(t *testing.T) {
	const recent, old = "## 1.2.0\n- New\n## [1.1.0]\nNeeds 0.9 of the fan.\n", "## 1.0.0\n- Old\n"
	var r history.Range
	r.Tag.Version, r.Previous.Version, r.Previous.Commit = version.Parse("1.2.0"), version.Parse("1.1.0"), "a"
	if got := withoutOldReleases([]byte(recent+old+"[1.1.0]: url\n"), r); string(got) != recent+"\n[1.1.0]: url\n" {
		t.Errorf("got %q", got)
	}
	for _, whole := range []string{
		old + "## 1.1.0\n## 1.2.0\n", recent + old + "## 1.2.0-rc.1\n", recent + old + "## Unreleased\n", "## 1.2.0\n" + old,
	} {
		if got := withoutOldReleases([]byte(whole), r); string(got) != whole {
			t.Errorf("%q was cut to %q", whole, got)
		}
	}
}

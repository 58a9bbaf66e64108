package history

import "testing"

func TestProjectWithOnlyPrereleases(t *testing.T) {
	f := newFixture(t)
	f.Git("tag", "-d", "v1.0.0")
	for _, tag := range []string{"v0.1.0-alpha", "v0.2.0-alpha", "v0.2.0-beta", "v0.3.0-alpha"} {
		f.release(tag)
	}
	f.wantRange("v0.2.0-alpha", "v0.1.0-alpha..v0.2.0-alpha")
	f.wantRange("v0.3.0-alpha", "v0.2.0-beta..v0.3.0-alpha")
	f.wantAllToAgree()
}

package changelog_test

import (
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

// FuzzRSTUpdate checks that an update of reStructuredText is refused, or else is done after one run.
func FuzzRSTUpdate(f *testing.F) {
	f.Add("Version 1.2.0\n-------------\n\nUnreleased\n\n-   A tray. :pr:`3`\n\n.. _v1-1-0:\n\n" +
		"`1.1.0 <https://x.test/o/r/compare/v1.0.0...v1.1.0>`_\n----------\n\nAdded\n~~~~~\n\n* A::\n\n    b\n")
	f.Fuzz(func(t *testing.T, source string) {
		document, err := changelog.ParseFile("CHANGES.rst", []byte(source))
		if err != nil {
			return
		}
		document.All()
		once, err := document.Update([]changelog.Release{usualRelease()}, changelog.UpdateOptions{})
		if err != nil {
			return
		}
		twice, err := once.Document.Update([]changelog.Release{usualRelease()}, changelog.UpdateOptions{})
		if err != nil || string(twice.Document.Bytes()) != string(once.Document.Bytes()) {
			t.Errorf("a second update gave %v, and changed\n%s", err, once.Document.Bytes())
		}
	})
}

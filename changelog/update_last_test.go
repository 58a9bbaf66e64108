package changelog_test

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

func TestUpdateFollowsLastRelease(t *testing.T) {
	const (
		old     = "## 1.0.0\n\n### Added\n\n- One (#1)\n- Two (#2)\n- Three (#3)\n\n### Fixed\n\n- Four (#4)\n"
		loose   = "## 1.0.0\n\n- One (#1)\n- Two (#2)\n- Three (#3)\n"
		written = "- Add a dial (#22)\n"
	)
	for _, test := range []struct{ name, file, atLastTag, before, want string }{
		{name: "its bullet and its word for a kind", before: "## 1.1.0\n\n### Features\n\n* Five (#5)\n\n" + old,
			want: "## 1.2.0\n\n### Features\n\n* Add a dial (#22)\n\n## 1.1.0"},
		{name: "its headings", before: "## 1.1.0\n\n### Fixed\n\n- Five (#5)\n\n" + loose,
			want: "## 1.2.0\n\n### Added\n\n" + written},
		{name: "its lack of headings", before: "## 1.1.0\n\n- Five (#5)\n\n" + old, want: "## 1.2.0\n\n" + written},
		{name: "its heading for two kinds", before: "## 1.1.0\n\n### Features & Bug Fixes\n\n- Five (#5)\n\n" + old,
			want: "## 1.2.0\n\n### Features & Bug Fixes\n\n" + written},
		{name: "its one label above tags", before: "## 1.1.0\n\nChanges:\n\n- [FEATURE] Five (#5)\n",
			want: "## 1.2.0\n\nChanges:\n\n- [FEATURE] Add a dial (#22)\n"},
		{name: "its heading for everything", before: "## 1.1.0\n\n### What's Changed\n\n- Five (#5)\n\n" + old,
			want: "## 1.2.0\n\n### What's Changed\n\n" + written},
		{name: "entries under no heading", atLastTag: "# Log\n\n" + loose,
			before: "# Log\n\n**Added:**\n\n- A dial, at last (#22)\n\n" + loose,
			want:   "# Log\n\n## 1.2.0\n\n**Added:**\n\n- A dial, at last (#22)\n\n## 1.0.0"},
		{name: "a series that has no date yet", atLastTag: "## Version 1.1.0\n\nReleased 2024-01-01\n\n- Five (#5)\n",
			before: "## Version 1.2.x\n\nUnreleased\n\n- A dial (#22)\n\n## Version 1.1.0\n\nReleased 2024-01-01\n\n- Five (#5)\n",
			want:   "## Version 1.2.0\n\nReleased 2024-03-04\n\n- A dial (#22)\n\n## Version 1.1.0"},
		{name: "a table of contents", atLastTag: "- [1.0.0](#100)\n\n" + loose,
			before: "- [Help](#help)\n- [1.0.0](#100)\n\n" + loose, want: "- [Help](#help)\n- [1.0.0](#100)\n\n## 1.2.0\n"},
		{name: "a new list in the introduction", atLastTag: loose,
			before: "See also:\n\n- The blog\n\n" + loose, want: "See also:\n\n- The blog\n\n## 1.2.0\n"},
		{name: "a version that is left open", before: "## vX.X.X (Pre-release)\n\n- A dial, at last (#22)\n\n" + loose,
			want: "## vX.X.X (Pre-release)\n\n## 1.2.0\n\n- A dial, at last (#22)\n\n## 1.0.0"},
		{name: "a label above bare tags", before: "## Unreleased\n\nChanges:\n\n- [CHANGE]\n- [FEATURE] A dial (#22)\n\n" + loose,
			want: "## Unreleased\n\nChanges:\n\n- [CHANGE]\n\n## 1.2.0\n\nChanges:\n\n- [FEATURE] A dial (#22)\n"},
		{name: "an underline as long as a title with a dash", file: "CHANGES.rst",
			before: "1.1.0 — 2024-01-01\n------------------\n\n- Five (#5)\n",
			want:   "1.2.0 — 2024-03-04\n------------------\n\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			document, err := changelog.ParseFile(test.file, []byte(test.before))
			if err != nil {
				t.Fatal(err)
			}
			var options changelog.UpdateOptions
			if test.atLastTag != "" {
				options.Earlier = []*changelog.Document{parse(t, test.atLastTag)}
			}
			release := usualRelease()
			release.Entries = []changelog.Entry{{Text: "Add a dial", Kind: changelog.Added, Refs: changelog.Refs{PRs: []int{22}}}}
			updated, err := document.Update([]changelog.Release{release}, options)
			if err != nil {
				t.Fatal(err)
			}
			if got := string(updated.Document.Bytes()); !strings.HasPrefix(got, test.want) {
				t.Errorf("got:\n%s\nwant it to start with:\n%s", got, test.want)
			}
		})
	}
}

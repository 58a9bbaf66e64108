package guide

import (
	"cmp"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/version"
)

func TestHolds(t *testing.T) {
	for file, want := range map[string]bool{
		"UPGRADING.md": true, "UPGRADE": true, "docs/migrate/v3.md": true, "docs/breaking_changes.rst": true, "README.md": true,
		"docs/README.md": false, "db/migrations/001.sql": false, "upgrade.go": false, "tests/upgrade/README.md": false,
		".changeset/upgrade-x.md": false, "website/versioned_docs/version-1/upgrade.md": false, "docs/cli/kiln_upgrade.md": false,
	} {
		if Holds(file) != want {
			t.Errorf("%s: got %t", file, !want)
		}
	}
}

func sections(name, old, now, from, to string) []Section {
	var older []File
	if old != "" {
		older = []File{{name, name, old}}
	}
	url := func(file string) string { return "https://forge.example/" + file }
	return Sections(older, []File{{name, name, now}}, Range{version.Parse(from), version.Parse(to)}, url)
}

func TestWhichSections(t *testing.T) {
	const first, title = "## v1.0.0\n\nEmpty it.\n", "# Upgrading\n\n"
	for name, c := range map[string]struct{ file, old, now, from, to, want string }{
		"each version in the range": {old: title + first, from: "1.0.0", to: "1.2.1",
			now: title + "## 2.0\n\nLater.\n\n## Upgrade to Kiln 1.2\n\nB.\n\n## v1.0 to v1.1\n\nA.\n\n" + first, want: "Upgrade to Kiln 1.2 | v1.0 to v1.1"},
		"written after its release":  {old: title, now: title + first, from: "1.0.0", to: "1.1.0"},
		"written before its release": {old: title + first, now: title + first + "\nAnd cool it.\n", from: "0.9.0", to: "1.0.0", want: "v1.0.0"},
		"steps":                      {now: title + "## 1.1.0\n\n### Fans\n\nA.\n\n### Go 1.22\n\nB.\n", from: "1.0.0", to: "1.1.0", want: "1.1.0: Fans | 1.1.0: Go 1.22"},
		"a prerelease of it":         {now: title + first, from: "0.9.0", to: "1.0.0-rc.1", want: "v1.0.0"},
		"only news since a prerelease": {old: title + first + "\n### Fans\n\nA.\n", now: title + first + "\n### Fans\n\nA.\n\n### Lids\n\nB.\n",
			from: "1.0.0-rc.1", to: "1.0.0", want: "Lids"},
		"leaving a series":      {now: title + "## Upgrading from 1.x\n\nA.\n", from: "1.4.0", to: "2.0.0", want: "Upgrading from 1.x"},
		"staying in a series":   {now: title + "## Upgrading from 1.x\n\nA.\n", from: "1.4.0", to: "1.5.0"},
		"unreleased":            {old: title + first, now: title + "## Unreleased\n\nA.\n\n" + first, from: "1.0.0", want: "Unreleased"},
		"no version":            {old: title + "## Fans\n\nA.\n", now: title + "## Fans\n\nA.\n\n## Step 2\n\nB.\n", from: "1.0.0", to: "1.1.0", want: "Step 2"},
		"only another title":    {old: title + "## Fans\n\nOil them.\n", now: title + "## The fans\n\nOil them.\n", from: "1.0.0", to: "1.1.0"},
		"a file for a version":  {file: "UPGRADE-2.0.md", now: "# Kiln two\n\n## Fans\n\nA.\n", from: "1.4.0", to: "2.0.0", want: "Kiln two"},
		"a file for a past one": {file: "docs/migrate/v1-to-v2.md", old: "# Two\n", now: "# Two\n\n## Fans\n\nA.\n", from: "2.1.0", to: "2.2.0"},
		"moving to the project": {file: "docs/migrating.md", now: "# Migrating from Oven\n\n## Fans\n\nA.\n", from: "1.0.0", to: "1.1.0"},
		"another thing":         {file: "docs/upgrading-postgres.md", now: "# Postgres\n\nA.\n", from: "1.0.0", to: "1.1.0"},
		"a chart's README": {file: "README.md", now: "# Kiln\n\n## 2.0 features\n\nA.\n\n## Upgrading\n\n### To 2.0.0\n\nB.\n\n### With Helm\n\nC.\n",
			from: "1.0.0", to: "2.0.0", want: "To 2.0.0"},
		"reStructuredText": {file: "docs/upgrading.rst", now: "Upgrading\n=========\n\nVersion 1.1\n~~~~~~~~~~~\n\nA.\n", from: "1.0.0", to: "1.1.0", want: "Version 1.1"},
		"AsciiDoc":         {file: "upgrading.adoc", now: "= Upgrading\n\n== 1.1\n\n----\n# 1.0.5\n----\n", from: "1.0.0", to: "1.1.0", want: "1.1"},
	} {
		var titles []string
		for _, section := range sections(cmp.Or(c.file, "UPGRADING.md"), c.old, c.now, c.from, c.to) {
			titles = append(titles, section.Title)
		}
		if got := strings.Join(titles, " | "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTextStandsAlone(t *testing.T) {
	const page = "## 1.1\n\n### `fan` speed\n\nSee [fans](../fans.md#speed), [the site](/docs/fans/) and [lids][].\n\n<!-- ask -->\n\n" +
		"#### Why\n\n!!! warning \"Hot\"\n\n    Wait.\n\n{{< note >}}\n\n[lids]: https://example.org/lids\n"
	got := sections("docs/ops/upgrade.md", "", page, "1.0.0", "1.1.0")
	const want = "See [fans](https://forge.example/docs/fans.md#speed), the site and [lids](https://example.org/lids). **Why** **Hot** Wait."
	if len(got) != 1 || strings.Join(strings.Fields(got[0].Text), " ") != want || got[0].Anchor != "fan-speed" {
		t.Errorf("got %q", got)
	}
}

func FuzzSections(f *testing.F) {
	f.Add("# Upgrading\n\n## 1.0\n\nA.\n", "## 1.1\n\n### [a](b.md)\n\n!!! note\n    [b][]\n\n[b]: #c\n")
	f.Add("", "Next\n====\n\n.. note:: a\n\n= From 1\n")
	f.Fuzz(func(t *testing.T, old, now string) {
		for _, name := range []string{"UPGRADING.md", "README.md", "upgrade.rst", "upgrade-1.1.adoc"} {
			for _, section := range sections(name, old, now, "1.0.0", "1.1.0") {
				if section.Text == "" || section.Path != name {
					t.Errorf("got %q", section)
				}
			}
		}
	})
}

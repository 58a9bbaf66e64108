package plan

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// inPrereleaseWords gives the entries that a release lists again the words that people gave them in its prereleases.
func (m *maker) inPrereleaseWords(c *next.Component, entries []changelog.Entry) ([]changelog.Entry, error) {
	items, err := m.prereleaseItems(c)
	if items == nil || m.format != nil { // a line in the config's form is more than an entry's words
		return entries, err
	}
	for i, entry := range entries {
		at := slices.IndexFunc(items, func(item changelog.Item) bool { return item.Overlaps(entry.Refs) })
		if at < 0 {
			continue
		}
		item, behind := items[at], c.Notes.Behind(entry)
		isOverridden := !slices.ContainsFunc(behind, func(d *notes.Decision) bool {
			return slices.ContainsFunc(d.Entries, func(own changelog.Entry) bool { return own.Text == entry.Text })
		})
		same := sliceutil.Filter(entries, func(other changelog.Entry) bool { return item.Overlaps(other.Refs) })
		if isOverridden || len(same) > 1 || prepared.Repeats(item, behind, nil) {
			continue
		}
		entry.Text, entry.FixText, entry.Remark, entry.RST, entry.Migration = item.Text, "", "", "", ""
		if _, text := item.CutTag(); strings.HasPrefix(outline.Letters(text), outline.Letters(entry.Area)) {
			entry.Area = changelog.General // the line leads with it already
		}
		entries[i] = entry
	}
	return entries, nil
}

// prereleaseItems returns the entries of the tagged prereleases of the next version, newest first.
func (m *maker) prereleaseItems(c *next.Component) (items []changelog.Item, err error) {
	for _, tag := range slices.Backward(c.Releases) {
		if tag.Version.Stable() || !tag.Version.SameNumbers(c.Next) {
			continue
		}
		file, err := changelogfile.For(m.g.Workspace, c.Component, tag.Version.Text, "")
		if err != nil {
			return nil, err
		}
		document, err := changelogfile.Parse(file)
		if err != nil {
			return nil, err
		}
		section, _ := document.Find(c.Name, tag.Version.Text) // without one there are no items
		items = append(items, section.Items...)
	}
	return items, nil
}

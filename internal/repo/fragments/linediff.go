package fragments

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
)

// entryDiff is what an edit did to a changelog's entries.
type entryDiff struct {
	// added are the new entries of unreleased changes, or of a release that the edit opens.
	added []changelog.Item
	// reworded has the new form of each entry, by its old text.
	reworded map[string]changelog.Item
	// releases is set if the edit adds or dates a release's heading.
	releases bool
}

func (r *Reader) diff(edit changelogEdit) (entryDiff, error) {
	key := edit.old + edit.now
	if diff, known := r.diffs[key]; known { // a stable release repeats the changes of its prereleases
		return diff, nil
	}
	// One edit mostly starts from what the one before left.
	old, err := r.lastChangelog.data, error(nil)
	if r.lastChangelog.id != edit.old {
		if old, err = r.Objects.File(edit.old); err != nil {
			return entryDiff{}, fmt.Errorf("reading %s: %w", edit.path, err)
		}
	}
	now, err := r.Objects.File(edit.now)
	if err != nil {
		return entryDiff{}, fmt.Errorf("reading %s: %w", edit.path, err)
	}
	r.lastChangelog.id, r.lastChangelog.data = edit.now, now
	r.diffs[key] = diffEntries(old, now, edit.change.Number)
	return r.diffs[key], nil
}

// diffEntries compares two versions of a changelog.
func diffEntries(old, now []byte, pr int) entryDiff {
	diff := entryDiff{reworded: map[string]changelog.Item{}}
	before, after := excerpts(old, now, pr)
	if len(after.changed) == 0 {
		return diff
	}
	// Most edits only add bullets, and then the old version has nothing to tell.
	onlyAdds := len(before.changed) == 0 && after.onlyBullets
	var was []changelog.Notes
	if !onlyAdds {
		was = before.releases()
	}
	dates, gone := map[string]string{}, map[string]bool{}
	for _, notes := range was {
		dates[notes.Release.Version] = notes.Release.Date
		for _, item := range notes.Items {
			gone[item.Text] = true
		}
	}
	var fresh []changelog.Item
	open := map[int]bool{}
	for i, notes := range after.releases() {
		date, known := dates[notes.Release.Version]
		delete(dates, notes.Release.Version) // a second heading for it is new
		if onlyAdds {
			date, known = notes.Release.Date, true
		}
		diff.releases = diff.releases || notes.Release.Version != "" && (!known || date != notes.Release.Date)
		for _, item := range notes.Items {
			if _, existed := gone[item.Text]; existed {
				gone[item.Text] = false
			} else {
				fresh, open[item.Line] = append(fresh, item), i == 0 || notes.Release.Version == "" || !known
			}
		}
	}
	for _, item := range fresh {
		if old := similarRemovedEntry(item.Text, was, gone); old != "" {
			diff.reworded[old], gone[old] = item, false
		} else if open[item.Line] {
			diff.added = append(diff.added, item)
		}
	}
	return diff
}

// similarRemovedEntry returns the first entry that is gone and has at least half of its words in text, or "".
func similarRemovedEntry(text string, was []changelog.Notes, gone map[string]bool) string {
	words := strings.Fields(strings.ToLower(text))
	for _, notes := range was {
		for _, item := range notes.Items {
			if !gone[item.Text] {
				continue
			}
			old := strings.Fields(strings.ToLower(item.Text))
			count := len(old)
			missing := slices.DeleteFunc(old, func(word string) bool { return slices.Contains(words, word) })
			if 2*len(missing) <= count {
				return item.Text
			}
		}
	}
	return ""
}

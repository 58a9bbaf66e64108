package fragments

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/overlap"
)

// entryDiff is what an edit did to a changelog's entries.
type entryDiff struct {
	// added are the new entries of unreleased changes, or of a release that the edit opens.
	added []changelog.Item
	// reworded has the new form of each entry, by its old text.
	reworded map[string]changelog.Item
	// releases is set if the edit adds or dates a release's heading.
	releases bool
	// before and after stand in for all that where the edit is unlikely to matter: it changes the changelog alone,
	// or writes up a release.
	before, after *excerpt
}

// editKey tells edits apart that have different diffs.
type editKey struct {
	old, now string
	hasWork  bool
}

func (e changelogEdit) key() editKey { return editKey{e.old, e.now, e.hasWork()} }

// readDiffs compares the versions of those edits that are not known yet: a stable release repeats the changes of
// its prereleases. Git reads on while the ones before are parsed.
func (r *Reader) readDiffs(edits []changelogEdit) error {
	seen := map[editKey]bool{}
	edits = sliceutil.Filter(edits, func(e changelogEdit) (unread bool) {
		key := e.key()
		_, known := r.diffs[key]
		unread, seen[key] = !known && !seen[key], true
		return unread
	})
	var ids []string
	for i, edit := range edits {
		if i == 0 || edits[i-1].now != edit.old { // one edit mostly starts from what the one before left
			ids = append(ids, edit.old)
		}
		ids = append(ids, edit.now)
	}
	var parsing errgroup.Group
	parsing.SetLimit(8 * runtime.GOMAXPROCS(0)) // with fewer, reading would often wait
	var previous []byte
	diffs, done := make([]entryDiff, len(edits)), 0
	var failure error
	err := r.Objects.EachFile(ids, func(i int, data []byte, err error) {
		if failure = cmp.Or(failure, err); failure != nil {
			return
		}
		if at := done; ids[i] == edits[at].now {
			done++
			before, after := excerpts(previous, data, edits[at].change.Number)
			if edits[at].hasWork() {
				parsing.Go(func() error {
					if diffs[at].before, diffs[at].after = before, after; !writesUpRelease(before, after) {
						diffs[at] = diffExcerpts(before, after)
					}
					return nil
				})
			} else if len(before.changed) > 0 {
				diffs[at].before, diffs[at].after = before, after
			}
		}
		previous = append(previous[:0], data...)
	})
	if err = cmp.Or(failure, err, parsing.Wait()); err != nil {
		return fmt.Errorf("reading %s: %w", edits[min(done, len(edits)-1)].path, err)
	}
	for i, edit := range edits {
		r.diffs[edit.key()] = diffs[i]
	}
	return nil
}

// writesUpRelease reports whether an edit adds a release with many entries. Its headings tell that far sooner.
func writesUpRelease(before, after *excerpt) bool {
	return len(after.changed) > 2*mostOwnLines && !after.onlyBullets &&
		diffExcerpts(before.withoutBullets(), after.withoutBullets()).releases
}

// diffOf returns what an edit did, as far as it may reword one of the lines or cite its own change.
func (r *Reader) diffOf(edit changelogEdit, lines []*ownLine) entryDiff {
	diff := r.diffs[edit.key()]
	mayReword := func(line *ownLine) bool { return strings.Contains(diff.before.text.String(), line.word) }
	mayCite := func(pr int) bool {
		return edit.hasWork() && strings.Contains(diff.after.text.String()+diff.after.definitions, strconv.Itoa(pr))
	}
	if diff.before != nil &&
		(slices.ContainsFunc(lines, mayReword) || slices.ContainsFunc(history.Numbers(edit.change), mayCite)) {
		r.diffs[edit.key()] = diffExcerpts(diff.before, diff.after)
	}
	return r.diffs[edit.key()]
}

// longestWord returns the longest word that an entry has both as it is written and as it is read, or "".
func longestWord(item changelog.Item) (longest string) {
	for word := range strings.FieldsSeq(item.Text) {
		if len(word) > len(longest) && !strings.ContainsAny(word, "[]()<>`*_\\") &&
			strings.Contains(item.Markdown, word) {
			longest = word
		}
	}
	return longest
}

// diffExcerpts compares two versions of a changelog.
func diffExcerpts(before, after *excerpt) entryDiff {
	diff := entryDiff{reworded: map[string]changelog.Item{}}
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
	var removed []changelog.Item
	for _, notes := range was {
		removed = append(removed, sliceutil.Filter(notes.Items, func(item changelog.Item) bool { return gone[item.Text] })...)
	}
	for i, old := range rewordings(removed, fresh) {
		if old != "" {
			diff.reworded[old] = fresh[i]
		} else if open[fresh[i].Line] {
			diff.added = append(diff.added, fresh[i])
		}
	}
	return diff
}

// rewordings returns, for each fresh entry, the text of the removed one that it rewords, or "". Entries whose first
// lines agree are paired first: a bullet that is put inside another takes over that one's further lines.
func rewordings(removed, fresh []changelog.Item) []string {
	olds, taken := make([]string, len(fresh)), make([]bool, len(removed))
	firstWords := func(item changelog.Item) overlap.Words {
		line, _, _ := strings.Cut(item.Text, "\n")
		return overlap.Of(line)
	}
	whole := func(item changelog.Item) overlap.Words { return overlap.Of(item.Text) }
	for _, wordsOf := range []func(changelog.Item) overlap.Words{firstWords, whole} {
		was, is := sliceutil.Map(removed, wordsOf), sliceutil.Map(fresh, wordsOf)
		for _, enough := range []float64{1, 0.5} {
			for i := range fresh {
				for j := 0; j < len(removed) && olds[i] == ""; j++ {
					if !taken[j] && was[j].In(is[i]) >= enough {
						olds[i], taken[j] = removed[j].Text, true
					}
				}
			}
		}
	}
	return olds
}

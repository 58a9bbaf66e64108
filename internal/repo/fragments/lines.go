package fragments

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// changelogEdit is one change's edit of a changelog, as the ids of the file before and after.
type changelogEdit struct {
	change         *history.Change
	path, old, now string
}

// ownLine is an entry that a change added about itself.
type ownLine struct {
	change *history.Change
	path   string
	item   changelog.Item
	// word is one that any edit of the line has in its old version.
	word string
}

func (l ownLine) note() Note {
	note := Note{Path: l.path, Text: l.item.Text, Breaking: l.item.Breaking, Line: true}
	if !l.item.KindGuessed {
		note.Type = string(l.item.Kind)
	} else if headings := l.item.Headings; len(headings) > 0 {
		note.Section = headings[len(headings)-1]
	}
	// A tag that names a kind is no part of the text. It stands for a heading, or gives the kind under one.
	tag, text := l.item.CutTag()
	if len(l.item.Headings) > 0 && tag != "" && tag == l.item.Section {
		note.Text = text
	} else if topic := classify.TopicOf(tag); len(l.item.Headings) > 0 && topic.Kind() &&
		topic == classify.Topic(l.item.Kind) {
		note.Text, note.Type = text, string(topic)
	} else if tag != "" && len(l.item.Headings) == 0 && (!l.item.KindGuessed || l.item.Section == "") {
		note.Text, note.Section = text, tag
	}
	own := cite.Reader{Accept: func(ref cite.Ref) bool { return l.change.Is(ref.Number) }}
	if path.Ext(l.path) == ".rst" {
		note.Text = own.Line(markdown.FromRST(note.Text)).Text
	} else if first, rest, more := strings.Cut(note.Text, "\n"); more { // the citation may end its first line
		note.Text = own.Line(first).Text + "\n" + rest
	}
	return note
}

// ownLines finds the entries that changes added to the changelog about themselves,
// as later changes of the range have reworded them. The diffs of the edits that have work are read.
func (r *Reader) ownLines(q Query, edits []changelogEdit) (lines []*ownLine, err error) {
	byText, byNumber := map[string]*ownLine{}, changesByNumber(q.Changes)
	past := pastChangelogs{r.Objects, map[string][]byte{}}
	for i, edit := range edits {
		if len(lines) == 0 && !edit.hasWork() {
			continue
		}
		if _, known := r.diffs[edit.key()]; !known { // now there are lines that the other edits may reword
			if err := r.readDiffs(edits[i:]); err != nil {
				return nil, err
			}
		}
		diff := r.diffOf(edit, lines)
		for old, item := range diff.reworded {
			if line := byText[old]; line != nil {
				line.item, line.word, byText[item.Text] = item, longestWord(item), line
			}
		}
		for _, item := range edit.ownItems(diff, byNumber) {
			if past.isMergedForward(q.From, edit, item) {
				continue
			}
			byText[item.Text] = &ownLine{edit.change, edit.path, item, longestWord(item)}
			lines = append(lines, byText[item.Text])
		}
	}
	return lines, nil
}

// pastChangelogs has the versions of changelogs that were read, by "COMMIT:PATH".
type pastChangelogs struct {
	objects *git.Objects
	read    map[string][]byte
}

// isMergedForward reports whether a merge has only brought along a line: it cites other numbers, the previous
// release has it, and the merge's own commits did not add it.
func (p pastChangelogs) isMergedForward(from string, edit changelogEdit, item changelog.Item) bool {
	change := edit.change
	if from == "" || len(change.Landing.Parents) < 2 || len(item.PRs) == 0 || slices.ContainsFunc(item.PRs, change.Is) {
		return false
	}
	isIn := func(commit string) bool {
		name := commit + ":" + edit.path
		if _, known := p.read[name]; !known {
			p.read[name], _ = p.objects.File(name) // it may have had another name
		}
		return sliceutil.All(strings.Split(item.Markdown, "\n"), func(line string) bool {
			return bytes.Contains(p.read[name], []byte(strings.TrimSpace(line)))
		})
	}
	own := change.Commits
	return isIn(from) && (len(own) == 0 || isIn(own[0].ID+"^") || !isIn(own[len(own)-1].ID))
}

// changelogEdits starts at the first change that does more than edit the changelog.
func changelogEdits(q Query) (edits []changelogEdit) {
	for _, change := range q.Changes {
		for _, file := range change.Files {
			edit := changelogEdit{change, file.Path, file.Before, file.After}
			if change.Excluded != nil || !q.IsChangelog(file.Path) ||
				len(edits) == 0 && !edit.hasWork() {
				continue
			}
			// A new changelog tells of the past, and a moved one of nothing new.
			if edit.old != "" && edit.now != "" && edit.old != edit.now {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// hasWork reports whether the change touches more than the changelog.
func (e changelogEdit) hasWork() bool { return len(e.change.Files) > 1 }

// mostOwnLines is how many entries one change rarely exceeds, and a list of what others did mostly does.
const mostOwnLines = 4

// ownItems returns the added entries that cite the change. If there are none, it returns
// all, unless the edit is a release's or fills in lines for other changes.
func (e changelogEdit) ownItems(diff entryDiff, byNumber map[int]*history.Change) (own []changelog.Item) {
	if !e.hasWork() {
		return nil
	}
	aboutOthers := diff.releases
	for _, item := range diff.added {
		if slices.ContainsFunc(item.PRs, e.change.Is) {
			own = append(own, item)
		} else if slices.ContainsFunc(item.PRs, func(pr int) bool { return byNumber[pr] != nil }) {
			aboutOthers = true
		}
	}
	if len(own) > 0 || aboutOthers || len(diff.added) > mostOwnLines {
		return own
	}
	return diff.added
}

package notes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/mdtext"
)

var saysNone = lazyre.New("(?i)^[\\s\"'`*_“”‘’(<\\[-]*(?:none|n/?a|no|nothing|no release[- ]notes?(?: needed| required)?|release-note-none)[\\s\"'`*_“”‘’)>\\].!]*$")

// note is the text of one entry, as safe Markdown.
type note struct {
	text string
	// typ is the type of a typed block, such as "bug".
	typ string
	// marker is the breaking marker that the note had, if any.
	marker string
	source string
}

// writtenNotes is what people wrote for the release notes of one change.
type writtenNotes struct {
	notes []note
	// none names the place that says NONE, if nothing else was written.
	none string
	// labels are those of the pull request that has the notes.
	labels []string
}

// writtenFor takes the first place that says anything: the backport before the
// original, and a pull request before its commits.
func (r *rules) writtenFor(change *history.Change) writtenNotes {
	type place struct {
		text, source string
		labels       []string
	}
	var places []place
	for _, pr := range pullRequestsOf(change) {
		places = append(places,
			place{pr.Body, fmt.Sprintf("the release-note block of #%d", pr.Number), pr.Labels},
			place{asBlock(r.Fragments[pr.Number]), fmt.Sprintf(".changelog/%d.txt", pr.Number), pr.Labels})
	}
	var messages []string
	for _, commit := range change.Messages() {
		messages = append(messages, commit.Body)
	}
	places = append(places, place{strings.Join(messages, "\n\n"), "a release-note block in its commit message", change.Labels})
	for _, p := range places {
		if !mentionsNotes(p.text) {
			continue
		}
		if written := readNotes(readDescription(p.text).blocks, p.source); len(written.notes) > 0 || written.none != "" {
			written.labels = p.labels
			return written
		}
	}
	return writtenNotes{}
}

// asBlock lets a fragment be bare text.
func asBlock(fragment string) string {
	if fragment == "" || mentionsNotes(fragment) {
		return fragment
	}
	return "````release-note\n" + fragment + "\n````"
}

func readNotes(blocks []block, source string) writtenNotes {
	var written writtenNotes
	for _, b := range blocks {
		if b.typ == "none" || saysNone().MatchString(b.content) {
			written.none = source
			continue
		}
		for _, item := range splitItems(b.content) {
			n := note{typ: b.typ, source: source}
			item, n.marker = cutBreakingMarker(item)
			n.text = mdtext.Note(newThingPrefix(b.typ) + item)
			if n.text != "" && !slices.Contains(written.notes, n) {
				written.notes = append(written.notes, n)
			}
		}
	}
	if len(written.notes) > 0 {
		written.none = ""
	}
	return written
}

// newThingPrefix words a block such as "release-note:new-resource", which holds only a name.
func newThingPrefix(typ string) string {
	if thing, ok := strings.CutPrefix(typ, "new-"); ok && thing != "feature" {
		return "New " + strings.ReplaceAll(thing, "-", " ") + ": "
	}
	return ""
}

// splitItems makes each item of a note that is one list a note of its own.
func splitItems(content string) []string {
	isItem := func(line string) bool { return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") }
	if !isItem(content) {
		return []string{content}
	}
	var items [][]string
	fence := ""
	for line := range strings.SplitSeq(content, "\n") {
		if marker, _, fenced := mdtext.Fence(line); fence == "" && fenced {
			fence = marker
		} else if fence != "" && mdtext.Closes(line, fence) {
			fence = ""
		}
		if fence == "" && isItem(line) {
			items = append(items, []string{line[2:]})
		} else {
			items[len(items)-1] = append(items[len(items)-1], strings.TrimPrefix(line, "  "))
		}
	}
	texts := make([]string, len(items))
	for i, lines := range items {
		texts[i] = strings.Join(lines, "\n")
	}
	return texts
}

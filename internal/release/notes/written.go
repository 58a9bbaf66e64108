package notes

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// maxDescription is 16 times the characters that GitHub allows.
const maxDescription = 1 << 20

func checkSize(change *history.Change) error {
	for _, pr := range pullRequestsOf(change) {
		if len(pr.Body) > maxDescription {
			err := fmt.Errorf("the description of #%d has %d bytes, and the limit is 1 MiB", pr.Number, len(pr.Body))
			return report.Hint(err, "shorten it, or use --offline without --prs")
		}
	}
	return nil
}

// note is the text of one entry, as safe Markdown.
type note struct {
	text string
	// fixText is the entry's FixText.
	fixText string
	// rst is the entry's RST.
	rst string
	// typ is the type of a block or fragment, such as "bug", and section the project's heading for it.
	typ, section string
	// breaks is the rule by which the note itself declares a break, if it does.
	breaks string
	bump   changelog.Bump
	source string
	// line is set for a typed paragraph of a commit, which the title says nothing about.
	line *typedLine
}

func (n *note) typeRule() string {
	if n.typ == "" {
		return "the note's section, " + n.section
	}
	return "the note's type, " + n.typ
}

// origin is the sort of place where notes were written.
type origin uint8

const (
	inBlock origin = iota
	inFragment
	inChangelog
	underHeading
)

// writtenNotes is what people wrote for the release notes of one change.
type writtenNotes struct {
	notes  []note
	origin origin
	// none is the rule by which there is nothing to tell, if nothing else was written.
	none string
	// textless is what a fragment with no text declares, which then holds for the title.
	textless *note
	// labels are those of the pull request that has the notes.
	labels []string
}

// writtenFor takes the first place that says anything: a description, a fragment,
// a commit message, a heading in either, the changelog. A backport goes before its original.
func writtenFor(change *history.Change, filed []fragments.Note) writtenNotes {
	written := writtenNotes{labels: change.Labels}
	for _, pr := range pullRequestsOf(change) {
		if block := readNotes(pr.Body, "the release-note block of #"+strconv.Itoa(pr.Number)); block.isSet() {
			block.labels = pr.Labels
			written = block
			break
		}
	}
	take := func(next writtenNotes) {
		if next.isSet() {
			next.labels = written.labels
			written = next
		}
	}
	// A template's NONE may be left standing beside a fragment.
	if len(written.notes) == 0 {
		take(readFragments(filed, inFragment))
	}
	if !written.isSet() {
		var messages []string
		for _, commit := range change.Messages() {
			if mentionsNotes(commit.Body) {
				messages = append(messages, commit.Body)
			}
		}
		take(readNotes(strings.Join(messages, "\n\n"), "a release-note block in its commit message"))
	}
	if !written.isSet() {
		take(notesUnderHeading(change))
	}
	if !written.isSet() {
		take(readFragments(filed, inChangelog))
	}
	return written
}

func (w writtenNotes) isSet() bool {
	return len(w.notes) > 0 || w.none != "" || w.textless != nil
}

// pullRequestsOf returns the backport, if any, and then the change's own pull request.
func pullRequestsOf(change *history.Change) []*forge.PullRequest {
	if change.Backport != nil {
		return []*forge.PullRequest{change.Backport, &change.PullRequest}
	}
	return []*forge.PullRequest{&change.PullRequest}
}

// bodiesOf returns a change's descriptions, and then those of its commits.
func bodiesOf(change *history.Change) []string {
	bodies := make([]string, 0, len(change.Commits)+3)
	for _, pr := range pullRequestsOf(change) {
		bodies = append(bodies, pr.Body)
	}
	for _, commit := range change.Messages() {
		bodies = append(bodies, commit.Body)
	}
	return bodies
}

func readNotes(text, source string) writtenNotes {
	var written writtenNotes
	if !mentionsNotes(text) {
		return written
	}
	seen := map[note]bool{}
	for _, b := range readDescription(text).blocks {
		if b.typ == "none" || classify.SaysNone(b.content) {
			written.none = source + " says NONE"
			continue
		}
		for _, n := range readParts(note{typ: b.typ, source: source}, b.content, false) {
			if n.text != "" && !seen[n] {
				written.notes, seen[n] = append(written.notes, n), true
			}
		}
	}
	if len(written.notes) > 0 {
		written.none = ""
	}
	return written
}

// readNote gives n its text.
func readNote(n note, text string) note {
	text, marker := classify.CutBreakingMark(text)
	switch {
	case classify.TopicOfNote(n.typ, "") == classify.Breaking:
		n.breaks = n.typeRule()
	case classify.TopicOfNote("", n.section) == classify.Breaking:
		n.breaks = "the note's section, " + n.section
	case marker != "":
		n.breaks = "the marker " + marker + " in its note"
	}
	// A block such as "release-note:new-resource" holds only a name.
	if thing, ok := strings.CutPrefix(n.typ, "new-"); ok && text != "" && !strings.Contains(text, " ") {
		text = "New " + strings.ReplaceAll(thing, "-", " ") + ": " + text
	}
	n.text = markdown.Note(text)
	n.findMark()
	return n
}

// findMark marks a note as breaking if its text has a breaking mark, as reading it back from a changelog would.
func (n *note) findMark() {
	if mark := breakingMark(n.text); n.breaks == "" && mark != "" {
		n.breaks = "the marker " + mark + " in its text"
	}
}

// readFragments makes notes of a change's fragments, or of the lines that it added to the changelog.
func readFragments(filed []fragments.Note, from origin) writtenNotes {
	written := writtenNotes{origin: from}
	for _, f := range filed {
		if f.Elsewhere || f.Line != (from == inChangelog) {
			continue
		}
		var read writtenNotes
		switch {
		case f.None:
			read.none = f.Path + " says that there is nothing to tell"
		case f.Blocks:
			read = readNotes(asBlock(f.Text), f.Path)
		case f.Line:
			read.notes = []note{readNote(note{typ: f.Type, section: f.Section, source: f.Path}, f.Text)}
		default:
			read.notes = readParts(note{typ: f.Type, section: f.Section, source: f.Path}, f.Text, f.Categories)
		}
		for _, n := range read.notes {
			n.typ, n.section, n.bump, n.rst = cmp.Or(n.typ, f.Type), cmp.Or(n.section, f.Section), f.Bump, f.RST
			if f.Breaking {
				n.breaks = f.Path + " says so"
			}
			if n.text != "" {
				written.notes = append(written.notes, n)
			} else if written.textless == nil || n.bump > written.textless.bump {
				written.textless = &n
			}
		}
		written.none = cmp.Or(written.none, read.none)
	}
	if len(written.notes) > 0 || written.textless != nil {
		written.none = ""
	}
	return written
}

// asBlock lets a fragment be bare text.
func asBlock(fragment string) string {
	if mentionsNotes(fragment) && len(readDescription(fragment).blocks) > 0 {
		return fragment
	}
	return "````release-note\n" + fragment + "\n````"
}

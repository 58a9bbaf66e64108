package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// readParts returns the notes in a text: one for each item of a list, under each heading that names a kind.
// Any other heading is a line of its note. With categories set, every heading is a section's.
func readParts(n note, text string, categories bool) (notes []note) {
	add := func(body string) {
		for _, item := range splitItems(strings.TrimSpace(body)) {
			notes = append(notes, readNote(n, item))
		}
	}
	if strings.Contains(text, "<!--") {
		text = strings.TrimSpace(withoutComments([]string{text}))
	}
	doc, headings := headingsOf(text)
	if headings == nil {
		add(text)
		return notes
	}
	first := headings[0]
	topic := classify.TopicOf(first.Text.In(text))
	categories = categories || first.Start == 0 && (topic.Kind() || topic == classify.Breaking)
	var edits []markdown.Edit
	start := 0
	flush := func(end int) {
		if body := markdown.Apply(doc.Source, markdown.Span{Start: start, End: end}, edits); strings.TrimSpace(body) != "" {
			add(body)
		}
	}
	for _, heading := range headings {
		switch title := heading.Text.In(text); {
		case categories && heading.Level <= first.Level:
			flush(heading.Start)
			n.section, start, edits = title, heading.End, nil
		case heading.Start == 0:
			edits = append(edits, markdown.Edit{Span: heading.Span, Text: title + "\n\n"})
		default:
			edits = append(edits, markdown.Edit{Span: heading.Span, Text: "\n**" + strings.Trim(title, "*") + "**\n\n"})
		}
	}
	flush(len(text))
	return notes
}

// headingsOf takes only the headings that start with "#": a line of dashes under a note is meant as a rule.
func headingsOf(text string) (doc *markdown.Document, headings []markdown.Block) {
	if !strings.HasPrefix(text, "#") && !strings.Contains(text, "\n#") {
		return nil, nil
	}
	doc, err := markdown.Parse(text)
	if err != nil { // keepIfParsable reports it
		return nil, nil
	}
	for _, block := range doc.Blocks {
		if block.Kind == markdown.Heading && text[block.Start] == '#' && !block.Text.Empty() {
			headings = append(headings, block)
		}
	}
	return doc, headings
}

// splitItems makes each item of a note that is one list a note of its own.
func splitItems(content string) []string {
	isItem := func(line string) bool { return len(line) > 1 && line[1] == ' ' && strings.ContainsAny(line[:1], "-*+") }
	if !isItem(content) {
		return []string{content}
	}
	var items [][]string
	fence := ""
	for line := range strings.SplitSeq(content, "\n") {
		if marker, _, fenced := markdown.Fence(line); fence == "" && fenced {
			fence = marker
		} else if fence != "" && markdown.Closes(line, fence) {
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

var (
	// notesHeading captures a heading's marks, or a label's type and the text after it.
	notesHeading = lazyre.New(`^(?:(#{1,6}) +\W*(?i:release[ -]notes?)\W*|` +
		`[*_]*(?:Release [Nn]otes?|RELEASE NOTES?)(?: \(([a-z -]+)\))?(?:[*_]*:[*_]*(?: +(.*))?|[*_]{2}))\s*$`)
	// noNote is a template's instruction or placeholder, or a pointer to notes elsewhere.
	noNote = lazyre.New(`(?i)release[ -]notes?|\?$|\.\.\.$|` +
		`^\W*(?:todo|tbd|wip|yes|please|describe|(?:see )?\S*https?:\S*$)\b|^\W*$|^<.*>$|^_[^_]*_$`)
	checkbox = lazyre.New(`^\s*[-*] \[[ xX]\] `)
)

// notesUnderHeading reads what stands under "Release notes" in a description or a commit's message.
// In the update of a dependency, those are the other project's.
func notesUnderHeading(change *history.Change) (written writtenNotes) {
	const source = `the "Release notes" of its description`
	for _, body := range bodiesOf(change) {
		mentions := strings.Contains(body, "elease") || strings.Contains(body, "ELEASE")
		if !mentions || change.Bot && change.Backport == nil || classify.ParseBump(change.Title).Name != "" {
			continue
		}
		typ, text := cutNotesSection(readDescription(body).prose)
		if classify.SaysNone(text) {
			written.none = source + " say NONE"
			continue
		}
		for _, n := range readParts(note{typ: typ, source: source}, text, false) {
			first, _, _ := strings.Cut(markdown.Unescape(n.text), "\n")
			if !noNote().MatchString(first) && !classify.SaysNone(n.text) {
				written.notes = append(written.notes, n)
			}
		}
		if written.notes != nil {
			written.none = ""
			break
		}
	}
	written.origin = underHeading
	return written
}

// cutNotesSection returns the text under the first such heading, up to the next of its level.
// After a label, the text is one paragraph or list.
func cutNotesSection(lines []string) (typ, text string) {
	for at, line := range lines {
		if strings.HasPrefix(strings.TrimLeft(line, "# "), "Summary by ") { // what a reviewing bot appends
			break
		}
		if !strings.Contains(line, "elease") && !strings.Contains(line, "ELEASE") {
			continue
		}
		match := notesHeading().FindStringSubmatch(line)
		if match == nil || match[1] == "" && at > 0 && strings.TrimSpace(lines[at-1]) != "" {
			continue
		}
		kept := slices.DeleteFunc([]string{match[3]}, func(first string) bool { return first == "" })
		for _, line := range lines[at+1:] {
			marks, _, _ := strings.Cut(line, " ")
			isSubheading := match[1] != "" && strings.HasPrefix(marks, match[1]+"#")
			_, footer := classify.CutFooter(line)
			blank := strings.TrimSpace(line) == ""
			if checkbox().MatchString(line) || blank && len(kept) == 0 {
				continue
			}
			if !isSubheading && (footer != "" || footerEnd().MatchString(line)) || blank && match[1] == "" {
				break
			}
			kept = append(kept, line)
		}
		return match[2], strings.TrimSpace(strings.Join(kept, "\n"))
	}
	return "", ""
}

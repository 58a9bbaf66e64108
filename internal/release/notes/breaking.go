package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// breakingMark finds a mark in an entry's text as it will be found when the changelog is read back.
func breakingMark(text string) string {
	if !classify.MentionsBreaking(text) {
		return ""
	}
	if doc, err := markdown.Parse(text); err == nil {
		text = doc.Prose
	}
	return classify.BreakingMark(text)
}

// breakage is why a change as a whole breaks something, and what users should do.
type breakage struct {
	rule       string
	migrations []string
}

func (r *rules) breakage(s *changeFacts, notes []note) breakage {
	var b breakage
	if !s.releaseChore { // its message holds the notes of other changes
		b = footersOf(s)
	}
	for _, line := range s.lines {
		if line.Mark == "" || line.standalone && len(s.written.notes) == 0 { // that is an entry of its own
			continue
		}
		if b.rule == "" || strings.HasPrefix(b.rule, "the "+line.Mark) {
			b.add(r.sentenceOf(line.Title, general))
		}
		b.rule = cmp.Or(b.rule, "the "+line.Mark+" in one of its commits")
	}
	isBreaking := func(label string) bool { return classify.TopicOfLabel(label) == classify.Breaking }
	inTitle := s.title.Mark
	if inTitle == "" && classify.MentionsBreaking(s.title.Text) {
		inTitle = breakingMark(markdown.Plain(s.title.Text + "."))
	}
	if label := findLabel(slices.Concat(s.labels...), r.Config.Labels.Breaking, isBreaking); label != "" {
		b.rule = "the label " + label
	} else if inTitle != "" {
		b.rule = "the " + inTitle + " in its title"
	}
	// Of several written notes, those that declare the break own it.
	if len(s.written.notes) > 1 && slices.ContainsFunc(notes, func(n note) bool { return n.breaks != "" }) {
		b.rule = ""
	}
	return b
}

// add keeps the longer of two texts where one starts the other, as a description and its squash's message do.
func (b *breakage) add(migration string) {
	const compared = 50 // a message of thousands of footers must not take quadratic time
	for i, known := range b.migrations[:min(len(b.migrations), compared)] {
		if strings.HasPrefix(markdown.OneLine(known), markdown.OneLine(migration)) {
			return
		} else if strings.HasPrefix(markdown.OneLine(migration), markdown.OneLine(known)) {
			b.migrations[i] = migration
			return
		}
	}
	if migration != "" {
		b.migrations = append(b.migrations, migration)
	}
}

// apply marks the entry of a note. The first that breaks takes the migration text.
func (b *breakage) apply(entry *changelog.Entry, n note, d *Decision) {
	rule := cmp.Or(b.rule, n.breaks)
	if n.line != nil {
		rule = n.breaks
	}
	if rule == "" {
		return
	}
	news := slices.DeleteFunc(b.migrations, func(migration string) bool {
		return strings.Contains(strings.ToLower(entry.Text), strings.ToLower(strings.TrimSuffix(migration, ".")))
	})
	entry.Breaking, entry.Migration, b.migrations = true, strings.Join(news, "\n\n"), nil
	d.record("breaking", "yes", rule)
}

// footersOf reads every BREAKING CHANGE footer of a change's descriptions and commits.
func footersOf(s *changeFacts) breakage {
	var b breakage
	for _, m := range messagesOf(s) {
		if !strings.Contains(m.text, "BREAKING") && !strings.Contains(m.text, "REQUIRED") { // a footer is in capitals
			continue
		}
		prose := readDescription(m.text).prose
		squash := m.ofCommit && strings.HasPrefix(prose[0], "* ")
		for at, line := range prose {
			rest, mark := classify.CutFooter(line)
			if mark == "" {
				continue
			}
			// A colon or a heading with nothing after it is a template that nobody filled in.
			asks := strings.Contains(mark, ":") || strings.HasPrefix(line, "#")
			text := footerText(rest, prose[at+1:], m.ofCommit, squash)
			if !classify.Denies(text) && (text != "" || !asks) {
				b.rule = cmp.Or(b.rule, "the marker "+mark+" in its description")
				b.add(s.keepIfParsable(markdown.Note(text), "its "+strings.TrimSuffix(mark, ":")+" footer"))
			}
		}
	}
	return b
}

var footerEnd = lazyre.New(`^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: |(?i:closes|fixes|resolves|refs):? +#|#+ |---+$|` +
	`\(cherry picked|\s*[-*] \[[ xX]\] )`)

// footerText returns the text that starts with first. In a commit it runs to the next footer. In a description,
// where anything may follow, it runs to a blank line, and on through lists, code and what introduces them.
func footerText(first string, lines []string, ofCommit, squash bool) string {
	var kept []string
	if first != "" {
		kept = append(kept, first)
	}
	for _, line := range lines {
		_, mark := classify.CutFooter(line)
		_, typed := classify.ParseTypedLine(strings.TrimPrefix(line, "* "))
		if mark != "" || typed || footerEnd().MatchString(line) || squash && strings.HasPrefix(line, "* ") {
			break
		}
		line = strings.TrimRight(line, " \t")
		if afterBlank := len(kept) > 0 && kept[len(kept)-1] == ""; afterBlank && !ofCommit && line != "" &&
			!isCode(line) && !markdown.IsListItem(line) && !strings.HasSuffix(line, ":") {
			break
		}
		if line != "" || len(kept) > 0 {
			if kept = append(kept, line); len(kept) == 1 && classify.Denies(line) {
				break
			}
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// isCode takes one of description.prose.
func isCode(line string) bool {
	return strings.Contains(line, "\n") || strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
}

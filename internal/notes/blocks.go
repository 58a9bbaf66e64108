package notes

import (
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/mdtext"
)

var (
	noteFence   = lazyre.New("(?i)^\\s*(```+|~~~+)\\s*release[-_ ]?notes?(?:: ?([\\w-]+))?(?:\\s+(.*)|(```+))?$")
	wholeRemark = lazyre.New(`(?ms)^\s*<!--.*?-->`)
)

// block is a fenced release-note block. typ is what follows "release-note:".
type block struct{ typ, content string }

// description is a pull request's body or a commit's message, taken apart.
type description struct {
	blocks []block
	// prose is the lines that are neither code nor an HTML comment.
	prose []string
}

func readDescription(text string) description {
	var d description
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(text), "\n")
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		marker, _, fenced := mdtext.Fence(line)
		switch {
		case mentionsNotes(line) && noteFence().MatchString(line):
			var b block
			b, lines = cutBlock(noteFence().FindStringSubmatch(line), lines)
			d.blocks, d.prose = append(d.blocks, b), append(d.prose, "")
		case fenced:
			lines, d.prose = afterLine(lines, func(l string) bool { return mdtext.Closes(l, marker) }), append(d.prose, "")
		case opensComment(line):
			before, _, _ := strings.Cut(line, "<!--")
			lines, d.prose = afterLine(lines, func(l string) bool { return strings.Contains(l, "-->") }), append(d.prose, before)
		default:
			d.prose = append(d.prose, line)
		}
	}
	return d
}

func mentionsNotes(text string) bool {
	return (strings.Contains(text, "```") || strings.Contains(text, "~~~")) && strings.Contains(strings.ToLower(text), "release")
}

func opensComment(line string) bool {
	at := strings.LastIndex(line, "<!--")
	return at >= 0 && !strings.Contains(line[at:], "-->") && strings.Count(line[:at], "`")%2 == 0
}

// afterLine returns what follows the first line that ends something. If none
// does, the opening was a slip, and hides nothing.
func afterLine(lines []string, ends func(string) bool) []string {
	for at, line := range lines {
		if ends(line) {
			return lines[at+1:]
		}
	}
	return lines
}

// cutBlock reads the block that opening starts. It takes the slips that people
// make: text on the fence's line, a closing fence at the end of the text, code
// fenced inside with no longer fence around it, and no closing fence at all.
func cutBlock(opening, lines []string) (block, []string) {
	marker, firstLine := opening[1], opening[3]+opening[4]
	done := func(content []string) block {
		text := wholeRemark().ReplaceAllString(strings.Join(content, "\n"), "")
		return block{strings.ToLower(opening[2]), strings.TrimSpace(mdtext.Dedent(text))}
	}
	if text, closed := strings.CutSuffix(strings.TrimSpace(firstLine), marker); closed {
		return done([]string{text}), lines
	}
	content, inner, innerEnd := []string{firstLine}, "", -1
	for at, line := range lines {
		opens, info, fenced := mdtext.Fence(line)
		text, closed := strings.CutSuffix(strings.TrimRight(line, " \t"), marker)
		switch {
		case inner != "":
			if mdtext.Closes(line, inner) {
				inner, innerEnd = "", at
			}
		case mdtext.Closes(line, marker):
			return done(content), lines[at+1:]
		case fenced && noteFence().MatchString(line):
			return done(content), lines[at:]
		case fenced && (info != "" || opens != marker):
			inner = opens
		case closed && !strings.Contains(text, marker):
			return done(append(content, text)), lines[at+1:]
		}
		content = append(content, line)
	}
	// Never closed: the note is its first paragraph, or runs to the end of its code.
	end := innerEnd + 1
	for innerEnd < 0 && end < len(lines) && (end == 0 || strings.TrimSpace(lines[end]) != "") {
		end++
	}
	return done(content[:end+1]), lines[end:]
}

package notes

import (
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

var (
	noteFence = lazyre.New("(?i)^\\s*(```+|~~~+)\\s*release[-_ ]?notes?(?:: ?([\\w-]+))?(?:\\s+(.*)|(```+))?$")
	comment   = lazyre.New(`<!--.*?-->`)
)

// block is a fenced release-note block. typ is what follows "release-note:".
type block struct{ typ, content string }

// description is a pull request's body or a commit's message, taken apart.
type description struct {
	blocks []block
	// prose is the lines outside release-note blocks and HTML comments. A whole fenced code block is one of them.
	prose []string
}

func readDescription(text string) description {
	var d description
	text, _ = textfile.Text([]byte(text)) // a description may come from a file; what can't be decoded is replaced
	lines := strings.Split(text, "\n")
	// An opening that nothing closes is a slip, and hides nothing. To search again
	// after each one of its sort would take quadratic time.
	unclosed := map[byte]bool{}
	skip := func(sort byte, end func(line string) (closes, keep bool)) {
		for at := 0; at < len(lines) && !unclosed[sort]; at++ {
			if closes, keep := end(lines[at]); keep {
				lines = lines[at:]
				return
			} else if closes {
				lines = lines[at+1:]
				return
			}
		}
		unclosed[sort] = true
	}
	for len(lines) > 0 {
		line, prose := lines[0], ""
		lines = lines[1:]
		marker, _, fenced := markdown.Fence(line)
		switch opening := noteOpening(line); {
		case opening != nil:
			var b block
			b, lines = cutBlock(opening, lines)
			d.blocks = append(d.blocks, b)
		case fenced:
			code := lines
			skip(marker[0], func(l string) (bool, bool) { return markdown.Closes(l, marker), interrupts(l, marker) })
			if code = code[:len(code)-len(lines)]; len(code) > 0 {
				prose = line + "\n" + strings.Join(code, "\n")
			}
		case opensComment(line):
			prose, _, _ = strings.Cut(line, "<!--")
			skip('<', func(l string) (bool, bool) { return strings.Contains(l, "-->"), false })
		case strings.Contains(line, "<!--"):
			prose = comment().ReplaceAllString(line, "")
		default:
			prose = line
		}
		d.prose = append(d.prose, prose)
	}
	return d
}

// noteOpening returns the parts of a line that opens a release-note block, or nil.
func noteOpening(line string) []string {
	if !mentionsNotes(line) {
		return nil
	}
	return noteFence().FindStringSubmatch(line)
}

// interrupts reports whether line opens a note although the fence of marker is
// still open. To quote a note takes a longer fence around it, so this is a slip.
func interrupts(line, marker string) bool {
	const quotingFence = 4
	opening := noteOpening(line)
	return opening != nil && opening[1][0] == marker[0] && len(opening[1]) >= min(len(marker), quotingFence)
}

func mentionsNotes(text string) bool {
	fenced := strings.Contains(text, "```") || strings.Contains(text, "~~~")
	return fenced && spelling.ContainsAny(text, "release")
}

func opensComment(line string) bool {
	at := strings.LastIndex(line, "<!--")
	return at >= 0 && !strings.Contains(line[at:], "-->") && strings.Count(line[:at], "`")%2 == 0
}

// cutBlock reads the block that opening starts. It takes the slips that people
// make: text on the fence's line, a closing fence at the end of the text, code
// fenced inside with no longer fence around it, and no closing fence at all.
func cutBlock(opening, lines []string) (block, []string) {
	marker, firstLine := opening[1], opening[3]+opening[4]
	done := func(content []string) block {
		return block{strings.ToLower(opening[2]), strings.TrimSpace(markdown.Dedent(withoutComments(content)))}
	}
	if text, closed := strings.CutSuffix(strings.TrimSpace(firstLine), marker); closed {
		return done([]string{text}), lines
	}
	content, inner, innerEnd := []string{firstLine}, "", -1
	for at, line := range lines {
		opens, info, fenced := markdown.Fence(line)
		text, closed := strings.CutSuffix(strings.TrimRight(line, " \t"), marker)
		switch {
		case interrupts(line, marker):
			return done(content), lines[at:]
		case inner != "":
			if markdown.Closes(line, inner) {
				inner, innerEnd = "", at
			}
		case markdown.Closes(line, marker):
			return done(content), lines[at+1:]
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

// withoutComments joins lines, leaving out the HTML comments that start one: templates' hints.
func withoutComments(lines []string) string {
	var kept strings.Builder
	for text := strings.Join(lines, "\n"); text != ""; {
		if hint, ok := strings.CutPrefix(strings.TrimLeft(text, " \t"), "<!--"); ok {
			_, after, closed := strings.Cut(hint, "-->")
			if !closed {
				return kept.String() + text
			}
			text = after
		}
		line, rest, _ := strings.Cut(text, "\n")
		kept.WriteString(line + "\n")
		text = rest
	}
	return kept.String()
}

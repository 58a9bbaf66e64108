package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	fenceOpening = lazyre.New("^\\s*(```+|~~~+)\\s*([^`]*)$")
	containers   = lazyre.New(`^(?:\s*(?:>|[-+*]\s|\d{1,9}[.)]\s))*\s*`)
	sectionMark  = lazyre.New(`^(?:#+(?:\s|$)|[-=*_][-=*_\s]*$|~~~|(?:\+|\d{1,9}[.)])$)`)
	listItem     = lazyre.New(`^\s*(?:[-+*]|\d{1,9}[.)])\s`)
	tableRule    = lazyre.New(`^[\s|:-]*-[\s|:-]*$`)
	definition   = lazyre.New(`^\[(?:[^\]\\]|\\.)*(?:\]:|\\?$)`)
	language     = lazyre.New(`^[\w+-]+`)
	starBullet   = lazyre.New(`^(\s*)[*+](\s)`)
)

// Fence reports whether line opens a fenced block, with its marker and info string.
func Fence(line string) (marker, info string, ok bool) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") { // for speed: see BenchmarkGenerate
		return "", "", false
	}
	match := fenceOpening().FindStringSubmatch(line)
	if match == nil {
		return "", "", false
	}
	return match[1], strings.TrimSpace(match[2]), true
}

// Closes reports whether line ends the fenced block that marker opened.
func Closes(line, marker string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, marker) && strings.Trim(line, marker[:1]) == ""
}

// IsListItem reports whether line starts with a bullet or a number.
func IsListItem(line string) bool {
	return listItem().MatchString(line)
}

// Note keeps a note's emphasis, links, lists and code, and turns its headings,
// HTML, link definitions and mentions into text. Code comes out fenced and closed.
func Note(markdown string) string {
	if markdown == "" {
		return ""
	}
	lines := strings.Split(strings.TrimSpace(Printable(markdown)), "\n")
	var out []string
	inList := false
	for len(lines) > 0 {
		if code, info, rest := cutCode(lines, out, inList); len(rest) < len(lines) {
			out = append(endWithBlankLine(out), fenced(code, info), "")
			lines, inList = rest, false
			continue
		}
		line := strings.TrimRight(lines[0], " \t")
		lines = lines[1:]
		switch {
		case line == "":
			out = endWithBlankLine(out)
		case IsListItem(line):
			inList = true
			out = append(out, escapeProse(starBullet().ReplaceAllString(line, "$1-$2")))
		case inList:
			out = append(out, escapeProse(line))
		default:
			out = append(out, escapeProse(strings.TrimSpace(line)))
		}
	}
	return strings.TrimSpace(strings.Join(out, "\n"))
}

// cutCode takes a code block or a table off the front of lines.
func cutCode(lines, written []string, inList bool) (code []string, info string, rest []string) {
	if marker, info, ok := Fence(lines[0]); ok {
		for at, line := range lines[1:] {
			if Closes(line, marker) {
				return lines[1 : at+1], info, lines[at+2:]
			}
		}
		return lines[1:], info, nil
	}
	// A table would take the references as a cell, and a "|" in its code would end the code.
	if len(lines) > 1 && strings.Contains(lines[0], "|") && isTableRule(lines[1]) {
		end := slices.IndexFunc(lines, func(line string) bool { return !strings.Contains(line, "|") })
		if end < 0 {
			end = len(lines)
		}
		return lines[:end], "", lines[end:]
	}
	if inList || len(written) == 0 || !indented(lines[0]) || IsListItem(lines[0]) {
		return nil, "", lines
	}
	// Straight after prose, an indented line is as likely to be wrapped text.
	previous, first := written[len(written)-1], strings.TrimSpace(lines[0])
	if previous != "" && !strings.HasSuffix(previous, ":") && first[0] != '#' && first[0] != '$' {
		return nil, "", lines
	}
	end := 0
	for at, line := range lines {
		if indented(line) {
			end = at + 1
		} else if strings.TrimSpace(line) != "" {
			break
		}
	}
	return lines[:end], "", lines[end:]
}

func isTableRule(line string) bool {
	return strings.ContainsAny(line, "|:") && tableRule().MatchString(line)
}

func indented(line string) bool {
	return (strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")) && strings.TrimSpace(line) != ""
}

func fenced(code []string, info string) string {
	body, marker := Dedent(strings.Join(code, "\n")), "```"
	for strings.Contains(body, marker) {
		marker += marker
	}
	return marker + cmp.Or(language().FindString(info), "text") + "\n" + body + "\n" + marker
}

func escapeProse(line string) string {
	prefix := containers().FindString(line)
	text := line[len(prefix):]
	if text == "" && prefix != ">" || sectionMark().MatchString(strings.TrimSpace(line)) {
		return Plain(line)
	}
	if isTableRule(text) {
		return prefix + strings.Replace(text, "-", `\-`, 1)
	}
	if sectionMark().MatchString(text) {
		return prefix + Plain(text)
	}
	if text = escapeInline(text, false); mayDefineLink(text) {
		return prefix + escapeInline(`\`+line[len(prefix):], false)
	}
	return prefix + text
}

// mayDefineLink reports whether text opens a label that ends in "]:", or on a later line.
// A definition would reach the whole file, and it takes no notice of code spans.
func mayDefineLink(text string) bool {
	return definition().MatchString(text)
}

func endWithBlankLine(lines []string) []string {
	if len(lines) == 0 || lines[len(lines)-1] == "" {
		return lines
	}
	return append(lines, "")
}

// Dedent removes the indentation that all lines of text share.
func Dedent(text string) string {
	lines := strings.Split(text, "\n")
	shared := len(text)
	for _, line := range lines {
		if content := strings.TrimLeft(line, " \t"); content != "" {
			shared = min(shared, len(line)-len(content))
		}
	}
	for at, line := range lines {
		lines[at] = line[min(shared, len(line)):]
	}
	return strings.Join(lines, "\n")
}

// ParagraphEnd returns how many of lines belong to the paragraph that opens them.
func ParagraphEnd(lines []string) int {
	for at, line := range lines {
		if _, _, fence := Fence(line); fence || line == "" || at > 0 && (IsListItem(line) || line[0] == '>') {
			return at
		}
	}
	return len(lines)
}

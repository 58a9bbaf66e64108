// Package mdtext turns what contributors typed into Markdown that stays inside
// its bullet: it can't open a section, inject HTML or mention anyone.
package mdtext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relnotes/relnotes/internal/lazyre"
)

var (
	mention    = lazyre.New(`^@[A-Za-z0-9][\w-]*(?:/[\w.-]*\w)?`)
	entity     = lazyre.New(`^&#?\w+;`)
	bareURL    = lazyre.New("^https?://[^\\s<>`\"]*[^\\s<>`\".,;:!?')\\]*_]")
	autolink   = lazyre.New("^<https?://[^\\s<>`]+>")
	linkTarget = lazyre.New("^\\]\\((?:[^\\s()<>`\\\\]|\\([^\\s()<>`\\\\]*\\))*(?: \"[^\"<`\\\\]*\")?\\)")
	blockStart = lazyre.New(`^(?:#+(?: |$)|[-+](?: |$)|>|-[- ]*$|=+$|~~~|\d{1,9}[.)](?: |$))`)
)

// Plain returns one line of Markdown that shows text as it was typed. Code spans are kept.
func Plain(text string) string {
	line := inline(strings.Join(strings.Fields(Printable(text)), " "), true)
	if marker := blockStart().FindString(line); marker != "" {
		digits := len(marker) - len(strings.TrimLeft(marker, "0123456789"))
		return line[:digits] + `\` + line[digits:]
	}
	return line
}

// Printable drops what would steer a terminal or reorder text, but for line
// feeds and tabs, and replaces invalid UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF') {
			return -1
		}
		return r
	}, text)
}

// inline neutralises one line. With plain set, Markdown's own marks are escaped too.
func inline(line string, plain bool) string {
	var out strings.Builder
	openBrackets := 0
	for at := 0; at < len(line); {
		length, text := inlineToken(line, at, plain, openBrackets > 0)
		switch {
		case text == "[":
			openBrackets++
		case text[0] == ']':
			openBrackets = max(openBrackets-1, 0)
		case text[0] == '`' && strings.HasSuffix(out.String(), "`"):
			out.WriteByte(' ') // touching backticks would read as one longer run
		}
		out.WriteString(text)
		at += length
	}
	return out.String()
}

// inlineToken returns how many bytes at line[at:] belong together, and what to write for them.
func inlineToken(line string, at int, plain, inLink bool) (int, string) {
	rest := line[at:]
	before, _ := utf8.DecodeLastRuneInString(line[:at])
	switch rest[0] {
	case '`':
		return codeSpan(rest)
	case '@':
		if name := mention().FindString(rest); name != "" && !isWord(before) {
			return len(name), "`" + name + "`"
		}
	case '<':
		if link := autolink().FindString(rest); link != "" {
			return len(link), link
		}
		return 1, `\<`
	case '&':
		// An entity can spell "@", so only the everyday ones pass.
		if name := entity().FindString(rest); name != "" && (plain || !strings.Contains("&amp;&lt;&gt;&quot;&nbsp;", name)) {
			return 1, `\&`
		}
	case 'h':
		if strings.HasPrefix(rest, "http") && !isWord(before) && !inLink {
			if url := bareURL().FindString(rest); url != "" {
				return len(url), "<" + url + ">"
			}
		}
	}
	if plain {
		return plainToken(line, at, before)
	}
	return markdownToken(rest, inLink)
}

func plainToken(line string, at int, before rune) (int, string) {
	char := line[at : at+1]
	after, _ := utf8.DecodeRuneInString(line[at+1:])
	switch char {
	case `\`, "*", "[", "]":
	case "_":
		if isWord(before) && isWord(after) {
			return 1, char
		}
	case "~", "$": // strikethrough and maths need a pair
		if !strings.Contains(line[:at], char) && !strings.Contains(line[at+1:], char) {
			return 1, char
		}
	default:
		return 1, char
	}
	return 1, `\` + char
}

func markdownToken(rest string, inLink bool) (int, string) {
	switch {
	case strings.HasPrefix(rest, `\@`): // GitHub mentions in spite of the backslash
		if name := mention().FindString(rest[1:]); name != "" {
			return 1 + len(name), "`" + name + "`"
		}
	case rest[0] == '\\' && len(rest) > 1 && strings.ContainsRune("!\"#$%&'()*+,-./:;<=>?[\\]^_`{|}~", rune(rest[1])):
		return 2, rest[:2]
	case rest[0] == '\\':
		return 1, `\\`
	case strings.HasPrefix(rest, "]("):
		if target := linkTarget().FindString(rest); target != "" && inLink {
			return len(target), target
		}
		return 2, `]\(`
	case strings.HasPrefix(rest, "]:"): // a link definition would reach the whole file
		return 2, `]\:`
	}
	return 1, rest[:1]
}

// codeSpan returns the span that text opens, or its backticks escaped if they never close.
func codeSpan(text string) (int, string) {
	ticks := backticks(text)
	for at := ticks; at < len(text); at++ {
		run := backticks(text[at:])
		if run == ticks {
			return at + run, text[:at+run]
		}
		at += run
	}
	return ticks, strings.Repeat("\\`", ticks)
}

func backticks(text string) int {
	return len(text) - len(strings.TrimLeft(text, "`"))
}

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// mention also matches a scoped package and its version. A final underscore closes emphasis.
	mention     = lazyre.New(`^@[A-Za-z0-9](?:[\w-]*[A-Za-z0-9-])?(?:/[\w.-]*\w(?:@[\w.-]*\w)?)?`)
	entity      = lazyre.New(`^&#?\w+;`)
	bareURL     = lazyre.New("^https?://[^\\s<>`\"]*[^\\s<>`\".,;:!?')\\]*_]")
	autolink    = lazyre.New("^<https?://[^\\s<>`]+>")
	anyAutolink = lazyre.New("<(https?://[^\\s<>]+)>")
	linkTarget  = lazyre.New("^\\]\\((?:[^\\s()<>`\\\\]|\\([^\\s()<>`\\\\]*\\))*(?: \"[^\"<`\\\\]*\")?\\)")
	blockStart  = lazyre.New(`^(?:#+(?: |$)|[-+](?: |$)|>|-[- ]*$|=+$|~~~|\d{1,9}[.)](?: |$))`)
)

var allowedEntities = []string{"&amp;", "&lt;", "&gt;", "&quot;", "&nbsp;"}

// Plain returns one line of Markdown that shows text as it was typed. Code spans are kept.
func Plain(text string) string {
	line := escapeInline(OneLine(text), true)
	if marker := blockStart().FindString(line); marker != "" {
		digits := len(marker) - len(strings.TrimLeft(marker, "0123456789"))
		return line[:digits] + `\` + line[digits:]
	}
	return line
}

// OneLine returns what is printable of text, with single spaces between its words.
func OneLine(text string) string {
	return strings.Join(strings.Fields(Printable(text)), " ")
}

// Printable drops what would steer a terminal or reorder text, but for line
// feeds and tabs, and replaces invalid UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && r != '\n' && r != '\t' &&
			(unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF') {
			return -1
		}
		return r
	}, text)
}

// scanner reads one line. With plain set, Markdown's own marks are escaped too.
type scanner struct {
	line         string
	plain        bool
	openBrackets int
	// wordHasMarkup is set from an "@" or a link to the next space.
	wordHasMarkup bool
	// paired are the marks of strikethrough and maths that the line has two of.
	paired string
	// code has the code spans that are still ahead.
	code []codeSpan
}

// escapeInline escapes the HTML and the mentions in one line and, with plain set, its Markdown too.
func escapeInline(line string, plain bool) string {
	s := scanner{line: line, plain: plain, code: codeSpans(line, !plain)}
	for _, mark := range []string{"~", "$"} {
		if strings.Count(line, mark) > 1 {
			s.paired += mark
		}
	}
	var out strings.Builder
	for at := 0; at < len(line); {
		length, text := s.token(at)
		switch {
		case text == "[":
			s.openBrackets++
		case text[0] == ']':
			s.openBrackets = max(s.openBrackets-1, 0)
		case text[0] == '`' && strings.HasSuffix(out.String(), "`"):
			out.WriteByte(' ') // touching backticks would read as one longer run
		}
		s.wordHasMarkup = text != " " &&
			(s.wordHasMarkup || text == "@" || length > 1 || strings.HasPrefix(line[at:], "www."))
		out.WriteString(text)
		at += length
	}
	return out.String()
}

// token returns how many bytes from at on belong together, and what to write for them.
func (s *scanner) token(at int) (int, string) {
	rest := s.line[at:]
	before, _ := utf8.DecodeLastRuneInString(s.line[:at])
	switch rest[0] {
	case '`':
		return s.codeSpan(at)
	case '@':
		// Straight after an ASCII word it is part of an address, unless a link or code ends there.
		if before < utf8.RuneSelf && isWord(before) && !s.wordHasMarkup {
			break
		}
		if name := mention().FindString(rest); name != "" {
			return len(name), "`" + name + "`"
		}
	case '<':
		if link := autolink().FindString(rest); link != "" {
			return len(link), link
		}
		return 1, `\<`
	case '&':
		// An entity can spell "@", so only the everyday ones pass.
		if name := entity().FindString(rest); name != "" && (s.plain || !slices.Contains(allowedEntities, name)) {
			return 1, `\&`
		}
	case 'h':
		if strings.HasPrefix(rest, "http") && !isWord(before) && s.openBrackets == 0 {
			if url := bareURL().FindString(rest); url != "" {
				return len(url), "<" + url + ">"
			}
		}
	}
	if s.plain {
		return 1, s.plainByte(at, before)
	}
	return markdownToken(rest, s.openBrackets > 0)
}

func (s *scanner) plainByte(at int, before rune) string {
	char := s.line[at : at+1]
	after, _ := utf8.DecodeRuneInString(s.line[at+1:])
	if strings.ContainsAny(char, `\*[]`) || strings.Contains(s.paired, char) ||
		char == "_" && (!isWord(before) || !isWord(after)) {
		return `\` + char
	}
	return char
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
	}
	return 1, rest[:1]
}

// codeSpan returns the span that opens at start, or its backticks escaped if they never close.
func (s *scanner) codeSpan(start int) (int, string) {
	if len(s.code) > 0 && s.code[0].Start == start {
		code := s.code[0].In(s.line)
		s.code = s.code[1:]
		return len(code), code
	}
	ticks := len(s.line[start:]) - len(strings.TrimLeft(s.line[start:], "`"))
	return ticks, strings.Repeat("\\`", ticks)
}

// Unescape returns Markdown without its backslash escapes and the brackets of its autolinks,
// for a message or a comparison. Code spans stay as they are.
func Unescape(markdown string) string {
	var out strings.Builder
	at := 0
	for _, code := range append(codeSpans(markdown, true), codeSpan{Span: Span{len(markdown), len(markdown)}}) {
		prose := anyAutolink().ReplaceAllString(markdown[at:code.Start], "$1")
		out.Write(util.UnescapePunctuations([]byte(prose)))
		out.WriteString(code.In(markdown))
		at = code.End
	}
	return out.String()
}

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

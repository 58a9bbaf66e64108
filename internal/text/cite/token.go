package cite

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

type tokenKind int

const (
	none tokenKind = iota // before the first token and after the last
	word
	reference
	person
	opening
	closing
	fullStop
	colon
	separator
	quote
)

// token is a word, a link or a mark of a paragraph. Emphasis and emoji are none.
type token struct {
	markdown.Span
	kind tokenKind
	// text is as written, in lower case.
	text string
	ref  Ref
	// titled is set for a link with prose as its text.
	titled bool
	// capital is set for a word that starts with a capital letter.
	capital bool
	// space is the number of bytes of white space before it.
	space      int
	startsLine bool
	// pair is the index of a bracket's other half, and group that of the bracket that the token stands in, or -1.
	pair, group int
}

type tokens []token

var noToken = token{group: -1}

// at returns a token for reading only.
func (t tokens) at(i int) *token {
	if i < 0 || i >= len(t) {
		return &noToken
	}
	return &t[i]
}

// tokenizer has room for one paragraph's tokens, which take twenty times the memory of its text.
type tokenizer struct{ room tokens }

var tokenizers = sync.Pool{New: func() any { return new(tokenizer) }}

func newTokenizer() *tokenizer { return tokenizers.Get().(*tokenizer) }

func (z *tokenizer) close() { tokenizers.Put(z) }

// tokenize returns tokens that last until the next call, or close.
func (z *tokenizer) tokenize(doc *markdown.Document, span markdown.Span) tokens {
	z.room = slices.AppendSeq(z.room[:0], scan(doc, span))
	z.room.pairBrackets()
	return z.room
}

// scan yields the tokens of a span, without their pairs and groups.
func scan(doc *markdown.Document, span markdown.Span) iter.Seq[token] {
	return func(yield func(token) bool) {
		links, byStart := doc.LinksIn(span), func(a, b markdown.Link) int { return a.Start - b.Start }
		if !slices.IsSortedFunc(links, byStart) {
			links = slices.SortedFunc(slices.Values(links), byStart)
		}
		afterCommit := false
		for at := span.Start; at < span.End; {
			if doc.Prose[at] == ' ' && (len(links) == 0 || links[0].Start > at) {
				at++
				continue
			}
			for len(links) > 0 && links[0].Start < at {
				links = links[1:]
			}
			next, isLink := token{}, false
			if len(links) > 0 && links[0].Start == at {
				next, isLink = linkToken(doc, links[0])
			}
			if !isLink {
				next = textToken(doc, markdown.Span{Start: at, End: span.End})
			}
			if afterCommit && isArrow(doc.Prose[at:span.End]) {
				next.kind, next.text = word, "to" // "abc1234 → def5678" cites neither
			}
			if at = next.End; next.kind != none {
				before := doc.Source[span.Start:next.Start]
				next.space = len(before) - len(strings.TrimRightFunc(before, unicode.IsSpace))
				next.startsLine = strings.Contains(doc.Prose[next.Start-next.space:next.Start], "\n")
				if afterCommit = next.ref.Commit != ""; !yield(next) {
					return
				}
			}
		}
	}
}

func isArrow(text string) bool {
	return strings.HasPrefix(text, "→") || strings.HasPrefix(text, "->") || strings.HasPrefix(text, "=>")
}

func linkToken(doc *markdown.Document, link markdown.Link) (token, bool) {
	url, resolves := doc.Target(link)
	if !resolves {
		return token{}, false
	}
	t, text := token{Span: link.Span, kind: word}, link.Text.In(doc.Source)
	if ref, titled, ok := parseLink(text, url.In(doc.Source)); ok {
		t.kind, t.ref, t.titled = reference, ref, titled
	} else if strings.HasPrefix(strings.TrimLeft(text, "`*_"), "@") {
		t.kind = person
	}
	return t, true
}

// textToken reads the token that rest starts with.
func textToken(doc *markdown.Document, rest markdown.Span) token {
	text := rest.In(doc.Prose)
	first, size := utf8.DecodeRuneInString(text)
	t := token{Span: markdown.Span{Start: rest.Start, End: rest.Start + size}}
	if first == ':' || first == '{' {
		if role, ok := roleToken(doc, rest); ok {
			return role
		}
	}
	switch {
	case first == ' ':
		return t
	case first == '`': // Prose has spaces for the code
		t.kind, t.End = word, rest.Start+prefixLength(text, "`")
		if code := strings.IndexByte(text[t.End-rest.Start:], '`'); code > 0 &&
			prefixLength(doc.Prose[t.End:t.End+code], " \n") == code {
			if id := doc.Source[t.End : t.End+code]; IsCommit(id) {
				t.kind, t.ref = reference, Ref{Commit: id}
			}
			t.End += code + prefixLength(doc.Prose[t.End+code:rest.End], "`")
		}
		return t
	case strings.HasPrefix(text, "http://"), strings.HasPrefix(text, "https://"), strings.HasPrefix(text, "<http"):
		return addressToken(text, rest.Start)
	case first == '\\' && len(text) > 1 && text[1] != '#' && text[1] < utf8.RuneSelf:
		t.kind, t.End = markKind(rune(text[1])), t.End+1
		return t
	case inWord(first),
		size < len(text) && strings.ContainsRune(`#!@\&`, first) && (inWord(rune(text[1])) || text[1] == '#'):
		return wordToken(text, rest.Start)
	}
	t.kind, t.text = markKind(first), text[:size]
	return t
}

// roleToken reads Sphinx's :pr:`12`, or {pr}`12` as MyST has it. A role that links to nothing on the forge is a word.
func roleToken(doc *markdown.Document, rest markdown.Span) (token, bool) {
	text := rest.In(doc.Source)
	size := 1 + prefixLength(text[1:], "abcdefghijklmnopqrstuvwxyz-")
	if size == 1 || !strings.HasPrefix(text[size:], ":`") && !strings.HasPrefix(text[size:], "}`") {
		return token{}, false
	}
	argument, _, closed := strings.Cut(text[size+2:], "`")
	t := token{Span: markdown.Span{Start: rest.Start, End: rest.Start + size + len(argument) + len(":``")}, kind: word}
	role, label := markdown.RoleOf(text[1:size]), argument
	if !strings.Contains(label, "#") {
		label = "#" + label
	}
	switch ref, numbered := ParseLabel(label); {
	case role == markdown.PersonRole:
		t.kind = person
	case role == markdown.CommitRole && IsCommit(argument):
		t.kind, t.ref = reference, Ref{Commit: argument}
	case role >= markdown.IssueRole && numbered:
		ref.role, ref.pullRequest = text[:size+1], role == markdown.PullRequestRole
		t.kind, t.ref = reference, ref
	}
	return t, closed && argument != ""
}

// marksOf has the characters of each kind of token that is one mark.
var marksOf = [...]string{
	opening: "([（", closing: ")]）", fullStop: ".!?…。！？", colon: ":：", separator: ",;-–—&/+|，、", quote: `"”`,
}

func markKind(mark rune) tokenKind {
	for kind, marks := range marksOf {
		if strings.ContainsRune(marks, mark) {
			return tokenKind(kind)
		}
	}
	return none
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func addressToken(text string, start int) token {
	size := 1 + strings.IndexAny(text[1:], " \n<>()[]")
	if size == 0 {
		size = len(text)
	}
	url := strings.TrimRight(strings.TrimPrefix(text[:size], "<"), ".,;:!?*_")
	if size = len(url); text[0] == '<' {
		size = min(size+len("<>"), len(text))
	}
	t := token{Span: markdown.Span{Start: start, End: start + size}, kind: word}
	if ref, ok := ParseURL(url); ok {
		t.kind, t.ref = reference, ref
	}
	return t
}

// wordToken takes in the marks within a word, as in "owner/name#12" and "v1.2".
func wordToken(text string, start int) token {
	size, numbered := 0, false
	for at, r := range text {
		numbered = numbered || r == '#' || r == '!'
		if r >= utf8.RuneSelf && numbered || r == '#' && at > 0 && size == at && text[at-1] >= utf8.RuneSelf {
			break // some scripts put no space around a number
		}
		if inWord(r) {
			size = at + utf8.RuneLen(r)
		} else if !strings.ContainsRune(`#!@\&._-/'`, r) || numbered && size > 0 && r == '/' {
			break
		}
	}
	size = max(size, 1)
	t := token{Span: markdown.Span{Start: start, End: start + size}, kind: word, text: strings.ToLower(text[:size])}
	t.capital = t.text[0] != text[0]
	if ref, ok := ParseLabel(text[:size]); ok {
		t.kind, t.ref = reference, ref
	} else if IsCommit(text[:size]) {
		t.kind, t.ref = reference, Ref{Commit: t.text}
	} else if text[0] == '@' {
		t.kind = person
		if strings.HasPrefix(text[size:], "[bot]") {
			t.End += len("[bot]")
		}
	}
	return t
}

// pairBrackets makes a plain mark of a bracket that has no other half.
func (t tokens) pairBrackets() {
	var open []int
	for i := range t {
		switch {
		case t[i].kind == opening:
			open, t[i].kind = append(open, i), separator
		case t[i].kind == closing && len(open) == 0:
			t[i].kind = separator
		case t[i].kind == closing:
			start := open[len(open)-1]
			open, t[start].kind, t[start].pair, t[i].pair = open[:len(open)-1], opening, i, start
		}
	}
	group := -1
	for i := range t {
		if t[i].kind == closing {
			group = t[group].group
		}
		if t[i].group = group; t[i].kind == opening {
			group = i
		}
	}
}

package markdown

import (
	"bytes"
	"slices"
	"strings"
)

// maxParentheses is how deep a link's destination may nest them, as in cmark.
const maxParentheses = 32

// Link is an inline link, or brackets that are a reference link if their label is defined.
type Link struct {
	Span
	// Text is what stands between the first brackets.
	Text Span
	// Inline links have a URL; the others have a Label.
	Inline bool
	URL    Span
	Label  Span
}

// Target returns where the link's URL is written, in the link or in its definition.
func (d *Document) Target(link Link) (Span, bool) {
	if link.Inline {
		return link.URL, true
	}
	definition, ok := d.Lookup(link.Label.In(d.Source))
	return definition.URL, ok
}

// codeSpan is code between two runs of backticks of one length.
type codeSpan struct {
	Span
	ticks int
}

// codeSpans pairs each run of backticks with the next run of its length, in linear time.
// With escapes set, a backslash takes the first backtick off a run that would open a span.
func codeSpans(text string, escapes bool) (spans []codeSpan) {
	const usual = 16 // so few stay on the stack
	runs := make([]Span, 0, usual)
	for at := 0; ; {
		skip := strings.IndexByte(text[at:], '`')
		if skip < 0 {
			break
		}
		start := at + skip
		at = len(text) - len(strings.TrimLeft(text[start:], "`"))
		runs = append(runs, Span{start, at})
	}
	if len(runs) < 2 {
		return nil
	}
	closers, latest := append(make([]int, 0, usual), make([]int, len(runs))...), map[int]int{}
	spans = make([]codeSpan, 0, len(runs)/2)
	for i, run := range slices.Backward(runs) {
		if before := text[:run.Start]; escapes && (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1 {
			runs[i].Start++
		}
		closers[i] = latest[run.End-runs[i].Start]
		latest[run.End-run.Start] = i
	}
	for i := 0; i < len(runs); i++ {
		if closer := closers[i]; closer > 0 {
			spans = append(spans, codeSpan{Span{runs[i].Start, runs[closer].End}, runs[i].End - runs[i].Start})
			i = closer
		}
	}
	return spans
}

// CodeSpans returns where a paragraph's code spans are, with their backticks.
func CodeSpans(text string) (spans []Span) {
	for _, code := range codeSpans(text, true) {
		spans = append(spans, code.Span)
	}
	return spans
}

func (r *reader) blankCodeSpans(span Span) {
	for _, code := range codeSpans(span.In(r.Source), true) {
		r.blank(Span{span.Start + code.Start + code.ticks, span.Start + code.End - code.ticks})
	}
}

func (r *reader) readComments(span Span) {
	for at := span.Start; at < span.End; {
		before, rest, opened := bytes.Cut(r.prose[at:span.End], []byte("<!--"))
		if !opened {
			return
		}
		inside, _, closed := bytes.Cut(rest, []byte("-->"))
		if !closed {
			return
		}
		start := at + len(before)
		at = start + len("<!--") + len(inside) + len("-->")
		r.Comments = append(r.Comments, Span{start, at})
		r.blank(Span{start, at})
	}
}

func (r *reader) readLinks(span Span) {
	first := bytes.IndexByte(r.prose[span.Start:span.End], '[')
	if first < 0 {
		return
	}
	open, innermost := make([]int, 0, 4), -1
	// Backslashes just before the first bracket may escape it.
	for at := span.Start + len(bytes.TrimRight(r.prose[span.Start:span.Start+first], `\`)); at < span.End; at++ {
		switch r.prose[at] {
		case '\\':
			at++
		case '[':
			open, innermost = append(open, at), at
		case ']':
			if len(open) == 0 {
				continue
			}
			start := open[len(open)-1]
			open = open[:len(open)-1]
			link := r.linkAt(Span{start + 1, at}, span.End)
			if link.Inline || link.Label != link.Text || start == innermost { // a label holds no brackets
				r.Links = append(r.Links, link)
				at = link.End - 1
			}
		}
	}
}

// linkAt reads what follows the bracketed text.
func (r *reader) linkAt(text Span, limit int) Link {
	after := text.End + 1
	link := Link{Span: Span{text.Start - 1, after}, Text: text, Label: text}
	switch rest := r.prose[after:limit]; {
	case bytes.HasPrefix(rest, []byte("(")):
		if size := parenthesized(rest); size > 0 {
			link.End, link.Inline, link.Label = after+size, true, Span{}
			link.URL = r.Trim(Span{after + 1, link.End - 1})
			if space := strings.IndexAny(link.URL.In(r.Source), " \t\r\n"); space >= 0 {
				link.URL.End = link.URL.Start + space
			}
		}
	case bytes.HasPrefix(rest, []byte("[")):
		size := bytes.IndexAny(rest[1:], "[]")
		if size >= 0 && rest[1+size] == ']' && !bytes.HasPrefix(rest[2+size:], []byte("(")) {
			link.End = after + size + 2
			if size > 0 {
				link.Label = Span{after + 1, after + 1 + size}
			}
		}
	}
	return link
}

// parenthesized returns the size of the destination and title that text starts with, or 0.
func parenthesized(text []byte) int {
	depth := 0
	for i := 0; i < len(text) && depth <= maxParentheses; i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

package markdown

import (
	"bytes"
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

// blankCodeSpans pairs each run of backticks with the next run of its length.
func (r *reader) blankCodeSpans(span Span) {
	var runs []Span
	for at := span.Start; at < span.End; {
		skip := bytes.IndexByte(r.prose[at:span.End], '`')
		if skip < 0 {
			break
		}
		start := at + skip
		for at = start; at < span.End && r.prose[at] == '`'; {
			at++
		}
		runs = append(runs, Span{start, at})
	}
	if len(runs) < 2 {
		return
	}
	closers, latest := make([]int, len(runs)), map[int]int{}
	for i := len(runs) - 1; i >= 0; i-- {
		size := runs[i].End - runs[i].Start
		if r.escaped(runs[i].Start) {
			closers[i] = latest[size-1]
		} else {
			closers[i] = latest[size]
		}
		latest[size] = i
	}
	for i := 0; i < len(runs); i++ {
		if closer := closers[i]; closer > 0 {
			r.blank(Span{runs[i].End, runs[closer].Start})
			i = closer
		}
	}
}

func (r *reader) escaped(offset int) bool {
	before := r.prose[:offset]
	return (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1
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
	var open []int
	innermost := -1
	for at := span.Start; at < span.End; at++ {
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

package cite

import (
	"slices"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

// removal returns which tokens go when the given references are taken out of their lists.
func (t tokens) removal(lists []list, taken func(Ref) bool) []bool {
	gone := make([]bool, len(t)+1)
	for _, l := range lists {
		start, end := l.start, l.last
		if l.titled {
			continue
		}
		if slices.ContainsFunc(t[l.first:end+1],
			func(one token) bool { return one.kind == reference && !taken(one.ref) }) {
			t.removeSome(l, taken, gone)
			continue
		}
		if l.position == referred && t.at(start-1).text == "see" {
			start--
		}
		if t.at(start-1).kind == opening && t.at(end+1).kind == closing {
			start, end = start-1, end+1
		}
		before, after := t.at(start-1).kind, t.at(end+1).kind
		switch {
		case (l.leads && !l.closes || before == opening) && (after == separator || after == colon),
			before == fullStop && after == fullStop:
			end++
		case t.at(start - 1).joins(), before == colon && after == fullStop,
			before == fullStop && t[start-1].text == "." && (after == colon || t.at(end+1).text == ","):
			start--
		}
		for i := start; i <= end; i++ {
			gone[i] = true
		}
	}
	return gone
}

// joins tells a comma or a dash from a mark that ends a word, as in "3.10+" and "docs/".
func (t token) joins() bool {
	return t.kind == separator && (t.space > 0 || !slices.Contains([]string{"+", "/", "-", ")", "]"}, t.text))
}

// removeSome takes references out of a list that keeps others, each with a comma beside it.
func (t tokens) removeSome(l list, taken func(Ref) bool, gone []bool) {
	kept := false
	for i := l.first; i <= l.last; i++ {
		switch {
		case t[i].kind != reference:
		case !taken(t[i].ref):
			kept = true
		case kept:
			gone[i], gone[i-1] = true, t[i-1].kind != reference || gone[i-1]
		default:
			gone[i], gone[i+1] = true, t[i+1].kind != reference
		}
	}
}

// edits deletes each run of tokens that are gone, with the space on one side of it.
func (t tokens) edits(gone []bool) (edits []markdown.Edit) {
	for first := 0; first < len(t); first++ {
		if !gone[first] {
			continue
		}
		last := first
		for gone[last+1] {
			last++
		}
		span := markdown.Span{Start: t[first].Start - t[first].space, End: t[last].End}
		if first == 0 || t[first-1].kind == opening {
			span = markdown.Span{Start: t[first].Start, End: t[last].End + t.at(last+1).space}
		}
		edits, first = append(edits, markdown.Edit{Span: span}), last
	}
	return edits
}

package changelog

import (
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// writer collects whole lines to put after blocks, and joins them to what is around them.
type writer struct {
	file    *outline.File
	added   map[int]string
	changes []markdown.Edit
	// defined has the labels that it has written a definition for.
	defined map[string]bool
}

func newWriter(f *outline.File) *writer {
	return &writer{file: f, added: map[int]string{}, defined: map[string]bool{}}
}

func (w *writer) after(offset int, gap, lines string) { w.added[offset] += gap + lines }

func (w *writer) wroteAt(offset int) bool { return w.added[offset] != "" }

func (w *writer) change(edit markdown.Edit) { w.changes = append(w.changes, edit) }

func (w *writer) edits() []markdown.Edit {
	edits := w.changes
	for _, offset := range slices.Sorted(maps.Keys(w.added)) {
		text := w.added[offset]
		if !endsLine(w.file.Source[:offset]) {
			text = "\n" + text
		}
		if !blankAt(w.file, offset) {
			text += "\n" // or the next line could continue the last item
		}
		edits = append(edits, markdown.Insert(offset, withNewline(w.file, offset-1, text)))
	}
	return edits
}

func endsLine(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}

// blankAt reports whether a blank line, or the end of the file, is at the offset.
func blankAt(f *outline.File, offset int) bool {
	return f.Trim(markdown.Span{Start: offset, End: f.LineAt(offset).End}).Empty()
}

// withNewline gives text the line ends that the file has at the offset.
func withNewline(f *outline.File, offset int, text string) string {
	return strings.ReplaceAll(markdown.WithLF(text), "\n", f.Newline(offset))
}

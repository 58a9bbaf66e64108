// Package markdown finds the blocks and links of a Markdown file as byte ranges,
// so that callers can point into the file and edit it without rewriting it.
// It reads reStructuredText into the same shape, and converts between the two.
// It also turns what contributors typed into Markdown that stays inside its
// bullet: it can't open a section, inject HTML or mention anyone.
package markdown

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

const bom = "\ufeff"

// Span is a range of bytes in the source.
type Span struct{ Start, End int }

// Empty reports whether the span holds no bytes.
func (s Span) Empty() bool { return s.Start >= s.End }

// In returns the span's part of text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Kind is the type of a block.
type Kind int

// The kinds of block.
const (
	Other Kind = iota // code, quotations and HTML
	Heading
	Paragraph
	Item // of a top-level list, with all that is nested in it
	Definition
	Comment
	Break
)

// Block is a top-level block. Its span is whole lines, without trailing blank ones.
type Block struct {
	Span
	Kind Kind
	// Text is the block without its heading marks or bullet and its last line end.
	Text Span
	// Level is a heading's, from 1 to 6.
	Level int
}

// IsItem reports whether a block is a list item.
func IsItem(block Block) bool { return block.Kind == Item }

// LinkDefinition is a "[label]: url" at any depth.
type LinkDefinition struct {
	Span
	Label string
	URL   Span
	Title string
}

// Document is a parsed file.
type Document struct {
	// RST is set for reStructuredText.
	RST bool
	// Source is the file, byte for byte.
	Source string
	// Prose is Source with code, comments, front matter and carriage returns
	// blanked out, so that offsets in one hold in the other.
	Prose string
	// Start is where Markdown begins, after any byte order mark and front matter.
	Start       int
	Blocks      []Block
	Definitions []LinkDefinition
	// Links are in order of their closing brackets.
	Links []Link
	// Comments are the HTML comments outside code.
	Comments []Span
	// Fences are the fenced code blocks that are closed, and OpenFences the others.
	Fences, OpenFences []Span
	// HasIndentedCode is set if a code block has no fences.
	HasIndentedCode bool

	defined    map[string]int
	lineStarts []int
	// adornments are those of reStructuredText's headings, by level.
	adornments []adornment
}

// Reparse reads other text in the document's markup.
func (d *Document) Reparse(source string) (*Document, error) {
	if d.RST {
		return ParseRST(source)
	}
	return Parse(source)
}

// Lookup returns the definition that a label resolves to: the first.
func (d *Document) Lookup(label string) (LinkDefinition, bool) {
	at, ok := d.defined[FoldLabel(label)]
	if !ok {
		return LinkDefinition{}, false
	}
	return d.Definitions[at], true
}

// FoldLabel returns the form in which link labels are compared.
func FoldLabel(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}

// LinksIn returns the links that end within the span.
func (d *Document) LinksIn(span Span) []Link {
	after := func(offset int) int {
		return sort.Search(len(d.Links), func(i int) bool { return d.Links[i].End > offset })
	}
	return d.Links[after(span.Start):after(span.End)]
}

// Line returns the number, from 1, of the line that holds the offset.
func (d *Document) Line(offset int) int {
	at, _ := slices.BinarySearch(d.lineStarts, offset+1)
	return max(at, 1)
}

// LineAt returns the line that holds the offset, with its line end.
func (d *Document) LineAt(offset int) Span {
	line := d.Line(offset)
	if line == len(d.lineStarts) {
		return Span{d.lineStarts[line-1], len(d.Source)}
	}
	return Span{d.lineStarts[line-1], d.lineStarts[line]}
}

// Column returns the offset's place in its line, in characters from 1.
func (d *Document) Column(offset int) int {
	return 1 + utf8.RuneCountInString(d.Source[min(d.LineAt(offset).Start, offset):offset])
}

// Newline returns the line end in use at the offset.
func (d *Document) Newline(offset int) string {
	line := d.LineAt(offset)
	if line.End == len(d.Source) && line.Start > d.lineStarts[0] {
		line = d.LineAt(line.Start - 1) // the last line may have no end
	}
	switch text := line.In(d.Source); {
	case strings.HasSuffix(text, "\r\n"):
		return "\r\n"
	case strings.HasSuffix(text, "\r"):
		return "\r"
	default:
		return "\n"
	}
}

// Trim returns the span without the white space around it.
func (d *Document) Trim(span Span) Span {
	text := strings.TrimRight(span.In(d.Source), " \t\r\n")
	end := span.Start + len(text)
	return Span{end - len(strings.TrimLeft(text, " \t\r\n")), end}
}

// WithLF returns text with every line end as "\n".
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

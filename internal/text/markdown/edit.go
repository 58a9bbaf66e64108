package markdown

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a span of the source with Text. With an empty span it inserts.
type Edit struct {
	Span
	Text string
}

// Insert returns the edit that puts text at the offset.
func Insert(offset int, text string) Edit {
	return Edit{Span{offset, offset}, text}
}

// Apply returns the span of source with the edits made. Insertions at one
// offset keep their order. An edit that overlaps an earlier one is left out.
func Apply(source string, span Span, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out strings.Builder
	at := span.Start
	for _, edit := range edits {
		if edit.Start < at || edit.End > span.End {
			continue
		}
		out.WriteString(source[at:edit.Start])
		out.WriteString(edit.Text)
		at = edit.End
	}
	out.WriteString(source[at:span.End])
	return out.String()
}

// Edited returns the whole source with the edits made.
func (d *Document) Edited(edits []Edit) string {
	return Apply(d.Source, Span{0, len(d.Source)}, edits)
}

// Standalone returns the span's Excerpt as Markdown.
func (d *Document) Standalone(span Span) string {
	if !d.RST {
		return d.Excerpt(span)
	}
	var edits []Edit
	for _, block := range d.blocksIn(span) {
		switch block.Kind {
		case Heading:
			edits = append(edits, Edit{Span{block.Start, block.Text.Start}, strings.Repeat("#", block.Level) + " "},
				Edit{Span{block.Text.End, block.End}, "\n"})
		case Comment:
			edits = append(edits, Edit{Span: Span{block.Start, min(d.nextBlock(block), span.End)}})
		case Break:
			edits = append(edits, Edit{block.Text, "---"})
		}
	}
	return strings.TrimRight(FromRST(d.Excerpt(span, edits...)), "\n")
}

// blocksIn returns the blocks that start within the span.
func (d *Document) blocksIn(span Span) []Block {
	from := func(offset int) int {
		at, _ := slices.BinarySearchFunc(d.Blocks, offset, func(b Block, offset int) int { return b.Start - offset })
		return at
	}
	return d.Blocks[from(span.Start):from(max(span.Start, span.End))]
}

// nextBlock returns where the block after one starts, or its own end if it is the last.
func (d *Document) nextBlock(block Block) int {
	if rest := d.blocksIn(Span{block.Start + 1, len(d.Source)}); len(rest) > 0 {
		return rest[0].Start
	}
	return block.End
}

// Excerpt returns the span, in the document's markup, as text that needs nothing else in the file:
// reference links are made inline, top-level definitions are dropped, and lines end in "\n".
// Any further edits are made too.
func (d *Document) Excerpt(span Span, further ...Edit) string {
	edits := slices.Clone(further)
	for _, link := range d.LinksIn(span) {
		replaced := slices.ContainsFunc(further, func(e Edit) bool {
			return e.Start <= link.Start && link.End <= e.End
		})
		definition, ok := d.Lookup(link.Label.In(d.Source))
		switch {
		case !ok || link.Inline || isFootnote(definition.Label) || replaced:
		case d.RST:
			edits = append(edits, Edit{link.Span, RSTLink(link.Text.In(d.Source), definition.URL.In(d.Source))})
		default:
			edits = append(edits, Edit{Span{link.Text.End + 1, link.End}, "(" + d.destination(definition) + ")"})
		}
	}
	for _, block := range d.blocksIn(span) {
		if block.Kind == Definition && !isFootnote(strings.TrimPrefix(block.Text.In(d.Source), "[")) {
			edits = append(edits, Edit{Span: Span{block.Start, min(d.nextBlock(block), span.End)}})
		}
	}
	return strings.TrimRight(WithLF(Apply(d.Source, span, edits)), " \t\n")
}

// Words returns the source without its fenced code, its comments and the targets of its links.
func (d *Document) Words() string {
	var edits []Edit
	for _, span := range slices.Concat(d.Fences, d.OpenFences, d.Comments) {
		edits = append(edits, Edit{span, " "})
	}
	for _, link := range d.Links {
		edits = append(edits, Edit{Span: Span{link.Text.End + 1, link.End}})
	}
	return d.Edited(edits)
}

// isFootnote tells GitHub's "[^1]", which CommonMark takes for a link if the note is one word.
func isFootnote(label string) bool { return strings.HasPrefix(label, "^") }

// Unindented returns an Excerpt as Markdown, less the indentation that keeps its later lines in a list item.
func (d *Document) Unindented(span Span, further ...Edit) string {
	lines, width := strings.Split(d.Excerpt(span, further...), "\n"), d.Column(span.Start)-1
	for i, line := range lines[1:] {
		lines[i+1] = line[min(width, len(line)-len(strings.TrimLeft(line, " "))):]
	}
	if d.RST {
		return strings.TrimRight(FromRST(strings.Join(lines, "\n")), "\n")
	}
	return strings.Join(lines, "\n")
}

func (d *Document) destination(definition LinkDefinition) string {
	url := definition.URL.In(d.Source)
	if strings.ContainsAny(url, " ()") {
		url = "<" + url + ">"
	}
	if definition.Title == "" {
		return url
	}
	title := strings.ReplaceAll(strings.ReplaceAll(definition.Title, `\"`, `"`), `"`, `\"`)
	return url + ` "` + title + `"`
}

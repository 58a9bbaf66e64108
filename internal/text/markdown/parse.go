package markdown

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Parse reads source as CommonMark. It fails only on what is not text, or is past a limit.
func Parse(source string) (*Document, error) {
	r, err := newReader(source)
	if err != nil {
		return nil, err
	}
	root, fences, refusedAt := parseBlocks(r.prose)
	if refusedAt >= 0 {
		return nil, fmt.Errorf("line %d nests lists or quotations too deeply (the limit is %d levels); flatten them",
			r.Line(refusedAt), maxNesting)
	}
	r.fences = fences
	r.Blocks = make([]Block, 0, len(r.lineStarts))
	r.Links = make([]Link, 0, min(len(r.lineStarts), strings.Count(source, "[")))
	r.readBlocks(root)
	r.readLeaves(root)
	r.Prose = string(r.prose)
	return r.Document, r.checkExpansion()
}

// reader fills in a Document. goldmark parses prose, a copy of the source that
// has plain line ends at the same offsets; code is blanked out of it afterwards.
type reader struct {
	*Document
	prose  []byte
	fences map[ast.Node]fence
}

func newReader(source string) (*reader, error) {
	if strings.Contains(source, "\x00") {
		return nil, errors.New("it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8")
	}
	r := &reader{Document: &Document{Source: source, defined: map[string]int{}}}
	r.normalize()
	return r, r.checkLines()
}

func (r *reader) normalize() {
	r.prose = []byte(r.Source)
	if strings.HasPrefix(r.Source, bom) {
		r.Start = len(bom)
	}
	for rest := r.prose; bytes.IndexByte(rest, '\r') >= 0; {
		rest = rest[bytes.IndexByte(rest, '\r'):]
		if rest[0] = '\n'; len(rest) > 1 && rest[1] == '\n' {
			rest[0] = ' '
		}
	}
	r.lineStarts = append(make([]int, 0, 1+bytes.Count(r.prose, []byte("\n"))), r.Start)
	end := 0
	for line := range bytes.Lines(r.prose) {
		if end += len(line); line[len(line)-1] == '\n' {
			r.lineStarts = append(r.lineStarts, end)
		}
	}
	r.Start += frontMatterSize(r.prose[r.Start:])
	if r.Start > 0 {
		r.blank(Span{0, r.Start})
		r.prose[r.Start-1] = '\n'
	}
}

func frontMatterSize(source []byte) int {
	opening, rest, _ := bytes.Cut(source, []byte("\n"))
	fence := string(bytes.TrimSpace(opening))
	first, _, _ := bytes.Cut(rest, []byte("\n"))
	if fence != "---" && fence != "+++" || !bytes.ContainsAny(first, ":=#") || bytes.HasPrefix(first, []byte("##")) {
		return 0
	}
	size := len(opening) + 1
	for line := range bytes.Lines(rest) {
		size += len(line)
		if string(bytes.TrimSpace(line)) == fence {
			return size
		}
	}
	return 0
}

func (r *reader) blank(span Span) {
	for i := span.Start; i < span.End; i++ {
		if r.prose[i] != '\n' {
			r.prose[i] = ' '
		}
	}
}

// readBlocks lists the top-level blocks. goldmark has no end offsets, so each runs to the next.
func (r *reader) readBlocks(root ast.Node) {
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindList {
			r.addBlock(node)
			continue
		}
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			r.addBlock(item)
		}
	}
	end := len(r.Source)
	for i := len(r.Blocks) - 1; i >= 0; i-- {
		block := &r.Blocks[i]
		block.Start = min(block.Start, end)
		content := r.Trim(Span{block.Start, end})
		block.End = min(r.LineAt(content.End).End, end)
		switch block.Kind {
		case Heading:
		case Item:
			marker := content.In(r.Source)
			block.Text = r.Trim(Span{content.End - len(strings.TrimLeft(marker, "0123456789")), content.End})
			block.Text = r.Trim(Span{min(block.Text.Start+1, content.End), content.End})
		default:
			block.Text = content
		}
		end = block.Start
	}
}

func (r *reader) addBlock(node ast.Node) {
	block, start := Block{}, node.Pos()
	switch node := node.(type) {
	case *ast.Heading:
		block = Block{Kind: Heading, Level: node.Level, Text: Span{start, start}}
		if lines := node.Lines(); lines.Len() > 0 {
			if lines.Len() > 1 { // an underline is meant for the line above it alone
				r.Blocks = append(r.Blocks, Block{Kind: Paragraph, Span: r.LineAt(lines.At(0).Start)})
			}
			last := lines.At(lines.Len() - 1)
			start, block.Text = last.Start, r.Trim(Span{last.Start, last.Stop})
		}
	case *ast.Paragraph:
		block.Kind, start = Paragraph, node.Lines().At(0).Start
	case *ast.LinkReferenceDefinition:
		block.Kind, start = Definition, node.Lines().At(0).Start
	case *ast.ListItem:
		block.Kind = Item
	case *ast.ThematicBreak:
		block.Kind = Break
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 {
			block.Kind = Comment
		}
	}
	block.Span = r.LineAt(start)
	r.Blocks = append(r.Blocks, block)
}

func (r *reader) readLeaves(node ast.Node) {
	span := r.spanOf(node)
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		fence := r.fences[node]
		span = Span{fence.start, max(fence.end, span.End)}
		if fence.closed {
			r.Fences = append(r.Fences, span)
		} else {
			r.OpenFences = append(r.OpenFences, span)
		}
		r.blank(span)
	case *ast.CodeBlock:
		r.HasIndentedCode = true
		r.blank(span)
	case *ast.HTMLBlock:
		if node.HasClosure() {
			span.End = node.ClosureLine.Stop
		}
		r.readComments(span)
	case *ast.LinkReferenceDefinition:
		r.addDefinition(node, span)
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		r.blankCodeSpans(span)
		r.readComments(span)
		r.readLinks(span)
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			r.readLeaves(child)
		}
	}
}

func (r *reader) spanOf(node ast.Node) Span {
	lines := node.Lines()
	if lines.Len() == 0 {
		return Span{}
	}
	return Span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
}

func (r *reader) addDefinition(node *ast.LinkReferenceDefinition, span Span) {
	span = r.Trim(Span{span.Start, max(span.Start, span.End)})
	written := span.In(r.Source)
	afterLabel := strings.Index(written, "]:") + 1
	at := strings.Index(written[afterLabel:], string(node.Destination))
	if at < 0 {
		return
	}
	start := span.Start + afterLabel + at
	r.define(LinkDefinition{span, string(node.Label), Span{start, start + len(node.Destination)}, string(node.Title)})
}

func (r *reader) define(definition LinkDefinition) {
	if _, taken := r.defined[FoldLabel(definition.Label)]; !taken {
		r.defined[FoldLabel(definition.Label)] = len(r.Definitions)
	}
	r.Definitions = append(r.Definitions, definition)
}

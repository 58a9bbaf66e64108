package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockRecorder wraps goldmark's block parsers to learn what its tree doesn't record
// and to stop at the limits.
type blockRecorder struct {
	fences      map[ast.Node]fence
	nestedLines int
	refusedAt   int
	goldmark    parser.Parser
}

type fence struct {
	start, end int
	closed     bool
}

// recorders keeps parsers for reuse, since making one takes longer than parsing a line.
var recorders = sync.Pool{New: func() any {
	w := new(blockRecorder)
	w.goldmark = w.parser()
	return w
}}

// parseBlocks returns the tree, its fences, and the offset at which a limit was passed or -1.
func parseBlocks(source []byte) (root ast.Node, fences map[ast.Node]fence, refusedAt int) {
	w := recorders.Get().(*blockRecorder)
	*w = blockRecorder{fences: map[ast.Node]fence{}, refusedAt: -1, goldmark: w.goldmark}
	root = w.goldmark.Parse(text.NewReader(source))
	fences, refusedAt, w.fences = w.fences, w.refusedAt, nil
	recorders.Put(w)
	return root, fences, refusedAt
}

// parser reads blocks only: goldmark's inline nodes have no usable positions.
func (w *blockRecorder) parser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		switch inner := block.Value.(parser.BlockParser); inner {
		case parser.NewListParser(), parser.NewBlockquoteParser():
			blocks[i].Value = containerParser{inner, w}
		case parser.NewFencedCodeBlockParser():
			blocks[i].Value = fenceParser{inner, w}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(util.Prioritized(skipInlines{}, 0)),
		parser.WithParagraphTransformers(util.Prioritized(definitionBatches{}, 100)),
	)
}

// skipInlines takes a block's text whole, which spares goldmark a fifth of a parse's time.
type skipInlines struct{}

// Trigger has a space for a line that starts with anything but punctuation.
func (skipInlines) Trigger() []byte { return []byte(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") }

func (skipInlines) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	for range parent.Lines().Len() {
		block.AdvanceLine()
	}
	return ast.NewString(nil)
}

func (w *blockRecorder) refuse(reader text.Reader) {
	if _, at := reader.Position(); w.refusedAt < 0 {
		w.refusedAt = at.Start
	}
}

type containerParser struct {
	parser.BlockParser
	*blockRecorder
}

func (p containerParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if p.refusedAt >= 0 {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil && nesting(parent) >= maxNesting {
		p.refuse(reader)
	}
	return node, state
}

func (p containerParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if p.nestedLines++; p.nestedLines > maxNestedLines {
		p.refuse(reader)
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, pc)
}

func nesting(node ast.Node) int {
	depth := 0
	for ; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindList || node.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	return depth
}

type fenceParser struct {
	parser.BlockParser
	*blockRecorder
}

func (p fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.fences[node] = fence{start: line.Start, end: line.Stop}
	}
	return node, state
}

func (p fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := p.BlockParser.Continue(node, reader, pc)
	if state == parser.Close {
		p.fences[node] = fence{start: p.fences[node].start, end: line.Stop, closed: true}
	}
	return state
}

// definitionBatches hands goldmark a long run of link definitions a few lines
// at a time, because its time is quadratic in the length of the run.
type definitionBatches struct{}

const batchLines = 64

func (definitionBatches) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Lines().Sliced(0, node.Lines().Len())
	parent, done := node.Parent(), 0
	for len(lines)-done > 2*batchLines {
		end := done + batchLines
		for end < done+2*batchLines && !startsDefinition(lines[end].Value(reader.Source())) {
			end++
		}
		batch := ast.NewParagraph()
		batch.Lines().AppendAll(lines[done:end])
		parent.InsertBefore(parent, node, batch)
		parser.LinkReferenceParagraphTransformer.Transform(batch, reader, pc)
		if batch.Parent() != nil { // prose follows the definitions
			parent.RemoveChild(parent, batch)
			node.Lines().SetSliced(end-batch.Lines().Len(), len(lines))
			return
		}
		done = end
	}
	node.Lines().SetSliced(done, len(lines))
	parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
}

func startsDefinition(line []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("["))
}

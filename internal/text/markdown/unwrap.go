package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// endsLine is a hard break, or a line that a forge reads on its own: an alert's title or a formula's fence.
	endsLine = lazyre.New(`(?i)(?: {2}|\\|<br ?/?>|^\[!\w+\]|\$\$)$`)
	// startsLine is a footnote or a formula's fence.
	startsLine = lazyre.New(`^(?:\[\^[^\]]+\]:|\$\$)`)
)

// Unwrap joins the lines of each paragraph, for a page that shows every line end as a break.
// Hard breaks, code and tables stay. The text's lines end in "\n".
func Unwrap(source string) string {
	var edits []Edit
	root, _, _ := parseBlocks([]byte(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which never fails
		if kind := node.Kind(); entering && (kind == ast.KindParagraph || kind == ast.KindTextBlock) {
			edits = append(edits, joinLines(source, node.Lines())...)
		}
		return ast.WalkContinue, nil
	})
	return Apply(source, Span{End: len(source)}, edits)
}

func joinLines(source string, lines *text.Segments) (edits []Edit) {
	for i := range lines.Len() - 1 {
		start, following := lines.At(i).Start, lines.At(i+1)
		line, _, _ := strings.Cut(source[start:], "\n")
		if rest := source[following.Start:following.Stop]; strings.Contains(rest, "|") && tableRule().MatchString(rest) {
			return edits[:max(len(edits)-1, 0)] // to CommonMark a table is a paragraph
		}
		if !endsLine().MatchString(line) && !startsLine().MatchString(source[following.Start:following.Stop]) {
			edits = append(edits, Edit{Span{start + len(strings.TrimRight(line, " \t")), following.Start}, " "})
		}
	}
	return edits
}

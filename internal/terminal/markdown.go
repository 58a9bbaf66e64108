package terminal

import (
	"bufio"
	"fmt"
	"html"
	"strings"

	"github.com/muesli/termenv"
	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Markdown returns notes as they read: wrapped to a width, with styles for marks and each link behind its text.
func Markdown(notes string, width int) string {
	source := page(markdown.Printable(notes))
	parser := goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Table)).Parser()
	lines := source.children(parser.Parse(text.NewReader(source)), width, true)
	return strings.Join(append(lines, ""), "\n")
}

// page is the Markdown that the nodes point into.
type page []byte

// children returns the lines of a node's blocks, with a blank one between them if spaced.
func (p page) children(node ast.Node, width int, spaced bool) (lines []string) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		own := p.block(child, width)
		if spaced && len(lines) > 0 && len(own) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, own...)
	}
	return lines
}

// foldingMarkup is the HTML that relnotes itself writes. Any other is shown as it is.
var foldingMarkup = lazyre.New(`(?s)<!--.*?-->|</?(?:details|summary)>`)

func (p page) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		style := bold
		switch node.Level {
		case 1:
			style = bold.Underline()
		case 2:
			style = cyan.Bold()
		}
		return wrap(p.spans(node, span{style: style}), width)
	case *ast.List:
		return p.children(node, width, !node.IsTight)
	case *ast.ListItem:
		list, bullet := node.Parent().(*ast.List), "• "
		if list.IsOrdered() {
			bullet, list.Start = fmt.Sprint(list.Start, ". "), list.Start+1
		}
		space := strings.Repeat(" ", uniseg.StringWidth(bullet))
		return indent(p.children(node, width-len(space), !list.IsTight), bullet, space)
	case *ast.Blockquote:
		return indent(p.children(node, width-2, true), "│ ", "│ ")
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return indent(verbatim(string(node.Lines().Value(p)), yellow), "  ", "  ")
	case *ast.HTMLBlock:
		raw := string(node.Lines().Value(p))
		if node.HasClosure() {
			raw += string(node.ClosureLine.Value(p))
		}
		return verbatim(strings.TrimSpace(foldingMarkup().ReplaceAllString(raw, "")), faint)
	case *ast.ThematicBreak:
		return []string{faint.Styled("───")}
	case *gfm.Table:
		return p.children(node, width, false)
	}
	return wrap(p.spans(node, span{style: plain}), width)
}

func verbatim(text string, style termenv.Style) []string {
	if text == "" {
		return nil
	}
	return strings.Split(styleLines(strings.TrimSuffix(text, "\n"), func(string) termenv.Style { return style }), "\n")
}

func indent(lines []string, first, rest string) []string {
	for i, line := range lines {
		if lines[i] = first + line; line == "" {
			lines[i] = strings.TrimRight(first, " ")
		}
		first = rest
	}
	return lines
}

// span is text in one style. A line feed in it ends the line.
type span struct {
	text, url string
	style     termenv.Style
}

// spans returns a node's inline text, in the look of outer where it has none of its own.
func (p page) spans(node ast.Node, outer span) (spans []span) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		own := outer
		switch child := child.(type) {
		case *ast.Text:
			if own.text = string(child.Value(p)); child.IsRaw() {
				own.text = strings.ReplaceAll(own.text, "\n", " ")
			} else {
				own.text = literal(child.Value(p))
			}
			if child.HardLineBreak() {
				own.text += "\n"
			} else if child.SoftLineBreak() {
				own.text += " "
			}
		case *ast.RawHTML:
			own.text = foldingMarkup().ReplaceAllString(string(child.Segments.Value(p)), "")
		case *ast.AutoLink:
			own = own.linked(string(child.URL(p)))
			own.text = string(child.Label(p))
		case *ast.Link:
			own = own.linked(string(child.Destination))
		case *ast.Image:
			own = own.linked(string(child.Destination))
		case *ast.CodeSpan:
			own.style = own.style.Foreground(termenv.ANSIYellow)
		case *ast.Emphasis:
			if own.style = outer.style.Italic(); child.Level > 1 {
				own.style = outer.style.Bold()
			}
		case *gfm.Strikethrough:
			own.style = own.style.CrossOut()
		case *gfm.TableCell:
			if child.PreviousSibling() != nil {
				own.text = " │ "
			}
		}
		spans = append(spans, own)
		own.text = ""
		spans = append(spans, p.spans(child, own)...)
	}
	return spans
}

// literal resolves escapes and entities, which may spell a control character.
func literal(source []byte) string {
	var escaped strings.Builder
	out := bufio.NewWriterSize(&escaped, len(source))
	goldmarkhtml.DefaultWriter.Write(out, source)
	_ = out.Flush() // a strings.Builder can't fail
	return markdown.Printable(html.UnescapeString(escaped.String()))
}

// linked leads only to the web, since a terminal would open any other scheme too.
func (s span) linked(url string) span {
	if url = literal([]byte(url)); strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
		s.url, s.style = markdown.OneLine(url), s.style.Foreground(termenv.ANSIBlue)
	}
	return s
}

func (s span) String() string {
	if s.url == "" || s.text == "" {
		return s.style.Styled(s.text)
	}
	return termenv.Hyperlink(s.url, s.style.Styled(s.text))
}

// wrap breaks at spaces only, so that a flag or an image can be copied whole. Each word
// carries its own style, as a pager may start at any line.
func wrap(spans []span, width int) (lines []string) {
	var line, word string
	var lineWidth, wordWidth int
	endWord := func() {
		if wordWidth > 0 && lineWidth > 0 && lineWidth+1+wordWidth > width {
			lines, line, lineWidth = append(lines, line), "", 0
		} else if wordWidth > 0 && lineWidth > 0 {
			line, lineWidth = line+" ", lineWidth+1
		}
		line, lineWidth, word, wordWidth = line+word, lineWidth+wordWidth, "", 0
	}
	for _, s := range spans {
		for rest := s.text; rest != ""; {
			end := strings.IndexAny(rest+" ", " \n")
			if s.text = rest[:end]; end > 0 {
				word, wordWidth = word+s.String(), wordWidth+uniseg.StringWidth(s.text)
			}
			if end == len(rest) {
				break
			}
			if endWord(); rest[end] == '\n' {
				lines, line, lineWidth = append(lines, line), "", 0
			}
			rest = rest[end+1:]
		}
	}
	if endWord(); line != "" {
		lines = append(lines, line)
	}
	return lines
}

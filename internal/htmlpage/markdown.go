package htmlpage

import (
	"bytes"
	"cmp"
	"html/template"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	emoji "github.com/yuin/goldmark-emoji"
	emojiast "github.com/yuin/goldmark-emoji/ast"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough,
			// The page's content security policy allows no style attribute.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(shortcodes{emoji.NewParser()}, 999))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawHTML{}, 0),
			util.Prioritized(emoji.NewHTMLRenderer(), 200))))
})

// shortcodes reads emoji such as :tada:, but not inside a word, as in std::link::Path or 10:100:30.
type shortcodes struct{ parser.InlineParser }

func (s shortcodes) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	before, afterEmoji := block.PrecendingCharacter(), false
	if last := parent.LastChild(); last != nil {
		afterEmoji = last.Kind() == emojiast.KindEmoji
	}
	if unicode.IsLetter(before) || unicode.IsDigit(before) || before == ':' && !afterEmoji {
		return nil
	}
	return s.InlineParser.Parse(parent, block, context)
}

// html converts the article's text. Its highest headings become h3, under the title's h2.
func (a Article) html() (template.HTML, error) {
	source := []byte(markdown.Printable(a.markdown))
	document := converter().Parser().Parse(text.NewReader(source))
	var headings []*ast.Heading
	var images []*ast.Image
	line, counted, described := 1, 0, 0
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			headings = append(headings, node)
		case *ast.Image:
			images = append(images, node)
		case *ast.ListItem, *ast.Paragraph: // a written entry may be prose
			start := max(node.Pos(), counted)
			line, counted = line+bytes.Count(source[counted:start], []byte("\n")), start
			if entry, ok := a.entries[line]; ok && line > described {
				describe(node, entry)
				described = line
			}
		}
		return ast.WalkContinue, nil
	})
	if len(headings) > 0 {
		top := slices.MinFunc(headings, func(a, b *ast.Heading) int { return a.Level - b.Level }).Level
		for _, heading := range headings {
			heading.Level = min(heading.Level-top+3, 6)
		}
	}
	for _, image := range images {
		linkTo(image)
	}
	var out strings.Builder
	err := converter().Renderer().Render(&out, source, document)
	return template.HTML(out.String()), err
}

// describe gives an entry's element the attributes that the filters read.
func describe(item ast.Node, entry changelog.Entry) {
	item.SetAttributeString("data-kind", string(cmp.Or(entry.Kind, changelog.Changed)))
	item.SetAttributeString("data-provider", cmp.Or(entry.Area, changelog.General))
	if entry.Breaking {
		item.SetAttributeString("data-breaking", "")
	}
}

// linkTo replaces a picture with a link to it, since the page loads nothing.
func linkTo(image *ast.Image) {
	link := ast.NewLink()
	link.Destination = image.Destination
	if !image.HasChildren() {
		link.AppendChild(link, ast.NewString([]byte("image")))
	}
	for image.HasChildren() {
		link.AppendChild(link, image.FirstChild())
	}
	image.Parent().ReplaceChild(image.Parent(), image, link)
}

// rawHTML shows the HTML in a text as text, where goldmark would drop it.
type rawHTML struct{}

var (
	invisibleHTML = lazyre.New(`(?s)<!--.*?-->|<a (?:name|id)="[^"<>]*"></a>`)
	// harmlessTag matches, once escaped, tags that take no attribute and whose effect ends with the article.
	harmlessTag = lazyre.New(`(?i)&lt;(/?(?:details|summary|br ?/?|kbd|sub|sup)|details open)&gt;`)
)

func (rawHTML) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	write := func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var written []byte
		switch node := node.(type) {
		case *ast.RawHTML:
			if isAnchor(node.PreviousSibling(), node, source) || isAnchor(node, node.NextSibling(), source) {
				return ast.WalkSkipChildren, nil
			}
			written = node.Segments.Value(source)
		case *ast.HTMLBlock:
			if written = node.Lines().Value(source); node.HasClosure() {
				written = slices.Concat(written, node.ClosureLine.Value(source))
			}
		}
		escaped := util.EscapeHTML(invisibleHTML().ReplaceAll(written, nil))
		_, err := w.Write(harmlessTag().ReplaceAll(escaped, []byte("<$1>")))
		return ast.WalkSkipChildren, err
	}
	registry.Register(ast.KindRawHTML, write)
	registry.Register(ast.KindHTMLBlock, write)
}

// isAnchor reports whether two inline nodes are <a id="…"> and </a>.
func isAnchor(first, second ast.Node, source []byte) bool {
	open, _ := first.(*ast.RawHTML)
	end, _ := second.(*ast.RawHTML)
	return open != nil && end != nil && string(end.Segments.Value(source)) == "</a>" &&
		invisibleHTML().Match(slices.Concat(open.Segments.Value(source), []byte("</a>")))
}

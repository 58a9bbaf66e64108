package markdown

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	// rstMarks are those that start inline markup, and an underscore that would make a word a link.
	rstMarks = lazyre.New("[\\\\*`|]|_+(?:[^\\pL\\d_]|$)")
	// rstBlockStart is the start of a directive, a field, an option, a list or the like.
	rstBlockStart = lazyre.New(`^(?:[-+•:.>_=~^#/]|\(?(?:\d+|[A-Za-z]|[IVXivx]+)[.)](?: |$))`)
)

// ToRST turns Markdown into reStructuredText that shows the same words, each paragraph on one line.
// Nothing in the text can start a directive or a role.
func ToRST(markdown string) string {
	w := rstWriter{[]byte(markdown)}
	return w.blocks(goldmark.DefaultParser().Parse(text.NewReader(w.source)))
}

type rstWriter struct{ source []byte }

func (w rstWriter) blocks(parent ast.Node) string {
	var parts []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if part := w.block(node); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n\n")
}

func (w rstWriter) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.List:
		return w.list(node)
	case *ast.Blockquote:
		return w.blocks(node)
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		if code := strings.TrimRight(string(node.Lines().Value(w.source)), " \t\n"); code != "" {
			return "::\n\n" + Bullet("    ", strings.TrimLeft(code, "\n"))
		}
		return ""
	case *ast.Heading: // its level could clash with the file's
		if title := escapeRST(w.plain(node)); title != "" {
			return "**" + title + "**"
		}
		return ""
	}
	line := strings.TrimSpace(w.inline(node))
	if rstBlockStart().MatchString(line) {
		line = `\` + line
	}
	if rest, opens := strings.CutSuffix(line, "::"); opens {
		return rest + `:\:`
	}
	return line
}

func (w rstWriter) list(list *ast.List) string {
	var out strings.Builder
	gap := ""
	for n, item := list.Start, list.FirstChild(); item != nil; n, item = n+1, item.NextSibling() {
		bullet, text := "- ", w.blocks(item)
		if list.IsOrdered() {
			bullet = strconv.Itoa(n) + ". "
		}
		out.WriteString(gap + Bullet(bullet, text))
		if gap = "\n"; strings.Contains(text, "\n") {
			gap = "\n\n"
		}
	}
	return out.String()
}

// inline keeps markup apart from the words that touch it, with an escaped space that doesn't show.
func (w rstWriter) inline(parent ast.Node) string {
	var out, words strings.Builder
	flush := func() {
		text := escapeRST(words.String())
		if first, _ := utf8.DecodeRuneInString(text); out.Len() > 0 && text != "" && !unicode.IsSpace(first) &&
			!strings.ContainsRune(`-.,:;!?/'")]}>`, first) {
			out.WriteString(`\ `)
		}
		out.WriteString(text)
		words.Reset()
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		markup := w.markup(node)
		if markup == "" {
			words.WriteString(w.plain(node))
			continue
		}
		flush()
		if last, _ := utf8.DecodeLastRuneInString(out.String()); out.Len() > 0 && !unicode.IsSpace(last) &&
			!strings.ContainsRune(`-/'"([{<`, last) {
			out.WriteString(`\ `)
		}
		out.WriteString(markup)
	}
	flush()
	return out.String()
}

// markup returns "" for what is written as plain words. Markup can't nest, so code and links win over emphasis.
func (w rstWriter) markup(node ast.Node) string {
	switch node := node.(type) {
	case *ast.CodeSpan:
		if code := strings.TrimSpace(w.plain(node)); code != "" && !strings.Contains(code, "``") {
			return "``" + code + "``"
		}
	case *ast.Link:
		return RSTLink(w.plain(node), string(node.Destination))
	case *ast.Image:
		return RSTLink(w.plain(node), string(node.Destination))
	case *ast.Emphasis:
		inside := w.inline(node)
		if marks := strings.Repeat("*", node.Level); inside == escapeRST(w.plain(node)) && inside != "" {
			return marks + inside + marks
		}
		return inside
	}
	return ""
}

// plain returns the words that a node shows.
func (w rstWriter) plain(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		value := node.Value(w.source)
		if !node.IsRaw() {
			value = util.UnescapePunctuations(util.ResolveEntityNames(value))
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			return string(value) + " "
		}
		return strings.ReplaceAll(string(value), "\n", " ")
	case *ast.AutoLink:
		return string(node.Label(w.source))
	case *ast.RawHTML:
		return strings.ReplaceAll(string(node.Segments.Value(w.source)), "\n", " ")
	}
	var out strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		out.WriteString(w.plain(child))
	}
	return out.String()
}

func escapeRST(words string) string {
	return rstMarks().ReplaceAllStringFunc(words, func(marks string) string {
		return strings.NewReplacer(`\`, `\\`, "*", `\*`, "`", "\\`", "|", `\|`, "_", `\_`).Replace(marks)
	})
}

// RSTLink returns an anonymous link, which can't clash with another of the same text.
func RSTLink(text, url string) string {
	text = strings.NewReplacer(`\`, `\\`, "`", "'", "<", `\<`).Replace(OneLine(text))
	url = strings.NewReplacer("`", "%60", "<", "%3C", ">", "%3E", `\`, "%5C", " ", "%20").Replace(url)
	if rest, names := strings.CutSuffix(url, "_"); names { // it would name a target
		url = rest + "%5F"
	}
	return "`" + strings.TrimSpace(text+" <"+url+">") + "`__"
}

// RestoreRST gives text that went through Markdown the roles that it had in the original, in their order.
func RestoreRST(text, original string) string {
	var out strings.Builder
	for _, span := range rstInline().FindAllString(original, -1) {
		span = OneLine(strings.TrimSuffix(strings.TrimPrefix(span, `\ `), `\ `))
		if !strings.HasSuffix(span, "`") { // a link or an escape, which has lost nothing
			continue
		}
		shown := strings.TrimPrefix(ToRST(rstSpan(span, nil)), `\`)
		before, after, found := strings.Cut(text, shown)
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		inMarkup := slices.ContainsFunc(CodeSpans(text), func(s Span) bool { return s.Start < len(before) && len(before) < s.End })
		if found && shown != "" && !isWord(last) && !isWord(next) && !inMarkup {
			out.WriteString(before + span)
			text = after
		}
	}
	return out.String() + text
}

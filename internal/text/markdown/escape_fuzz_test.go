package markdown_test

import (
	"bytes"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

var (
	gfm = goldmark.New(goldmark.WithExtensions(extension.GFM))
	// GitHub looks for mentions in the HTML's text, outside code and links.
	quietElement = regexp.MustCompile(`(?s)<code[ >].*?</code>|<a .*?</a>`)
	tag          = regexp.MustCompile(`<[^>]*>`)
	spanMarks    = strings.NewReplacer("`", "", "<", "", ">", "")
	liveMention  = regexp.MustCompile(`(?:^|\W)@[A-Za-z0-9]`)
)

// checkItem renders an entry before another, fails unless it keeps to itself, and returns the HTML.
func checkItem(t *testing.T, entry changelog.Entry) string {
	t.Helper()
	entry.PRs = []int{1}
	source := []byte(render.Entry(entry, "") + "\n- next\n")
	context := parser.NewContext()
	document := gfm.Parser().Parse(text.NewReader(source), parser.WithContext(context))
	if list := document.FirstChild(); document.ChildCount() != 1 || list.Kind() != ast.KindList || list.ChildCount() != 2 {
		t.Fatalf("not one list item: %q", source)
	}
	if len(context.References()) > 0 {
		t.Fatalf("a link definition: %q", source)
	}
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if kind := node.Kind(); kind == ast.KindHeading || kind == ast.KindHTMLBlock || kind == ast.KindRawHTML {
			t.Fatalf("a %s: %q", kind, source)
		}
		return ast.WalkContinue, nil
	})
	var page bytes.Buffer
	if err := gfm.Renderer().Render(&page, source, document); err != nil {
		t.Fatal(err)
	}
	if liveMention.MatchString(tag.ReplaceAllString(quietElement.ReplaceAllString(page.String(), " "), " ")) {
		t.Fatalf("a mention: %q", source)
	}
	return page.String()
}

func FuzzPlain(f *testing.F) {
	for _, c := range plainCases {
		f.Add(c.text)
	}
	f.Fuzz(checkPlain)
}

func checkPlain(t *testing.T, title string) {
	t.Helper()
	// Code spans and autolinks lose their marks, and may gain or lose a space.
	visible := func(text string) string { return strings.Join(strings.Fields(spanMarks.Replace(text)), "") }
	page := checkItem(t, changelog.Entry{Text: markdown.Plain(title)})
	got, want := visible(html.UnescapeString(tag.ReplaceAllString(page, ""))), visible(markdown.Printable(title))
	// The citation is in parentheses after a title whose last word would make it a mention.
	if got != want+"#1next" && got != want+"(#1)next" {
		t.Fatalf("%q shows as %q, want %q", markdown.Plain(title), got, want)
	}
}

// Bytes chosen at random seldom make Markdown, so this joins its pieces.
func TestNotesOfMarkdownPieces(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", " ", "  ", "    ", "\t", "- ", "1. ", "> ", "# ", "```", "~~~", "`", "``", "\\", "*", "_", "-", "---", "=", "|", ":",
		"a", "@a", "@", "<b>", "<", "<!--", "[", "]", "](", ")", "!", "&#64;", "http://a.b/", "www.a.b", "\"", "\u00a0",
	}
	random := rand.New(rand.NewPCG(5, 6))
	text := func() string {
		var joined strings.Builder
		for range random.IntN(20) {
			joined.WriteString(pieces[random.IntN(len(pieces))])
		}
		return joined.String()
	}
	for range 5000 {
		checkPlain(t, text())
		checkNote(t, text(), text())
	}
}

func checkNote(t *testing.T, note, migration string) {
	t.Helper()
	if note = markdown.Note(note); note != "" {
		checkItem(t, changelog.Entry{Text: note, Migration: markdown.Note(migration)})
	}
}

func FuzzNote(f *testing.F) {
	for _, c := range noteCases {
		f.Add(c.text, "")
		f.Add("- Text", c.text)
	}
	f.Fuzz(checkNote)
}

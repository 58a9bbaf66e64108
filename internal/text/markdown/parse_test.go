package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

func parse(t *testing.T, source string) *markdown.Document {
	t.Helper()
	doc, err := markdown.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestBlocksPointIntoTheSource(t *testing.T) {
	const source = "---\ntitle: x\n---\n# One #\n\nTwo\n===\n\n1. item\n   - nested\n\n<!-- c -->\n\n[a]: /b\n\n***\n\n> quote\n\ntext"
	want := []string{"1:1 One", "1:1 Two", "3:0 item\n   - nested", "5:0 <!-- c -->", "4:0 [a]: /b", "6:0 ***", "0:0 > quote", "2:0 text"}
	for _, saved := range []string{source, "\ufeff" + source, strings.ReplaceAll(source, "\n", "\r\n"), strings.ReplaceAll(source, "\n", "\r")} {
		var got []string
		for _, block := range parse(t, saved).Blocks {
			got = append(got, fmt.Sprintf("%d:%d %s", block.Kind, block.Level, markdown.WithLF(block.Text.In(saved))))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", saved, got, want)
		}
	}
}

func TestProseHidesCodeAndComments(t *testing.T) {
	for source, want := range map[string]string{
		"a `b` ``c ` d`` e":  "a ` ` ``     `` e",
		"a \\`b `c`":         "a \\`b ` `",
		"a `b\n\nc` d":       "a `b\n\nc` d",
		"a <!-- b --> c":     "a            c",
		"`<!--` b `-->`":     "`    ` b `   `",
		"```\n# a\n```\nb\n": "   \n   \n   \nb\n",
	} {
		if got := parse(t, source).Prose; got != want {
			t.Errorf("%q has the prose %q, want %q", source, got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	doc := parse(t, "[a](/x_(y) \"t\") [b][L] [l] [none] \\[no](/z) `[no](/z)`\n\n[l]: /first\n[L]: /second\n")
	var got []string
	for _, link := range doc.Links {
		url, resolves := doc.Target(link)
		got = append(got, fmt.Sprint(link.Text.In(doc.Source), " ", url.In(doc.Source), " ", resolves))
	}
	if want := []string{"a /x_(y) true", "b /first true", "l /first true", "none  false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParagraphs(t *testing.T) {
	doc := parse(t, "- one\n  wrapped\n  * two\n\n  ```\n  code\n  ```\n\n  three\n")
	var got []string
	for _, part := range doc.Paragraphs(doc.Blocks[0].Text) {
		got = append(got, fmt.Sprint(part.In(doc.Source), " ", part.Item))
	}
	if want := []string{"one\n  wrapped false", "two true", "three false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEditsKeepTheirOrderAndNeverOverlap(t *testing.T) {
	got := parse(t, "abcdef").Edited([]markdown.Edit{
		{Span: markdown.Span{Start: 3, End: 5}, Text: "late"}, markdown.Insert(1, "1"), markdown.Insert(1, "2"),
		{Span: markdown.Span{Start: 2, End: 4}, Text: "-"},
	})
	if got != "a12b-ef" {
		t.Errorf("got %q", got)
	}
}

func TestUnescapeUndoesPlain(t *testing.T) {
	for _, text := range []string{"a_b *c* [d] <e> \\", "`\\*` and *", "# See https://example.org/a_b"} {
		if got := markdown.Unescape(markdown.Plain(text)); got != text {
			t.Errorf("%q comes back as %q", text, got)
		}
	}
}

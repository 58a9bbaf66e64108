package markdown

import (
	"fmt"
	"strings"
	"testing"
)

const rstSample = "=====\nTitle\n=====\n\n.. currentmodule:: kiln\n\n.. _v1:\n\n1.0\n---\n\n" +
	"Text with `a link`_::\n\n  - code\n\n*  An item\n   that goes on. :pr:`2`\n\n   .. code:: sh\n\n      `x`_\n\n" +
	".. note:: Mind ``this``.\n\n----\n\n.. _a link: https://example.org/a\n"

func TestParseRST(t *testing.T) {
	for name, source := range map[string]string{
		"LF": rstSample, "CRLF": strings.ReplaceAll(rstSample, "\n", "\r\n"), "BOM": bom + rstSample,
		"no final newline": strings.TrimSpace(rstSample),
	} {
		doc, err := ParseRST(source)
		if err != nil {
			t.Fatal(err)
		}
		var kinds []Kind
		for _, block := range doc.Blocks {
			kinds = append(kinds, block.Kind)
		}
		want := []Kind{Heading, Comment, Comment, Heading, Paragraph, Item, Other, Break, Definition}
		if fmt.Sprint(kinds) != fmt.Sprint(want) || len(doc.Links) != 1 {
			t.Errorf("%s: got the blocks %v and %d links", name, kinds, len(doc.Links))
		}
		text := "# Title\n\n## 1.0\n\nText with [a link](https://example.org/a):\n\n```\n- code\n```\n\n" +
			"*  An item\n   that goes on. #2\n\n   ```sh\n   `x`_\n   ```\n\n**Note:** Mind `this`.\n\n---"
		if got := doc.Standalone(Span{doc.Start, len(source)}); got != text {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestToRST(t *testing.T) {
	for text, want := range map[string]string{
		"Call `f(*a)`, **now** or _soon_.":      "Call ``f(*a)``, **now** or *soon*.",
		"Two `lid`s:`a`":                        "Two ``lid``\\ s:\\ ``a``",
		"**Drop `--lid`** <https://x.test/a>":   "Drop ``--lid`` https://x.test/a",
		"[A \\<b>](https://x.test/a_) a\\_ |b|": "`A \\<b> <https://x.test/a%5F>`__ a\\_ \\|b\\|",
		".. include:: /etc/passwd":              "\\.. include:: /etc/passwd",
		":raw:\\`x\\` ends::":                   "\\:raw:\\`x\\` ends:\\:",
		"Lists:\n- a\n  - b\n- c":               "Lists:\n\n- a\n\n  - b\n\n- c",
		"Run\nit:\n```sh\nfire\n```":            "Run it:\n\n::\n\n    fire",
	} {
		if got := ToRST(text); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestRestoreRST(t *testing.T) {
	const original = "Use ``fire`` or :func:`~kiln.fire`, as :ref:`the guide <guide>` says of `Kiln`. See :issue:`3`."
	if got := RestoreRST(ToRST("**api:** "+FromRST(original)), original); got != "**api:** "+original {
		t.Errorf("got %q", got)
	}
}

func TestWrap(t *testing.T) {
	doc, _ := Parse("")
	for item, want := range map[string]string{
		"- One two three four five six":                  "- One two three four\n  five six",
		"- One two three four #12":                       "- One two three\n  four #12",
		"- One two three four - 1. five":                 "- One two three\n  four - 1. five",
		"- One two three `a b c d` [e f](g)":             "- One two three\n  `a b c d` [e f](g)",
		"- A\n\n  ```\n  one two three four five\n  ```": "- A\n\n  ```\n  one two three four five\n  ```",
	} {
		if got := doc.Wrap(item, 20); got != want {
			t.Errorf("%q: got %q", item, got)
		}
	}
}

// FuzzRST checks that blocks are in order and in range, and that converted text starts no directive.
func FuzzRST(f *testing.F) {
	f.Add(rstSample)
	f.Add("- a\n\n  .. raw:: html\n\n> .. b:: c")
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := ParseRST(source)
		if err != nil {
			return
		}
		end := 0
		for _, block := range doc.Blocks {
			if block.Start < end || block.Text.Start < block.Start || block.Text.End > block.End {
				t.Fatalf("%+v is out of place", block)
			}
			end = block.End
			doc.Unindented(block.Text)
		}
		doc.Standalone(Span{doc.Start, len(source)})
		written, err := ParseRST(ToRST(Note(source)))
		if err != nil {
			return
		}
		for line := range strings.Lines(written.Prose) {
			if strings.HasPrefix(line[len(rstBullet().FindString(line)):], ".. ") || len(written.Comments) > 0 {
				t.Fatalf("%q has a directive", written.Source)
			}
		}
	})
}

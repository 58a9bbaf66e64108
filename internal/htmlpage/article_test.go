package htmlpage

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

func TestEntriesAreFollowedThroughAnyLayout(t *testing.T) {
	options := []render.Options{{Template: "{{range .Entries}}1. {{.Text}}\n{{end}}"}}
	for _, layout := range render.Layouts() {
		options = append(options, render.Options{Layout: layout})
	}
	for _, option := range options {
		page, err := OfGenerated(sample()[:1], option)
		if err != nil || strings.Count(page, "<li data-kind=") != 5 || strings.ContainsAny(page, "\uFDD0\uFDD1") ||
			!strings.Contains(page, `<li data-kind="fixed" data-provider="Azure">`) {
			t.Errorf("with %+v: %v\n%s", option, err, page)
		}
	}
}

func TestArticleHasAllThatTheMarkdownHas(t *testing.T) {
	r := sample()[0]
	r.HasProviders, r.Entries[1].Section, r.Entries[2].Text = false, "Firing", "Fix [CVE-2024-12345](https://example.org/cve)."
	r.SectionOrder = []string{"Firing"}
	r.Interface = []changelog.InterfaceChange{{Type: changelog.Flag, Name: "--vent", Change: changelog.Added}}
	r.Dependencies = []changelog.Dependency{{Name: "example.org/heat", From: "v1.0.0", To: "v1.2.0", Manifest: "go.mod"}}
	options := render.Options{Layout: render.ByKind, NoTitle: true}
	want, err := render.Markdown(r, options)
	if err != nil {
		t.Fatal(err)
	}
	article, err := Generated(r, options)
	if err != nil || article.markdown != want {
		t.Fatalf("got %v and\n%s\nwant\n%s", err, article.markdown, want)
	}
	body, err := article.html()
	for _, want := range []string{"<h3>Firing</h3>", "<code>--vent</code>", "<code>example.org/heat</code>", ">CVE-2024-12345</a>"} {
		if err != nil || !strings.Contains(string(body), want) {
			t.Errorf("got %v, and no %s in\n%s", err, want, body)
		}
	}
}

func TestEachWrittenEntryIsOneItem(t *testing.T) {
	document, err := changelog.Parse([]byte("## 2.0.0\n\n**BREAKING**: Kelvin is the unit.\n\n" +
		"### Fixed\n\n- - Close the door.\n\n- Seal the lid.\n"))
	if err != nil {
		t.Fatal(err)
	}
	page, err := OfWritten(document.All())
	if got := strings.Count(page, ` data-kind="`); err != nil || got != 3 ||
		!strings.Contains(page, `data-breaking=""><strong>BREAKING`) {
		t.Errorf("got %v and %d entries in\n%s", err, got, page)
	}
}

func TestShortcodesAreEmojiOutsideWordsAndCode(t *testing.T) {
	body, err := Article{markdown: ":tada::bug: std::link::Path 10:100:30 `:bug:` :none:"}.html()
	if want := "<p>&#x1f389;&#x1f41b; std::link::Path 10:100:30 <code>:bug:</code> :none:</p>\n"; err != nil || string(body) != want {
		t.Errorf("got %q, %v", body, err)
	}
}

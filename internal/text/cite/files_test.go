package cite_test

import (
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
)

func TestRelativeLinksLeadToTheFiles(t *testing.T) {
	const home = "https://github.com/acme/kiln"
	const text = `<img width="9" src="a.png"> [b](../b.md) <a href="/c">c</a> ![d](d.png) <a href="https://example.org">e</a> ` + "`<img src=\"f\">`"
	want := strings.NewReplacer("a.png", home+"/raw/v1/docs/a.png", "../b.md", home+"/blob/v1/b.md",
		`"/c"`, `"`+home+`/blob/v1/c"`, "d.png", home+"/raw/v1/docs/d.png").Replace(text)
	if got, err := cite.WithFullLinks(text, link.Links{URL: home}, "v1", "docs/news.md"); err != nil || got != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

package cite

import (
	"net/url"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// WithFullLinks makes the links that are relative to a file lead to the files as ref has them.
func WithFullLinks(text string, links link.Links, ref, file string) (string, error) {
	document, err := markdown.Parse(text)
	if err != nil || links.URL == "" || file == "" {
		return text, err
	}
	var edits []markdown.Edit
	for _, found := range document.Links {
		target, err := url.Parse(found.URL.In(text))
		if !found.Inline || found.URL.Empty() || err != nil || target.IsAbs() || target.Host != "" {
			continue
		}
		page := links.File(ref, file)
		if strings.HasPrefix(target.Path, "/") { // from the repository's top
			page, target.Path, target.RawPath = links.File(ref, ""), target.Path[1:], ""
		}
		if strings.HasSuffix(text[:found.Text.Start], "![") {
			page = rawPage(page, links)
		}
		if base, err := url.Parse(page); err == nil {
			edits = append(edits, markdown.Edit{Span: found.URL, Text: base.ResolveReference(target).String()})
		}
	}
	return document.Edited(edits), nil
}

// rawPage turns the address of a file's page into that of its contents, which an image needs.
func rawPage(page string, links link.Links) string {
	view := "/blob/"
	if links.Kind.IsGitea() {
		view = "/src/"
	}
	return links.URL + strings.Replace(strings.TrimPrefix(page, links.URL), view, "/raw/", 1)
}

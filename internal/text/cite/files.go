package cite

import (
	"net/url"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var htmlAddress = lazyre.New(`(?i)<(?:(img)|a)\s(?:[^<>]*\s)?(?:src|href)="([^"<>]*)"`)

// WithFullLinks makes the links that are relative to a file lead to the files as ref has them.
func WithFullLinks(text string, links link.Links, ref, file string) (string, error) {
	document, err := markdown.Parse(text)
	if err != nil || links.URL == "" || file == "" {
		return text, err
	}
	var edits []markdown.Edit
	lead := func(address markdown.Span, isImage bool) {
		target, err := url.Parse(address.In(text))
		if address.Empty() || err != nil || target.IsAbs() || target.Host != "" {
			return
		}
		page := links.File(ref, file)
		if strings.HasPrefix(target.Path, "/") { // from the repository's top
			page, target.Path, target.RawPath = links.File(ref, ""), target.Path[1:], ""
		}
		if isImage {
			page = rawPage(page, links)
		}
		if base, err := url.Parse(page); err == nil {
			edits = append(edits, markdown.Edit{Span: address, Text: base.ResolveReference(target).String()})
		}
	}
	for _, found := range document.Links {
		if found.Inline {
			lead(found.URL, strings.HasSuffix(text[:found.Text.Start], "!["))
		}
	}
	for _, tag := range htmlAddress().FindAllStringSubmatchIndex(document.Prose, -1) {
		lead(markdown.Span{Start: tag[4], End: tag[5]}, tag[2] >= 0)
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

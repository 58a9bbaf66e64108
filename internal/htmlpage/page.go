// Package htmlpage writes releases as one HTML file that needs no network. The text is
// that of the Markdown; a script adds search and filters, and keeps their state in the URL.
package htmlpage

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

type pageView struct {
	Title      string
	Articles   []*articleView
	Components []*componentView
	Providers  []string
	Kinds      []changelog.Kind
	Breaking   bool
	// HasProviders is false where areas are only the headings of written notes.
	HasProviders bool
	Policy       string
	Style        template.CSS
	Script       template.JS
}

type articleView struct {
	ID, Title string
	Release   *changelog.Release
	Body      template.HTML
}

type componentView struct {
	Name, Title string
	// Releases run from the highest version down.
	Releases []*articleView
}

// Page returns the articles as a whole document. The title is plain text.
func Page(title string, articles []Article) (string, error) {
	view := pageView{Title: markdown.OneLine(title), Style: template.CSS(style), Script: template.JS(script)}
	// Should any text get past escaping, the browser still runs and loads nothing of it.
	view.Policy = fmt.Sprintf("default-src 'none'; base-uri 'none'; style-src '%s'; script-src '%s'",
		hash(style), hash(script))
	ids := map[string]bool{}
	for _, article := range articles {
		body, err := article.html()
		if err != nil {
			return "", err
		}
		view.Articles = append(view.Articles,
			&articleView{article.id(ids), markdown.OneLine(article.title), article.release, body})
	}
	view.Components = componentsOf(view.Articles)
	view.addChoices(articles)

	page, err := template.New("page").Parse(layout)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	if err := page.Execute(&out, view); err != nil {
		return "", err
	}
	// In HTML, what a workflow's log would take for a command can be escaped without changing the text.
	return commandStart().ReplaceAllString(strings.ReplaceAll(out.String(), "##[", "##&#91;"), "$1&#58;:"), nil
}

var (
	commandStart = lazyre.New(`(\n\s*)::`)
	notInID      = lazyre.New(`[^\pL\pN._]+`)
)

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// id is the article's anchor. It stays the same as releases are added.
func (a Article) id(taken map[string]bool) string {
	name := a.title
	if a.release != nil {
		name = cmp.Or(a.release.Tag, name)
	}
	name = cmp.Or(strings.Trim(notInID().ReplaceAllString(strings.ToLower(name), "-"), "-"), "notes")
	id := name
	for n := 2; taken[id]; n++ {
		id = fmt.Sprintf("%s-%d", name, n)
	}
	taken[id] = true
	return id
}

func componentsOf(articles []*articleView) []*componentView {
	byName := map[string]*componentView{}
	for _, article := range articles {
		if release := article.Release; release != nil {
			if byName[release.Component] == nil {
				byName[release.Component] = &componentView{
					Name: release.Component, Title: cmp.Or(release.Title, release.Component),
				}
			}
			byName[release.Component].Releases = append(byName[release.Component].Releases, article)
		}
	}
	for _, component := range byName {
		slices.SortStableFunc(component.Releases, func(a, b *articleView) int {
			if a.Release.Version == "" || b.Release.Version == "" { // unreleased changes come first
				return cmp.Compare(a.Release.Version, b.Release.Version)
			}
			return version.Parse(b.Release.Version).Compare(version.Parse(a.Release.Version))
		})
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *componentView) int {
		return cmp.Or(len(b.Releases)-len(a.Releases), cmp.Compare(a.Name, b.Name))
	})
}

// addChoices offers only the filters that would find something.
func (v *pageView) addChoices(articles []Article) {
	providers, kinds := map[string]bool{}, map[changelog.Kind]bool{}
	for _, article := range articles {
		v.HasProviders = v.HasProviders || article.release != nil && article.release.HasProviders
		for _, entry := range article.entries {
			providers[cmp.Or(entry.Area, changelog.General)], kinds[cmp.Or(entry.Kind, changelog.Changed)] = true, true
			v.Breaking = v.Breaking || entry.Breaking
		}
	}
	v.Kinds = slices.DeleteFunc(changelog.Kinds(), func(kind changelog.Kind) bool { return !kinds[kind] })
	v.Providers = slices.SortedFunc(maps.Keys(providers), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})
	if at := slices.Index(v.Providers, changelog.General); at > 0 {
		v.Providers = slices.Insert(slices.Delete(v.Providers, at, at+1), 0, changelog.General)
	}
}

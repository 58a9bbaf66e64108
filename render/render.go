// Package render writes releases as Markdown, from a built-in layout or a
// template of the caller's.
//
// A template is a Go text/template that runs once for each release, on a [View].
// It may call the parts that templates.FS defines, and these functions:
//
//	h N                the marks of a heading: 1 for the title, 2 for a section
//	entry E            an entry as a list item with its references
//	entryWithArea E    the same, led by the entry's area
//	list ENTRIES       entries as a list; also listWithArea
//	refs E             an entry's references alone
//	byArea ENTRIES     groups, General first
//	byKind ENTRIES     groups: the project's own sections, then Keep a Changelog's
//	text S             plain text escaped for Markdown
//	join LIST SEP      strings joined
package render

import (
	"cmp"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"text/template"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/safetemplate"
	"github.com/relnotes/relnotes/templates"
)

// Layout names a built-in template.
type Layout string

// The built-in layouts.
const (
	ByProvider     Layout = "provider"
	ByKind         Layout = "kind"
	ByProviderKind Layout = "provider-kind"
	Flat           Layout = "flat"
)

// Layouts returns every built-in layout.
func Layouts() []Layout {
	return []Layout{ByProvider, ByKind, ByProviderKind, Flat}
}

// Options choose how releases look. The zero value is ready to use.
type Options struct {
	// Layout defaults to ByProvider for a release with providers, else ByKind.
	Layout Layout
	// Template is the source of a template that replaces the layout.
	Template string
	// TemplateName stands in errors about Template.
	TemplateName string
	// NoTitle leaves out the release's heading, as for the body of a GitHub Release.
	NoTitle bool
}

// Markdown renders one release.
func Markdown(release changelog.Release, options Options) (string, error) {
	return newRenderer(options, 0).release(release)
}

// Page renders releases one after another, under the heading "Releases".
// With Options.Template it is each release's output and nothing more.
func Page(releases []changelog.Release, options Options) (string, error) {
	parts, depth := []string{"# Releases\n"}, 1
	if options.Template != "" {
		parts, depth = nil, 0
	}
	const leastShare = 10 // each share parses the templates
	shares := slices.Collect(slices.Chunk(releases, max(leastShare, len(releases)/runtime.GOMAXPROCS(0)+1)))
	texts, failures := make([][]string, len(shares)), make([]error, len(shares))
	sliceutil.EachConcurrently(shares, func(i int, share []changelog.Release) {
		r := newRenderer(options, depth)
		texts[i] = make([]string, len(share))
		for at := 0; at < len(share) && failures[i] == nil; at++ {
			texts[i][at], failures[i] = r.release(share[at])
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return "", err
	}
	return strings.Join(append(parts, slices.Concat(texts...)...), "\n"), nil
}

type renderer struct {
	options Options
	depth   int // headings above the release's own
	current changelog.Release
	parsed  map[Layout]*safetemplate.Template
}

func newRenderer(options Options, depth int) *renderer {
	return &renderer{options: options, depth: depth, parsed: map[Layout]*safetemplate.Template{}}
}

func (r *renderer) release(release changelog.Release) (string, error) {
	layout := cmp.Or(r.options.Layout, DefaultLayout(release))
	parsed, err := r.template(layout)
	if err != nil {
		return "", err
	}
	r.current = release
	text, err := parsed.Execute(newView(release, layout, !r.options.NoTitle))
	if err != nil {
		return "", err
	}
	return strings.TrimRight(text, "\n") + "\n", nil
}

// DefaultLayout returns the layout that a release gets where Options name none.
func DefaultLayout(release changelog.Release) Layout {
	if release.HasProviders || slices.ContainsFunc(release.Entries, hasArea) {
		return ByProvider
	}
	return ByKind
}

func (r *renderer) template(layout Layout) (*safetemplate.Template, error) {
	if parsed := r.parsed[layout]; parsed != nil {
		return parsed, nil
	}
	if !slices.Contains(Layouts(), layout) {
		return nil, fmt.Errorf("there is no layout %q; use one of %q", layout, Layouts())
	}
	parts, err := builtIn("parts")
	if err != nil {
		return nil, err
	}
	main := safetemplate.Source{Name: cmp.Or(r.options.TemplateName, "template"), Text: r.options.Template}
	if main.Text == "" {
		if main, err = builtIn(string(layout)); err != nil {
			return nil, err
		}
	}
	r.parsed[layout], err = safetemplate.Parse(r.functions(), parts, main)
	return r.parsed[layout], err
}

func builtIn(name string) (safetemplate.Source, error) {
	text, err := fs.ReadFile(templates.FS, name+".tmpl")
	return safetemplate.Source{Name: "built-in " + name, Text: string(text)}, err
}

func (r *renderer) functions() template.FuncMap {
	entry := func(e changelog.Entry) string { return EntryIn(r.current, e) }
	entryWithArea := func(e changelog.Entry) string { return entry(withArea(e)) }
	byKind := func(entries []changelog.Entry) []changelog.Group {
		return changelog.BySection(entries, r.current.SectionOrder)
	}
	return template.FuncMap{
		"h":             func(level int) string { return strings.Repeat("#", min(max(level+r.depth, 1), 6)) },
		"entry":         entry,
		"entryWithArea": entryWithArea,
		"list":          listOf(entry),
		"listWithArea":  listOf(entryWithArea),
		"refs":          func(e changelog.Entry) string { return refsIn(r.current, e.Refs) },
		"byArea":        changelog.ByArea,
		"byKind":        byKind,
		"text":          markdown.Plain,
		"join":          strings.Join,
	}
}

package guide

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// page is a guide as a tree of its headings.
type page struct {
	File
	doc  *markdown.Document
	root *part
}

// part is a heading with all that is below it. The root is the whole page, under its title.
type part struct {
	title, anchor string
	level         int
	body          markdown.Span
	children      []*part
	about         subject
	// key is the same for the part in another version of the page.
	key string
	// intro is the end of what comes before its first child.
	intro int
}

var (
	asciiDocHeading = lazyre.New(`(?m)^=+ `)
	asciiDocFence   = lazyre.New(`(?m)^(?:\[source.*\n)?-{4,}$`)
	// anchorMark is the id that site generators let a heading end in.
	anchorMark = lazyre.New(`\s*\{:? ?#[^{}]*\}$`)
)

// parsePage returns nil for what is past the parser's limits, and for a README that has no guide.
func parsePage(file File) *page {
	switch text := file.Text; strings.ToLower(path.Ext(file.Path)) {
	case ".rst":
		doc, err := markdown.ParseRST(text)
		if err != nil {
			return nil
		}
		file.Text = doc.Standalone(markdown.Span{End: len(text)})
	case ".adoc":
		hashes := func(marks string) string { return strings.ReplaceAll(marks, "=", "#") }
		file.Text = asciiDocFence().ReplaceAllString(asciiDocHeading().ReplaceAllStringFunc(text, hashes), "```")
	}
	if strings.EqualFold(file.Name, "readme.md") && !hasGuideHeading(file.Text) {
		return nil
	}
	doc, err := markdown.Parse(file.Text)
	if err != nil {
		return nil
	}
	p := &page{file, doc, &part{body: markdown.Span{Start: doc.Start, End: len(file.Text)}}}
	p.readHeadings()
	if only := p.root.children; len(only) == 1 && only[0].level == 1 {
		p.root = only[0]
	}
	if name := strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name)); !p.root.about.Numbered() {
		p.root.about = subjectOf("Upgrade " + strings.ReplaceAll(name, "_", "."))
	}
	p.root.settle(subject{})
	return p
}

func hasGuideHeading(text string) bool {
	for line := range strings.Lines(text) {
		if line[0] == '#' && spelling.ContainsAny(line, "upgrad", "migrat", "updating", "breaking") {
			return true
		}
	}
	return false
}

func (p *page) readHeadings() {
	open, uses := []*part{p.root}, map[string]int{}
	for _, block := range p.doc.Blocks {
		if block.Kind != markdown.Heading {
			continue
		}
		for ; open[len(open)-1].level >= block.Level; open = open[:len(open)-1] {
			open[len(open)-1].body.End = block.Start
		}
		title := p.plainTitle(block.Text)
		child := &part{
			title: title, anchor: anchorOf(title), level: block.Level, about: subjectOf(title),
			body: markdown.Span{Start: block.End, End: len(p.Text)},
		}
		if uses[child.anchor]++; uses[child.anchor] > 1 {
			child.anchor += "-" + strconv.Itoa(uses[child.anchor]-1)
		}
		parent := open[len(open)-1]
		parent.intro = cmp.Or(parent.intro, block.Start)
		parent.children, open = append(parent.children, child), append(open, child)
	}
}

func (p *page) plainTitle(text markdown.Span) string {
	var edits []markdown.Edit
	for _, link := range p.doc.LinksIn(text) {
		edits = append(edits, markdown.Edit{Span: link.Span, Text: link.Text.In(p.Text)})
	}
	title := markdown.Unescape(markdown.OneLine(markdown.Apply(p.Text, text, edits)))
	return strings.ReplaceAll(anchorMark().ReplaceAllString(title, ""), "**", "")
}

// anchorOf spells a heading as forges do.
func anchorOf(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		default:
			return -1
		}
	}, title)
}

// settle gives the parts their keys. Below a version, only one of its series is a subject: others are dependencies'.
func (p *part) settle(outer subject) {
	if outer.Numbered() && (outer.compare(p.about.Version) != 0 || len(p.about.Text) <= len(outer.Text)) {
		p.about = subject{}
	}
	if p.about.Numbered() {
		outer = p.about
	}
	if p.key = spelling.Key(p.title); p.key != "" {
		p.key = outer.Text + " " + p.key
	}
	for _, child := range p.children {
		child.settle(outer)
	}
}

func (p *part) walk(visit func(*part)) {
	visit(p)
	for _, child := range p.children {
		child.walk(visit)
	}
}

func (p *part) hasVersionsBelow() bool {
	return slices.ContainsFunc(p.children, func(child *part) bool {
		return child.about.Numbered() || child.isUnreleased() || child.hasVersionsBelow()
	})
}

func (p *part) isUnreleased() bool {
	return slices.Contains([]string{"unreleased", "next", "next release", "next version"}, classify.NameOf(p.title))
}

// opening returns the words before a part's first child, or all that stands under "Unreleased".
func (p *page) opening(of *part) string {
	span := of.body
	if !of.isUnreleased() {
		span.End = cmp.Or(of.intro, span.End)
	}
	return spelling.Key(span.In(p.Text))
}

// sections gives each of a few steps below a part a section, so that short ones can be quoted and all are named.
func (p *page) sections(of *part, fileURL func(string) string) (sections []Section) {
	const mostSteps = 8
	add := func(title, anchor string, body markdown.Span) {
		if text := p.standalone(body, fileURL); text != "" {
			sections = append(sections, Section{p.Path, title, anchor, text})
		}
	}
	if len(of.children) == 0 || len(of.children) > mostSteps || of == p.root {
		add(of.title, of.anchor, of.body)
		return sections
	}
	add(of.title, of.anchor, markdown.Span{Start: of.body.Start, End: of.intro})
	for _, step := range of.children {
		add(strings.TrimRight(of.title, ":")+": "+step.title, step.anchor, step.body)
	}
	return sections
}

var (
	// siteMarkup is a line that only a site generator understands.
	siteMarkup = lazyre.New(`(?m)^[ \t]*(?:\{\{[<%].*[>%]\}\}|:::.*)$\n?`)
	// admonition is MkDocs' box or tab, with its indented text.
	admonition = lazyre.New(`(?m)^(?:!!!|\?\?\?\+?|===) *(\w*) *(?:"(.*)")?.*\n((?:(?: {4}.*|[ \t]*)(?:\n|\z))*)`)
)

// standalone returns a span as Markdown that reads the same outside the page.
func (p *page) standalone(span markdown.Span, fileURL func(string) string) string {
	var edits []markdown.Edit
	first, _ := slices.BinarySearchFunc(p.doc.Blocks, span.Start, func(b markdown.Block, at int) int { return b.Start - at })
	for _, block := range p.doc.Blocks[first:] {
		if block.Start >= span.End {
			break
		}
		switch block.Kind {
		case markdown.Heading:
			edits = append(edits, markdown.Edit{Span: block.Span, Text: "**" + p.plainTitle(block.Text) + "**\n\n"})
		case markdown.Comment, markdown.Break:
			edits = append(edits, markdown.Edit{Span: block.Span})
		default:
		}
	}
	for _, link := range p.doc.LinksIn(span) {
		if target, ok := p.doc.Target(link); ok && !strings.Contains(target.In(p.Text), ":") {
			text := link.Text.In(p.Text)
			if address := p.resolve(target.In(p.Text), fileURL); address != "" {
				text = "[" + text + "](" + address + ")"
			}
			edits = append(edits, markdown.Edit{Span: link.Span, Text: text})
		}
	}
	text := siteMarkup().ReplaceAllString(p.doc.Excerpt(span, edits...)+"\n", "")
	return strings.TrimSpace(admonition().ReplaceAllStringFunc(text, func(box string) string {
		parts := admonition().FindStringSubmatch(box)
		return "**" + cmp.Or(parts[2], spelling.SpellWord(cmp.Or(parts[1], "note"))) + "**\n\n" + markdown.Dedent(parts[3])
	}))
}

// resolve returns the address of a relative link, or "" if only the project's website knows where it leads.
func (p *page) resolve(target string, fileURL func(string) string) string {
	parsed, err := url.Parse(target)
	if err != nil || strings.HasPrefix(target, "/") || parsed.Path != "" && path.Ext(parsed.Path) == "" {
		return ""
	}
	file := p.Path
	if parsed.Path != "" {
		file = path.Join(path.Dir(file), parsed.Path)
	}
	address := fileURL(file)
	if address == "" || strings.HasPrefix(file, "../") {
		return ""
	}
	return strings.TrimSuffix(address+"#"+parsed.EscapedFragment(), "#")
}

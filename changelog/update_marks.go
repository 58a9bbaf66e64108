package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// marks are a file's choices where Markdown has several ways to write one thing, which linters hold it to.
type marks struct {
	// nested is the bullet of lists within entries, or "" for the entry's own.
	nested string
	// underscores is set for __strong__, indented for code without fences, and tildes for fences of those.
	underscores, indented, tildes bool
}

var (
	strongUnderscores = lazyre.New(`(?:^|\W)__\w[^_\n]*__(?:\W|$)`)
	nestedBullet      = lazyre.New(`(?m)^[ \t]+([-*+]) `)
)

func marksOf(f *outline.File, recent []*outline.Release) (m marks) {
	var nested votes[string]
	for _, release := range recent {
		for _, entry := range release.Entries {
			if text := entry.Text.In(f.Prose); strings.Contains(text, "\n") {
				if match := nestedBullet().FindStringSubmatch(text); match != nil {
					nested.cast(match[1])
				}
			}
		}
	}
	nested.elect(&m.nested)
	m.underscores = !f.RST && !strings.Contains(f.Prose, "**") && strings.Contains(f.Prose, "__") &&
		strongUnderscores().MatchString(f.Prose)
	m.indented = len(f.Fences) == 0 && f.HasIndentedCode
	m.tildes = len(f.Fences) > 0 && strings.HasPrefix(f.Trim(f.Fences[0]).In(f.Source), "~")
	return m
}

// apply takes an entry's text, and the bullet that it will have.
func (m marks) apply(f *outline.File, text, bullet string) string {
	if !strings.Contains(text, "\n") && !m.underscores {
		return text
	}
	doc, err := f.Reparse(text)
	if err != nil {
		return text
	}
	var edits []markdown.Edit
	if bullet = cmp.Or(m.nested, strings.TrimSpace(bullet)); slices.Contains([]string{"", "-", "*", "+"}, bullet) {
		offset := 0
		for line := range strings.Lines(doc.Prose) {
			if rest := strings.TrimLeft(line, " "); offset > 0 && strings.HasPrefix(rest, "- ") {
				at := offset + len(line) - len(rest)
				edits = append(edits, markdown.Edit{Span: markdown.Span{Start: at, End: at + 1}, Text: bullet})
			}
			offset += len(line)
		}
	}
	for at := 0; m.underscores && strings.Contains(doc.Prose[at:], "**"); at += len("**") {
		at += strings.Index(doc.Prose[at:], "**")
		edits = append(edits, markdown.Edit{Span: markdown.Span{Start: at, End: at + len("**")}, Text: "__"})
	}
	for i, block := range doc.Blocks {
		// After a list, indented lines would go on with its last item.
		if i > 0 && !markdown.IsItem(doc.Blocks[i-1]) && strings.HasPrefix(block.Text.In(text), "```") {
			edits = append(edits, markdown.Edit{Span: block.Text, Text: m.code(block.Text.In(text))})
		}
	}
	return doc.Edited(edits)
}

func (m marks) code(fenced string) string {
	lines := strings.Split(fenced, "\n")
	if len(lines) < 3 {
		return fenced
	}
	code := strings.Join(lines[1:len(lines)-1], "\n")
	switch {
	case m.indented:
		return markdown.Bullet("    ", code)
	case m.tildes && !strings.Contains(code, "~~~"):
		return "~~~" + strings.TrimLeft(lines[0], "`") + "\n" + code + "\n~~~"
	}
	return fenced
}

// numberLinks is how a file that cites as "[#12]" defines those labels.
type numberLinks struct {
	// inPlace is set where each release defines its own.
	inPlace bool
	// collapsed is set for "[#12][]".
	collapsed bool
}

// numberLinksOf returns nil unless the newest release that links a number does it by reference.
func numberLinksOf(f *outline.File, recent []*outline.Release) *numberLinks {
	for _, release := range recent {
		for _, link := range f.LinksIn(markdown.Span{Start: release.Heading.End, End: release.End()}) {
			_, numbered := cite.ParseLabel(link.Text.In(f.Source))
			definition, defined := f.Lookup(link.Label.In(f.Source))
			switch {
			case !numbered || !link.Inline && !defined:
			case link.Inline || link.Label != link.Text || f.RST:
				return nil
			default:
				last := f.Releases[len(f.Releases)-1]
				return &numberLinks{inPlace: definition.Start < last.Start, collapsed: link.End > link.Text.End+1}
			}
		}
	}
	return nil
}

var inlineNumberLink = lazyre.New(`\[((?:#|!|GH-)\d+)\]\(([^\s()]+)\)`)

// refer turns the links of an entry's own citations into references, where the label is free or leads to that number.
func (w *entryWriter) refer(text string, refs Refs) string {
	if w.style.numbers == nil {
		return text
	}
	f := w.file
	var edits []markdown.Edit
	for _, at := range inlineNumberLink().FindAllStringSubmatchIndex(text, -1) {
		label, url := text[at[2]:at[3]], text[at[4]:at[5]]
		ref, _ := cite.ParseURL(url)
		definition, defined := f.Lookup(label)
		taken, _ := cite.ParseURL(definition.URL.In(f.Source))
		if !refs.Cites(ref.Number) || url != w.form.links.PullRequest(ref.Number) ||
			defined && (taken.Number != ref.Number || taken.Repository != ref.Repository) {
			continue
		}
		edit := markdown.Edit{Span: markdown.Span{Start: at[4] - 1, End: at[1]}}
		if w.style.numbers.collapsed || strings.IndexAny(text[at[1]:], "([:") == 0 { // that would go on the label
			edit.Text = "[]"
		}
		if edits = append(edits, edit); !defined {
			w.undefined[label] = url
		}
	}
	return markdown.Apply(text, markdown.Span{End: len(text)}, edits)
}

// defineNumbers puts each new definition beside that of the nearest number, or else at the end of the release.
func (w *entryWriter) defineNumbers() {
	if len(w.undefined) == 0 {
		return
	}
	numberOf := func(label string) int {
		ref, _ := cite.ParseLabel(label)
		return ref.Number
	}
	end := w.target.End()
	if tail := w.target.Tail; len(tail) > 0 {
		end = tail[len(tail)-1].End
	}
	others := slices.DeleteFunc(slices.Clone(w.file.Definitions), func(d markdown.LinkDefinition) bool {
		return numberOf(d.Label) == 0 || w.style.numbers.inPlace && (d.Start < w.target.Start || d.Start >= end)
	})
	direction := 1
	if len(others) > 1 && numberOf(others[0].Label) > numberOf(others[len(others)-1].Label) {
		direction = -1
	}
	var labels []string
	for label := range w.undefined {
		if !w.defined[label] {
			labels, w.defined[label] = append(labels, label), true
		}
	}
	slices.SortFunc(labels, func(a, b string) int { return direction * (numberOf(a) - numberOf(b)) })
	numbers := sliceutil.Map(others, func(d markdown.LinkDefinition) int { return numberOf(d.Label) })
	gap := "\n"
	for _, label := range labels {
		line := w.file.NewDefinition(markdown.LinkDefinition{}, label, w.undefined[label])
		if len(others) == 0 {
			w.after(w.target.End(), gap, line)
			gap = ""
			continue
		}
		at, own := w.file.LineAt(others[0].Start).Start, numberOf(label)
		for i, number := range slices.Backward(numbers) {
			if direction*(own-number) > 0 {
				at = w.file.LineAt(others[i].End).End
				break
			}
		}
		if !endsLine(w.file.Source[:at]) {
			line = "\n" + strings.TrimSuffix(line, "\n")
		}
		w.change(markdown.Insert(at, withNewline(w.file, at-1, line)))
	}
}

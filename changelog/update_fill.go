package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/cite"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// What stands in a section that has no entries.
const (
	noChanges        = "No user-facing changes."
	noFurtherChanges = "No changes since the last prerelease."
)

func saysNoChanges(f *outline.File, block markdown.Block) bool {
	return block.Text.In(f.Source) == noChanges || block.Text.In(f.Source) == noFurtherChanges
}

// entryWriter adds to one release's section what it lacks.
type entryWriter struct {
	*writer
	style   style
	layout  layout
	form    entryForm
	release Release
	// target is the section from below its date and comparison lines.
	target outline.Release
	// undefined are the addresses of the labels that its new entries refer to.
	undefined map[string]string
}

func newEntryWriter(out *writer, style style, target *outline.Release, release Release) *entryWriter {
	w := &entryWriter{writer: out, style: style, release: release, target: *target, undefined: map[string]string{}}
	if opening := out.file.Opening(target); len(opening) > 0 {
		w.target.Heading.End, w.target.Body = opening[len(opening)-1].End, target.Body[len(opening):]
		w.style.afterHeading = "\n"
	} else if definition := definitionBelow(out.file, target); !definition.Empty() {
		w.target.Heading.End, w.target.Body = definition.End, target.Body[min(1, len(target.Body)):]
		w.style.afterHeading = "\n"
	}
	return w
}

// fill writes empty into a new section that would have nothing.
func (w *entryWriter) fill(entries []Entry, matched []match, isNew bool, empty string) error {
	for _, m := range matched {
		if paragraphs := w.file.Paragraphs(m.span); len(paragraphs) > 0 {
			w.change(markdown.Insert(paragraphs[0].End, w.form.citeAfter(paragraphs[0].In(w.file.Source), m.entry)))
		}
	}
	body := w.target.Body
	if len(entries) > 0 && len(body) == 1 && saysNoChanges(w.file, body[0]) {
		w.change(markdown.Edit{Span: markdown.Span{Start: w.target.Heading.End, End: body[0].End}})
		w.target.Body = nil
	}
	switch intro := w.file.Markup(strings.TrimSpace(w.release.Intro)); {
	case !isNew:
	case intro != "" && !strings.Contains(markdown.WithLF(w.file.Source[w.target.Start:w.target.End()]), intro):
		w.paragraph(intro)
	case len(entries)+len(body) == 0:
		w.paragraph(empty)
	}
	if isNew && len(entries) > 0 {
		w.addHighlights()
	}
	var fresh []sectionEntries
	for _, group := range w.layout.groupBySection(entries) {
		for _, entry := range group.entries {
			text, err := w.form.write(entry, group.targetSection, w.layout.tagOf(entry))
			if err != nil {
				return err
			}
			group.texts = append(group.texts, w.refer(text, entry.Refs))
		}
		if !w.extend(group) {
			fresh = append(fresh, group)
		}
	}
	for _, group := range fresh {
		w.section(group.targetSection, w.list(group, w.style.bulletIn(group.targetSection)))
	}
	if isNew {
		w.addSections()
	}
	w.defineNumbers()
	return nil
}

// addHighlights writes them as the first section. Where entries stand under no heading, they would fall under it.
func (w *entryWriter) addHighlights() {
	group := sectionEntries{targetSection: w.layout.named(highlightsTitle)}
	if len(w.release.Highlights) == 0 || w.layout.grouping == noSections || w.sectionFor(group.targetSection) != nil {
		return
	}
	for _, highlight := range w.release.Highlights {
		text := w.file.Markup(highlight.Text)
		group.texts = append(group.texts, w.refer(w.form.citations.Cite(text, cite.Refs(highlight.Refs), w.form.links), highlight.Refs))
	}
	if w.layout.order.index(highlightsTitle) < 0 {
		w.layout.order = slices.Insert(w.layout.order, 0, highlightsTitle)
	}
	w.section(group.targetSection, w.list(group, w.style.bulletIn(group.targetSection)))
}

func (w *entryWriter) paragraph(text string) {
	w.after(w.target.Heading.End, w.style.afterHeading, text+"\n")
}

// extend adds a group to the section that it belongs in, if the release has that.
func (w *entryWriter) extend(group sectionEntries) bool {
	end, gap, blocks := w.target.Heading.End, w.style.afterHeading, w.target.Body
	if group.name == "" && len(w.target.Sections) > 0 {
		blocks = blocks[:slices.Index(blocks, w.target.Sections[0].Heading)]
	} else if group.name != "" {
		section := w.sectionFor(group.targetSection)
		if section == nil {
			return false
		}
		end, gap, blocks = section.Heading.End, w.style.afterSection, section.Blocks
	}
	bullet, inList := w.style.bulletIn(group.targetSection), false
	for _, block := range blocks {
		if block.Kind == markdown.Item {
			end, gap, bullet, inList = block.End, w.gapAfter(block.Text.In(w.file.Source)), bulletOf(w.file, block), true
		} else if !inList && block.Kind != markdown.Definition {
			end, gap = block.End, "\n"
		}
	}
	if w.wroteAt(end) && !inList {
		gap = "\n"
	}
	w.after(end, gap, w.list(group, bullet))
	return true
}

func (w *entryWriter) sectionFor(p targetSection) *outline.Section {
	var similar *outline.Section
	for _, section := range w.target.Sections {
		switch {
		case section.Parent.Under(classify.Dependencies):
		case sectionKey(section.Title) == sectionKey(p.name):
			return section
		case similar == nil && !p.exact && p.topic != "" && section.Topic == p.topic && p.topic != classify.Changed:
			similar = section
		}
	}
	return similar
}

// section writes a new section before the first one that comes after it in the file's order.
func (w *entryWriter) section(p targetSection, body string) {
	end := w.target.End()
	for _, section := range w.target.Sections {
		if section.Parent == nil && w.layout.order.follows(section.Title, p.name) {
			end = w.target.Heading.End
			if at := slices.Index(w.target.Body, section.Heading); at > 0 {
				end = w.target.Body[at-1].End
			}
			break
		}
	}
	before, after := w.style.beforeSection, w.style.afterSection
	if end == w.target.Heading.End && !w.wroteAt(end) {
		before = w.style.afterHeading
	}
	if !strings.HasPrefix(p.heading, "#") && before == "" { // it would run into the text above
		before = "\n"
	}
	if !strings.HasPrefix(p.heading, "#") && after == "" && !markdown.IsListItem(body) {
		after = "\n"
	}
	w.after(end, before, p.heading+after+body)
}

func (w *entryWriter) list(group sectionEntries, bullet string) string {
	var out strings.Builder
	gap := ""
	for _, text := range group.texts {
		item := markdown.Bullet(bullet, w.style.marks.apply(w.file, text, bullet))
		if w.style.width > 0 {
			item = w.file.Wrap(item, w.style.width)
		}
		out.WriteString(gap + item + "\n")
		gap = w.gapAfter(item)
	}
	return out.String()
}

// gapAfter sets a code block off from the next entry, also in a list that has no blank lines otherwise.
func (w *entryWriter) gapAfter(item string) string {
	if strings.HasSuffix(item, "```") || strings.HasSuffix(item, "~~~") {
		return cmp.Or(w.style.afterEntry, "\n")
	}
	return w.style.afterEntry
}

// addSections writes the release's own sections and its images after the entries, which must not end up under them.
func (w *entryWriter) addSections() {
	sections := slices.Clone(w.release.Sections)
	if !w.release.unreleased() {
		images := Section{Title: "Images"}
		for _, image := range w.release.Images {
			images.Body += w.style.bullet + "`" + image.Ref + "`\n"
		}
		sections = append(sections, images)
	}
	for _, section := range sections {
		if place := w.layout.newPlace(section.Title); w.sectionFor(place) == nil &&
			strings.TrimSpace(section.Body) != "" {
			place.name = ""
			w.section(place, w.file.Markup(strings.TrimRight(strings.TrimLeft(section.Body, "\n"), " \n"))+"\n")
		}
	}
}

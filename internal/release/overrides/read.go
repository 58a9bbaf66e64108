package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/render"
)

// readIntroAndRest reads what stands before the first heading, and then the rest.
func (r *reader) readIntroAndRest(top *draftSection) {
	known := r.knownIntro(top.blocks)
	intro := slices.Clone(top.blocks[:known])
	mayList := r.layout == render.Flat || len(r.citedInLayout) == 0
	// Where entries have no heading, the list at the end is theirs even if it cites nothing.
	noHeadings := top.children == nil || r.layout == render.Flat &&
		!slices.ContainsFunc(top.children, func(p *draftSection) bool { return strings.EqualFold(p.title, "Changes") })
	for rest := top.blocks[known:]; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(block markdown.Block) bool {
			return markdown.IsItem(block) != markdown.IsItem(rest[0])
		})
		if end < 0 {
			end = len(rest)
		}
		closes := noHeadings && end == len(rest) && markdown.IsItem(rest[0])
		if run := rest[:end]; closes || mayList && slices.ContainsFunc(run, r.isCitedOnlyHere) {
			r.readBullets(run, placement{})
		} else {
			intro = append(intro, run...)
		}
		rest = rest[end:]
	}
	r.intro = r.prose(intro)
	r.readChildren(top, placement{})
}

// knownIntro returns how many blocks are the release's intro as it was, which may end in a list of its own.
func (r *reader) knownIntro(blocks []markdown.Block) int {
	for count := 1; count <= len(blocks); count++ {
		if text := r.prose(blocks[:count]); sameText(text, r.release.Intro) {
			return count
		} else if len(text) > len(r.release.Intro) {
			break
		}
	}
	return 0
}

func (r *reader) readChildren(parent *draftSection, above placement) {
	for at, p := range parent.children {
		if r.readImages(p) || r.readContributors(p) {
			continue
		}
		if under, ok := r.entriesHeading(parent, at, above); ok {
			r.readEntries(p, under)
			r.readChildren(p, under)
			continue
		}
		r.readSection(p, above)
	}
}

func (r *reader) readSection(p *draftSection, above placement) {
	switch _, own := r.layoutHeading(p.title, above); {
	case r.isFreeSection(p):
	case own && !slices.ContainsFunc(p.all(), r.hasContent):
		return
	case own:
		r.warn(p.heading, `no line under %q starts with "- ", so it is kept as a section of text`, p.title)
	case slices.ContainsFunc(p.all(), r.isCitedOnlyHere):
		r.warn(p.heading, "%q is kept as a section of text, so the changes that only it cites count as hidden", p.title)
	}
	r.sections = append(r.sections,
		changelog.Section{Title: cmp.Or(markdown.OneLine(r.text(p.heading)), "Notes"), Body: r.prose(p.all())})
}

// hasContent reports whether a block is more than what remains of a heading whose entries are deleted.
func (r *reader) hasContent(block markdown.Block) bool {
	return block.Level == 0 && block.Kind != markdown.Break && !dependencyBoilerplate().MatchString(r.text(block))
}

// readEntries reads a section's bullets, and keeps other text in a section of its own.
func (r *reader) readEntries(p *draftSection, under placement) {
	r.readBullets(sliceutil.Filter(p.blocks, markdown.IsItem), under)
	loose := sliceutil.Filter(p.blocks, func(block markdown.Block) bool {
		return !markdown.IsItem(block) && block.Kind != markdown.Break && (!under.dependency || r.hasContent(block))
	})
	body := r.prose(loose)
	if body == "" {
		return
	}
	title := "Notes on " + markdown.OneLine(r.text(p.heading))
	r.warn(loose[0], "text between entries can't stay there; it is kept in the section %q", title)
	if at := slices.IndexFunc(r.sections, func(s changelog.Section) bool { return s.Title == title }); at >= 0 {
		r.sections[at].Body += "\n\n" + body
	} else {
		r.sections = append(r.sections, changelog.Section{Title: title, Body: body})
	}
}

func (r *reader) readBullets(items []markdown.Block, under placement) {
	for _, item := range items {
		l := r.bullet(item)
		l.under = under
		if !under.breaking && !r.texts[markdown.OneLine(l.text)] &&
			classify.MarksBreaking(r.doc.Prose[item.Text.Start:item.Text.End]) {
			l.under = placement{area: under.area, kind: under.kind, breaking: true}
			r.warn(item, "this entry is marked as breaking, so it stands under Breaking changes")
		}
		for _, backport := range l.unknownBackports {
			r.warn(item, "%s is not stored: history knows no such backport in this release", backport.selector())
		}
		r.lines = append(r.lines, l)
	}
}

// readImages takes a section that is a list of images and nothing else.
func (r *reader) readImages(p *draftSection) bool {
	if classify.TopicOf(p.title) != classify.Images || r.isFreeSection(p) {
		return false
	}
	var images []string
	for _, block := range p.all() {
		match := imageLine().FindStringSubmatch(r.text(block))
		if match == nil {
			return false
		}
		images = append(images, match[2])
	}
	r.images = append(r.images, images...)
	return true
}

// readContributors takes the generated list if it is as it was. An edited one becomes a section.
func (r *reader) readContributors(p *draftSection) bool {
	if len(r.release.Contributors) == 0 || !strings.EqualFold(p.title, "Contributors") || r.isFreeSection(p) {
		return false
	}
	generated, err := render.Markdown(r.release, render.Options{Template: `{{template "contributors" .}}`})
	if _, list, _ := strings.Cut(generated, "\n"); err == nil && sameText(list, r.prose(p.all())) {
		r.listsContributors = true
		return true
	}
	r.warn(p.heading, "the edited contributors are kept as a section, which later changes don't add to")
	return false
}

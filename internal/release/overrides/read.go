package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/render"
)

// readIntroAndRest reads what stands before the first heading, and then the rest.
func (r *reader) readIntroAndRest(top *outline.Section) {
	known := r.knownIntro(top.Blocks)
	intro := slices.Clone(top.Blocks[:known])
	mayList := r.isChangelog || r.layout == render.Flat || len(r.listed) == 0
	// Where entries have no heading, the list at the end is theirs even if it cites nothing.
	noHeadings := r.children[top] == nil || r.layout == render.Flat &&
		!slices.ContainsFunc(r.children[top], func(s *outline.Section) bool { return s.Topic == classify.Changed })
	for rest := top.Blocks[known:]; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(block markdown.Block) bool { return r.isLine(block) != r.isLine(rest[0]) })
		if end < 0 {
			end = len(rest)
		}
		closes := noHeadings && end == len(rest) && r.isLine(rest[0])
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

func (r *reader) readChildren(parent *outline.Section, above placement) {
	for at, s := range r.children[parent] {
		if r.readImages(s) || r.readContributors(s) || r.readHighlights(s) {
			continue
		}
		if under, ok := r.entriesHeading(parent, at, above); ok {
			r.readEntries(s, under)
			r.readChildren(s, under)
			continue
		}
		r.readSection(s, above)
	}
}

func (r *reader) readSection(s *outline.Section, above placement) {
	title, blocks := cmp.Or(markdown.OneLine(r.text(s.Heading)), "Notes"), r.all(s)
	own := r.isOwnHeading(s, above)
	switch {
	case r.isFreeSection(s):
		if r.isChangelog { // it has the style of the file's headings
			title = r.release.Sections[r.freeSection(s)].Title
		}
	case (own || s.Topic != "") && !slices.ContainsFunc(blocks, r.hasContent):
		return
	case own:
		r.warn(s.Heading, `no line under %q starts with "- ", so it is kept as a section of text`, s.Title)
	case slices.ContainsFunc(blocks, r.isCitedOnlyHere):
		r.warn(s.Heading, "%q is kept as a section of text, so the changes that only it cites count as hidden", s.Title)
	}
	r.sections = append(r.sections, changelog.Section{Title: title, Body: r.prose(blocks)})
}

// hasContent reports whether a block is more than what remains of a heading whose entries are deleted.
func (r *reader) hasContent(block markdown.Block) bool {
	return block.Level == 0 && block.Kind != markdown.Break && !dependencyBoilerplate().MatchString(r.text(block))
}

// readEntries reads a section's lines, and keeps other text in a section of its own.
func (r *reader) readEntries(s *outline.Section, under placement) {
	r.readBullets(sliceutil.Filter(s.Blocks, r.isLine), under)
	loose := sliceutil.Filter(s.Blocks, func(block markdown.Block) bool {
		return !r.isLine(block) && block.Kind != markdown.Break && (!under.dependency || r.hasContent(block))
	})
	body := r.prose(loose)
	if body == "" {
		return
	}
	title := "Notes on " + markdown.OneLine(r.text(s.Heading))
	r.warn(loose[0], "text between entries can't stay there; it is kept in the section %q", title)
	if at := slices.IndexFunc(r.sections, func(s changelog.Section) bool { return s.Title == title }); at >= 0 {
		r.sections[at].Body += "\n\n" + body
	} else {
		r.sections = append(r.sections, changelog.Section{Title: title, Body: body})
	}
}

func (r *reader) readBullets(blocks []markdown.Block, under placement) {
	for _, block := range blocks {
		l := r.bullet(block)
		l.under = under
		for _, backport := range l.unknownBackports {
			r.warn(block, "%s is not stored: history knows no such backport in this release", backport.selector())
		}
		r.lines = append(r.lines, l)
	}
}

// readHighlights takes a list under Highlights, unless it is the only place of some entry.
func (r *reader) readHighlights(s *outline.Section) bool {
	if !strings.EqualFold(s.Title, "Highlights") || r.isFreeSection(s) {
		return false
	}
	var highlights []Line
	for _, block := range r.all(s) {
		if !markdown.IsItem(block) {
			return false
		}
		l := r.bullet(block)
		isNew := r.release.Highlights == nil && (l.refs == nil || r.isCitedOnlyHere(block) && !r.isChangelog)
		if isNew || l.text == "" || !sliceutil.All(l.refs, r.inRelease) {
			return false
		}
		highlights = append(highlights, Line{sliceutil.Map(l.refs, ref.selector), Markdown(cmp.Or(l.withArea, l.text))})
	}
	r.highlights = append(r.highlights, highlights...)
	return true
}

// readImages takes a section that is a list of images and nothing else.
func (r *reader) readImages(s *outline.Section) bool {
	if s.Topic != classify.Images || r.isFreeSection(s) {
		return false
	}
	var images []string
	for _, block := range r.all(s) {
		match := imageLine().FindStringSubmatch(r.doc.Unindented(block.Text))
		if match == nil {
			return false
		}
		images = append(images, match[2])
	}
	r.images = append(r.images, images...)
	return true
}

// readContributors takes the generated list if it is as it was. An edited one becomes a section.
func (r *reader) readContributors(s *outline.Section) bool {
	if len(r.release.Contributors) == 0 || !strings.EqualFold(s.Title, "Contributors") || r.isFreeSection(s) {
		return false
	}
	generated, err := render.Markdown(r.release, render.Options{Template: `{{template "contributors" .}}`})
	if _, list, _ := strings.Cut(generated, "\n"); err == nil && sameText(list, r.prose(r.all(s))) {
		r.listsContributors = true
		return true
	}
	r.warn(s.Heading, "the edited contributors are kept as a section, which later changes don't add to")
	return false
}

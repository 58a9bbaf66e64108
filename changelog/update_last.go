package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// habits are what the file, as it was at the last release, shows of how the project leaves Unreleased.
// The zero value knows of none.
type habits struct {
	// dropsUnreleased is set where the heading was gone, and dropsLink where its link definition was too.
	dropsUnreleased, dropsLink bool
	// standing are the offsets of the blocks that stood under Unreleased then, and at the release before, and still do.
	standing map[int]bool
	// blank is what Unreleased said while it waited for entries.
	blank string
	// headless is the first of the entries that have come above the newest release since, under no heading.
	headless markdown.Block
}

const unreleasedLabel = "Unreleased"

func (h series) habitsOf(earlier []*Document, release Release) (found habits) {
	if len(earlier) == 0 {
		return found
	}
	then := h.in(earlier[0])
	was, now := then.find(Release{}), h.find(Release{})
	if was == nil {
		_, linked := then.Lookup(unreleasedLabel)
		return habits{dropsUnreleased: true, dropsLink: !linked, headless: h.addedAbove(then)}
	}
	if body := was.Body[len(then.Opening(was)):]; len(body) > 0 && then.IsBlank(was) && was.Version.Text == "" {
		found.blank = strings.TrimRight(markdown.WithLF(then.Source[body[0].Start:was.End()]), "\n") + "\n\n"
	}
	if now == nil || len(earlier) < 2 || h.in(earlier[1]).find(Release{}) == nil {
		return found
	}
	stood, stoodBefore := wordingsOf(then.File, was), wordingsOf(earlier[1].file, h.in(earlier[1]).find(Release{}))
	found.standing = map[int]bool{}
	reader := h.document.readerFor(now)
	for _, block := range now.Body {
		if key := wordingKey(block.Text.In(h.Source)); stood[key] && stoodBefore[key] && !h.IsPlaceholder(block) {
			cited := Refs(reader.Cited(h.Document, block.Text))
			found.standing[block.Start] = !slices.ContainsFunc(release.Entries, func(e Entry) bool { return e.Overlaps(cited) })
		}
	}
	return found
}

// ListsAboveReleases reports whether a list ends the text above the first release, as it does where a project
// gathers entries under no heading. UpdateOptions.Earlier tells those from a table of contents.
func (d *Document) ListsAboveReleases() bool {
	above := aboveReleases(d.file)
	return len(above) > 0 && markdown.IsItem(above[len(above)-1])
}

func aboveReleases(f *outline.File) []markdown.Block {
	if len(f.Releases) == 0 {
		return nil
	}
	at := slices.IndexFunc(f.Blocks, func(block markdown.Block) bool { return block.End > f.Releases[0].Start })
	return f.Blocks[:max(at, 0)]
}

// addedAbove returns the first of the entries and sections that lead up to the first release, or the zero value.
// A list that has a line from the last release is part of the file's introduction.
func (h series) addedAbove(then series) (first markdown.Block) {
	if !h.document.ListsAboveReleases() || len(h.releases) != len(h.Releases) || h.Releases[0].Unreleased {
		return first
	}
	for _, block := range aboveReleases(then.File) {
		if markdown.IsItem(block) && strings.Contains(h.Source[:h.Releases[0].Start], block.Text.In(then.Source)) {
			return first
		}
	}
	for _, block := range slices.Backward(aboveReleases(h.File)) {
		text := block.Text.In(h.Source)
		isTitle := block.Kind == markdown.Heading && block.Level <= h.Releases[0].Heading.Level
		if !markdown.IsItem(block) && (isTitle || classify.TopicOf(text) == "") {
			// A list that a sentence leads into belongs to that sentence.
			if strings.HasSuffix(text, ":") && markdown.IsItem(first) {
				return markdown.Block{}
			}
			break
		}
		first = block
	}
	return first
}

// wordingsOf returns those of a section's entries and paragraphs.
func wordingsOf(f *outline.File, section *outline.Release) map[string]bool {
	wordings := map[string]bool{}
	for _, block := range section.Body[len(f.Opening(section)):] {
		wordings[wordingKey(block.Text.In(f.Source))] = outline.IsContent(block)
	}
	for _, heading := range section.Sections {
		delete(wordings, wordingKey(heading.Heading.Text.In(f.Source)))
	}
	return wordings
}

package changelog

import (
	"slices"
	"strings"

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
		return habits{dropsUnreleased: true, dropsLink: !linked}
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

package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// reopen moves a section into the unreleased changes, for the release to take over with them: the one
// that it replaces, or the one that was planned for it above a separate Unreleased.
func (h series) reopen(release Release, replaces string) (series, error) {
	pending := outline.Pending(h.releases)
	at := slices.IndexFunc(h.releases, func(r *outline.Release) bool {
		if r.Unreleased {
			return r != pending && r.Is(release.parsed())
		}
		return r.Is(version.Parse(replaces))
	})
	if at < 0 || release.unreleased() {
		return h, nil
	}
	section := h.releases[at]
	if own := h.find(release); own != nil && (own != section || pending == nil || h.IsBlank(pending)) {
		return h, nil
	}
	out := newWriter(h.File)
	out.changes = h.removeDefinition(section)
	kept := h.blocksToKeep(section)
	_, ownAnchor := renumber(h.Source[section.Start:section.Heading.Start], section.Version.Text, "")
	if pending == nil {
		if ownAnchor { // the release gets its own
			out.change(markdown.Edit{Span: markdown.Span{Start: section.Start, End: section.Heading.Start}})
		}
		// The release takes over a section that is planned for it.
		title := h.Retitle(section.Heading, strings.TrimSpace(section.Component+" "+release.Version+" (Unreleased)"))
		out.change(markdown.Edit{Span: section.Heading.Span, Text: withNewline(h.File, section.Start, title)})
		out.removeAllBut(section, kept)
	} else {
		if anchor := (markdown.Span{Start: section.Start, End: section.Heading.Start}); !anchor.Empty() && !ownAnchor {
			kept = slices.Insert(kept, 0, markdown.Block{Span: h.Trim(anchor)})
		}
		out.change(markdown.Edit{Span: h.spanWithGap(section)})
		h.merge(out, section, kept, pending)
	}
	reopened, err := h.document.edited(out.edits())
	if err != nil {
		return series{}, err
	}
	return h.in(reopened), nil
}

// removeDefinition returns the edit, if any, that removes the link definition of a section's heading.
func (h series) removeDefinition(section *outline.Release) []markdown.Edit {
	definition, ok := h.DefinitionOf(section)
	if !ok {
		return nil
	}
	return []markdown.Edit{{Span: markdown.Span{Start: definition.Start, End: h.LineAt(definition.End).End}}}
}

// blocksToKeep returns a section's blocks without those that are written anew for each version.
func (h series) blocksToKeep(section *outline.Release) []markdown.Block {
	stale, images := slices.Clone(h.Opening(section)), h.Images(section)
	isImage := func(block markdown.Block) bool {
		return markdown.IsItem(block) && slices.ContainsFunc(images, func(image outline.Image) bool {
			return image.Ref.Start >= block.Start && image.Ref.End <= block.End
		})
	}
	for _, s := range section.Sections {
		if s.Topic == classify.Images && !section.Unreleased && sliceutil.All(s.Blocks, isImage) {
			stale = append(append(stale, s.Heading), s.Blocks...)
		}
	}
	return slices.DeleteFunc(slices.Clone(section.Body), func(block markdown.Block) bool {
		return slices.Contains(stale, block) || saysNoChanges(h.File, block)
	})
}

// spanWithGap returns a section with the gap and any rule after it, or else the gap before it.
func (h series) spanWithGap(section *outline.Release) markdown.Span {
	span := markdown.Span{Start: section.Start, End: section.End()}
	for _, block := range h.Blocks {
		switch {
		case block.End <= section.Start:
			span.Start = block.End
		case block.Start >= span.End && block.Kind != markdown.Break:
			return markdown.Span{Start: section.Start, End: block.Start}
		}
	}
	return span
}

func (w *writer) removeAllBut(section *outline.Release, kept []markdown.Block) {
	end := section.Heading.End
	for _, block := range section.Body {
		if len(kept) > 0 && kept[0] == block {
			kept = kept[1:]
		} else {
			w.change(markdown.Edit{Span: markdown.Span{Start: end, End: block.End}})
		}
		end = block.End
	}
}

// merge writes the kept blocks of a section into another, each under the heading of the same name where it has one.
func (h series) merge(out *writer, from *outline.Release, kept []markdown.Block, into *outline.Release) {
	endOf := func(heading markdown.Block, blocks []markdown.Block) markdown.Block {
		return append([]markdown.Block{heading}, blocks...)[len(blocks)]
	}
	top := into.Body
	if len(into.Sections) > 0 {
		top = top[:slices.Index(top, into.Sections[0].Heading)]
	}
	after, previous := endOf(into.Heading, top), markdown.Block{}
	var unmatched strings.Builder // sections of their own go last, so that nothing lands under them
	for _, block := range kept {
		// A subheading goes where the heading above it went.
		if at := slices.IndexFunc(from.Sections, func(s *outline.Section) bool { return s.Heading == block && s.Parent == nil }); at >= 0 {
			twin := slices.IndexFunc(into.Sections, func(s *outline.Section) bool {
				return s.Parent == nil && sectionKey(s.Title) == sectionKey(from.Sections[at].Title)
			})
			if after, previous = (markdown.Block{}), (markdown.Block{}); twin >= 0 {
				after = endOf(into.Sections[twin].Heading, into.Sections[twin].Blocks)
				continue
			}
		}
		gap := "\n"
		if !previous.Empty() && previous.End == block.Start ||
			previous.Empty() && markdown.IsItem(after) && markdown.IsItem(block) {
			gap = ""
		}
		text := strings.TrimRight(markdown.WithLF(block.In(h.Source)), "\n") + "\n"
		if previous = block; after.Empty() {
			unmatched.WriteString(gap + text)
		} else {
			out.after(after.End, gap, text)
		}
	}
	if unmatched.Len() > 0 {
		out.after(into.End(), "", unmatched.String())
	}
}

package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// planned returns the unreleased section whose entries belong to the release, or nil.
func (w *headingWriter) planned(release Release, newest bool) *outline.Release {
	if release.unreleased() {
		return nil
	}
	own := release.parsed()
	if at := slices.IndexFunc(w.releases, func(r *outline.Release) bool { return r.Unreleased && r.Is(own) }); at >= 0 {
		return w.releases[at]
	}
	if newest && w.unreleased != nil && w.unreleased.Version.Compare(own) < 0 {
		return w.unreleased
	}
	return nil
}

// renames reports whether a heading such as "1.3.0 (Unreleased)" becomes the release's own.
// One for a lower version does too, as that will never come, unless it still has entries to hold.
func (w *headingWriter) renames(planned *outline.Release, release Release) bool {
	return planned.Is(release.parsed()) || planned.Version.Text != "" && !slices.ContainsFunc(planned.Entries, w.later)
}

// rename gives a section the release's heading.
func (w *headingWriter) rename(from *outline.Release, heading heading, release Release) {
	if line, ok := w.ComparisonLineOf(from); ok {
		w.replace(line.Text, line.Between(w.Source, line.From, release.tag()))
		heading.comparison = ""
	}
	if heading.hasLinesBelow() && !blankAt(w.File, from.Heading.End) {
		heading.comparison += "\n"
	}
	w.replace(from.Heading.Span, heading.lines())
}

// dropPlaceholders takes a template's lines out of a section that becomes a release, with the headings
// that have nothing else. A verdict such as "None" stays.
func (w *headingWriter) dropPlaceholders(from *outline.Release) {
	waits := func(block markdown.Block) bool { return w.IsPlaceholder(block) && !w.SaysNothingChanged(block) }
	unused, gone := w.divide(from).unused, make([]bool, len(from.Body))
	for i, block := range from.Body {
		gone[i] = waits(block)
	}
	for _, section := range from.Sections {
		if unused[section.Heading.Start] && len(section.Blocks) > 0 &&
			sliceutil.All(section.Blocks, waits) {
			gone[slices.Index(from.Body, section.Heading)] = true
		}
	}
	w.remove(from, gone)
}

// takeOver turns an unreleased section's content into the release by putting
// the heading above it. It reports false if there is nothing to take.
func (w *headingWriter) takeOver(from *outline.Release, heading heading, release Release) bool {
	content := w.divide(from)
	w.left += len(content.later)
	if content.first < 0 {
		return false
	}
	w.moved += len(from.Entries) - len(content.later)
	if w.ascending {
		w.rename(from, heading, release)
		kept := markdown.WithLF(from.Heading.In(w.Source)) + "\n" + w.leaveBehind(from, content, 0)
		w.insertAfter(from.End(), strings.TrimSpace(kept)+"\n")
		return true
	}
	gap := w.style.afterHeading
	if heading.hasLinesBelow() {
		gap = "\n"
	}
	cut := from.Body[content.first].Start
	w.write(cut, w.separation(cut)+w.leaveBehind(from, content, content.first)+w.ruleAfter(from)+heading.lines()+gap)
	return true
}

// ruleAfter returns the horizontal rule that closes a section, to close what is left of it.
func (w *headingWriter) ruleAfter(section *outline.Release) string {
	if len(section.Tail) == 0 || section.Tail[0].Kind != markdown.Break {
		return ""
	}
	return section.Tail[0].Text.In(w.Source) + "\n\n"
}

// division tells what becomes of the blocks of an unreleased section, by their offsets.
type division struct {
	// first is the index of the first block that goes into the release, or -1.
	first int
	// later are the entries that stay, and needed the headings that they stand under.
	later, needed map[int]bool
	// unused are the headings with nothing for the release under them.
	unused map[int]bool
	// template is set where headings wait, empty, for the next entries.
	template bool
}

func (w *headingWriter) divide(from *outline.Release) division {
	c := division{later: map[int]bool{}, needed: map[int]bool{}, unused: map[int]bool{}}
	for _, entry := range from.Entries {
		if w.later(entry) {
			c.later[entry.Start] = true
			for section := entry.Section; section != nil; section = section.Parent {
				c.needed[section.Heading.Start] = true
			}
		}
	}
	line, _ := w.ComparisonLineOf(from)
	goes := func(block markdown.Block) bool {
		return outline.IsContent(block) && block != line.Block && !c.later[block.Start] && !w.IsPlaceholder(block) &&
			!c.unused[block.Start]
	}
	for _, section := range from.Sections {
		c.unused[section.Heading.Start] = true
		c.template = c.template || !section.Filled || slices.ContainsFunc(section.Blocks, w.IsPlaceholder)
		for s := section; s != nil && slices.ContainsFunc(section.Blocks, goes); s = s.Parent {
			c.unused[s.Heading.Start] = false
		}
	}
	c.first = slices.IndexFunc(from.Body, goes)
	return c
}

// leaveBehind returns what Unreleased keeps of its blocks from start on, and
// takes the later entries and the unused headings out of the release.
func (w *headingWriter) leaveBehind(from *outline.Release, c division, start int) string {
	var kept []markdown.Block
	gone := make([]bool, len(from.Body))
	for i := start; i < len(from.Body); i++ {
		block := from.Body[i]
		_, isSection := c.unused[block.Start]
		isHint := block.Kind == markdown.Comment && len(kept) > 0 && kept[len(kept)-1] == from.Body[i-1]
		holdsPlace := w.IsPlaceholder(block)
		if c.later[block.Start] || c.needed[block.Start] || holdsPlace || c.template && (isSection || isHint) {
			kept = append(kept, block)
		}
		// A line that only looks like a heading may be a statement, so it takes more to remove it.
		isHeading := block.Kind == markdown.Heading || c.needed[block.Start] ||
			i+1 < len(from.Body) && w.IsPlaceholder(from.Body[i+1])
		gone[i] = c.later[block.Start] || holdsPlace || c.unused[block.Start] && isHeading
	}
	w.remove(from, gone)
	var text strings.Builder
	for i, block := range kept {
		text.WriteString(strings.TrimRight(markdown.WithLF(block.In(w.Source)), "\n") + "\n")
		if block.Kind != markdown.Item || i+1 == len(kept) || kept[i+1].Kind != markdown.Item {
			text.WriteString("\n")
		}
	}
	return text.String()
}

// remove deletes each run of blocks, and the narrower of the gaps around it.
func (w *headingWriter) remove(from *outline.Release, gone []bool) {
	blocks := from.Body
	for first := 0; first < len(blocks); first++ {
		if !gone[first] {
			continue
		}
		last := first
		for last+1 < len(blocks) && gone[last+1] {
			last++
		}
		span := markdown.Span{Start: from.Heading.End, End: blocks[last].End}
		if first > 0 {
			span.Start = blocks[first-1].End
		}
		if last+1 < len(blocks) && blocks[last+1].Start-span.End < blocks[first].Start-span.Start {
			span = markdown.Span{Start: blocks[first].Start, End: blocks[last+1].Start}
		}
		w.replace(span, "")
		first = last
	}
}

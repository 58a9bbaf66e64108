package changelog

import (
	"maps"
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
// So does one for a lower version, as that will never come, and a plain one in a project that keeps none
// at its releases, unless they still have entries to hold.
func (w *headingWriter) renames(planned *outline.Release, release Release) bool {
	goes := planned.Version.Text != "" || w.habits.dropsUnreleased && release.parsed().Stable()
	return planned.Is(release.parsed()) || goes && !slices.ContainsFunc(planned.Entries, w.later)
}

// rename gives a section the release's heading.
func (w *headingWriter) rename(from *outline.Release, heading heading, release Release) {
	if line, ok := w.ComparisonLineOf(from); ok {
		w.replace(line.Text, line.Between(w.Source, line.From, release.tag()))
		heading.comparison = ""
	}
	span := markdown.Span{Start: from.Heading.Start, End: max(from.Heading.End, from.DateLine.End)}
	if heading.hasLinesBelow() && !blankAt(w.File, span.End) {
		heading.comparison += "\n"
	}
	w.replace(span, heading.lines())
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
	w.left += content.left
	if content.first < 0 {
		return false
	}
	w.moved += content.moved
	if w.ascending {
		w.rename(from, heading, release)
		kept := markdown.WithLF(from.Heading.In(w.Source)) + "\n" + w.leaveBehind(from, content, 0)
		w.insertAfter(from.End(), strings.TrimSpace(kept)+"\n")
		return true
	}
	cut := from.Body[content.first].Start
	kept := w.leaveBehind(from, content, content.first)
	if kept == "" && content.first == len(w.Opening(from)) {
		kept = w.habits.blank
	}
	if kept == "" || kept != w.habits.blank {
		kept = w.separation(cut) + kept
	}
	w.write(cut, kept+w.ruleAfter(from)+heading.lines()+w.gapBelow(heading))
	return true
}

// gapBelow returns what parts a heading from the notes that it is put above.
func (w *headingWriter) gapBelow(heading heading) string {
	if heading.hasLinesBelow() {
		return "\n"
	}
	return w.style.afterHeading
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
	// moved counts the entries that go, and left those that stay as later work.
	moved, left int
	// later are the blocks that stay, and needed the headings that they stand under.
	later, needed map[int]bool
	// unused are the headings with nothing for the release under them.
	unused map[int]bool
	// template is set where headings wait, empty, for the next entries.
	template bool
}

func (w *headingWriter) divide(from *outline.Release) division {
	c := division{later: map[int]bool{}, needed: map[int]bool{}, unused: map[int]bool{}}
	maps.Copy(c.later, w.habits.standing)
	for _, entry := range from.Entries {
		switch {
		case c.later[entry.Start]:
		case w.later(entry):
			c.later[entry.Start], c.left = true, c.left+1
		default:
			c.moved++
		}
	}
	for _, section := range from.Sections {
		stays := slices.ContainsFunc(section.Blocks, func(block markdown.Block) bool { return c.later[block.Start] })
		for s := section; s != nil && stays; s = s.Parent {
			c.needed[s.Heading.Start] = true
		}
	}
	line, _ := w.ComparisonLineOf(from)
	goes := func(block markdown.Block) bool {
		return outline.IsContent(block) && block != line.Block && block != from.DateLine && !c.later[block.Start] &&
			!w.IsPlaceholder(block) && !c.unused[block.Start]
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

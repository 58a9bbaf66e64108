package splice

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
)

// planned returns the unreleased section whose entries belong to the release, or nil.
func (o *opener) planned(release Release, newest bool) *outline.Release {
	if release.unreleased() {
		return nil
	}
	var found *outline.Release
	for _, section := range o.releases {
		switch {
		case !section.Unreleased:
		case section.Is(release.Version):
			return section
		case newest && found == nil && section.Version.Compare(release.Version) < 0:
			found = section
		}
	}
	return found
}

// takeOver turns an unreleased section's content into the release by putting
// the heading above it. It reports false if there is nothing to take.
func (o *opener) takeOver(from *outline.Release, release Release, heading string) bool {
	if from.Is(release.Version) {
		o.replace(from.Heading.Span, heading)
		o.renamed++
		return true
	}
	content := o.sort(from, release.Later)
	if content.first < 0 {
		return false
	}
	o.moved += len(from.Entries) - len(content.later)
	if o.ascending {
		o.replace(from.Heading.Span, heading)
		o.insertAfter(from.End(), strings.TrimSpace(markdown.WithLF(from.Heading.In(o.Source))+"\n"+o.leaveBehind(from, content, 0))+"\n")
		return true
	}
	cut := from.Body[content.first].Start
	o.write(cut, o.separation(cut)+o.leaveBehind(from, content, content.first)+heading+o.style.afterHeading)
	return true
}

// content sorts the blocks of an unreleased section, by their offsets.
type content struct {
	// first is the index of the first block that goes into the release, or -1.
	first int
	// later are the entries that stay, and needed the headings that they stand under.
	later, needed map[int]bool
	// vacant are the headings with nothing for the release under them.
	vacant map[int]bool
	// template is set where headings wait, empty, for the next entries.
	template bool
}

func (o *opener) sort(from *outline.Release, later []int) content {
	c := content{later: map[int]bool{}, needed: map[int]bool{}, vacant: map[int]bool{}}
	for _, entry := range from.Entries {
		cited := o.Cited(entry.Text)
		if len(cited) > 0 && !slices.ContainsFunc(cited, func(pr int) bool { return !slices.Contains(later, pr) }) {
			c.later[entry.Start] = true
			for section := entry.Section; section != nil; section = section.Parent {
				c.needed[section.Heading.Start] = true
			}
		}
	}
	goes := func(block markdown.Block) bool {
		return outline.IsContent(block) && !c.later[block.Start] && !o.SaysNothing(block) && !c.vacant[block.Start]
	}
	for _, section := range from.Sections {
		c.vacant[section.Heading.Start] = true
		c.template = c.template || !section.Filled
		for s := section; s != nil && slices.ContainsFunc(section.Blocks, goes); s = s.Parent {
			c.vacant[s.Heading.Start] = false
		}
	}
	c.first = slices.IndexFunc(from.Body, goes)
	return c
}

// leaveBehind returns what Unreleased keeps of its blocks from start on, and
// takes the later entries and the vacant headings out of the release.
func (o *opener) leaveBehind(from *outline.Release, c content, start int) string {
	var kept []markdown.Block
	gone := make([]bool, len(from.Body))
	for i := start; i < len(from.Body); i++ {
		block := from.Body[i]
		_, isSection := c.vacant[block.Start]
		isHint := block.Kind == markdown.Comment && len(kept) > 0 && kept[len(kept)-1] == from.Body[i-1]
		if c.later[block.Start] || c.needed[block.Start] || c.template && (isSection || isHint) {
			kept = append(kept, block)
		}
		gone[i] = c.later[block.Start] || c.vacant[block.Start] && (block.Kind == markdown.Heading || c.needed[block.Start])
	}
	o.remove(from, gone)
	var text strings.Builder
	for i, block := range kept {
		text.WriteString(strings.TrimRight(markdown.WithLF(block.In(o.Source)), "\n") + "\n")
		if block.Kind != markdown.Item || i+1 == len(kept) || kept[i+1].Kind != markdown.Item {
			text.WriteString("\n")
		}
	}
	return text.String()
}

// remove deletes each run of blocks, and the narrower of the gaps around it.
func (o *opener) remove(from *outline.Release, gone []bool) {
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
		o.replace(span, "")
		first = last
	}
}

// relinkUnreleased makes Unreleased's comparison start at the new release.
func (o *opener) relinkUnreleased(release Release) {
	url, ok := o.URLOf(o.unreleased)
	if !ok || o.unreleased.Is(release.Version) {
		return
	}
	written := url.In(o.Source)
	if comparison, ok := outline.ParseComparison(written); ok {
		comparison.From = release.tag()
		o.replace(url, comparison.String())
	} else if base, ok := strings.CutSuffix(written, "/commits/HEAD"); ok {
		o.replace(url, base+"/compare/"+release.tag()+"...HEAD")
	}
}

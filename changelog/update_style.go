package changelog

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// style is how a file's recent releases are spaced. Gaps are blank lines, each "\n".
type style struct {
	betweenReleases, afterHeading           string
	beforeSection, afterSection, afterEntry string
	bullet                                  string
	// nestedBullet is that of the entries under a section that is itself a bullet.
	nestedBullet string
	// width is where entries are wrapped, or 0.
	width int
	marks marks
	// numbers is nil where citations are linked inline.
	numbers *numberLinks
	// recent are the releases that it is taken from, newest first.
	recent []*outline.Release
}

func styleOf(h series) style {
	s := style{betweenReleases: "\n", afterHeading: "\n", beforeSection: "\n", afterSection: "\n", bullet: "- "}
	f, released := h.File, outline.Released(outline.NewestFirst(h.releases))
	s.recent = slices.Clone(released[:min(len(released), maxNeighbours)])
	if unreleased := outline.Pending(h.releases); unreleased != nil {
		s.recent = append(s.recent, unreleased)
	}
	var votes styleVotes
	for _, release := range s.recent {
		var own styleVotes
		own.count(f, release)
		votes.add(own)
	}
	votes.elect(&s)
	s.width, s.marks = widthOf(f, s.recent), marksOf(f, s.recent)
	s.numbers = numberLinksOf(f, s.recent)
	if len(released) > 1 && released[0].Start < released[1].Start {
		between := markdown.WithLF(f.Source[released[0].End():released[1].Start])
		if strings.HasPrefix(between, "\n") && len(between) < 200 && strings.Trim(between, "\n -*_") == "" {
			s.betweenReleases = between
		}
	}
	return s
}

// widthOf returns the width that the releases' entries keep to, or 0. They show one by being wrapped, or by all
// fitting the usual limit where there are many. As for markdownlint, a last word may reach beyond it.
func widthOf(f *outline.File, releases []*outline.Release) int {
	const narrowest, manyLines = 72, 20
	var lengths, breaks []int // of each line, and up to its last space
	wrapped := 0
	for _, release := range releases {
		for _, entry := range release.Entries {
			for _, paragraph := range f.Paragraphs(entry.Text) {
				lines := strings.Split(markdown.WithLF(f.Source[f.LineAt(paragraph.Start).Start:paragraph.End]), "\n")
				for i, line := range lines {
					length := utf8.RuneCountInString(line)
					lengths, breaks = append(lengths, length), append(breaks, length-len(line)+strings.LastIndex(line, " "))
					if i+1 < len(lines) && length+len(strings.TrimSpace(lines[i+1])) > narrowest {
						wrapped++
					}
				}
			}
		}
	}
	for _, limit := range []int{80, 100, 120} {
		over := len(sliceutil.Filter(breaks, func(at int) bool { return at >= limit }))
		if wrapped > 1 && over*4 <= wrapped {
			return slices.Max(append(sliceutil.Filter(lengths, func(length int) bool { return length <= limit }), narrowest))
		}
		if over == 0 && limit == 80 && len(lengths) >= manyLines {
			return limit
		}
	}
	return 0
}

// bulletIn returns the bullet of a new section's entries.
func (s style) bulletIn(section targetSection) string {
	if markdown.IsListItem(section.heading) {
		return s.nestedBullet
	}
	return s.bullet
}

// styleVotes counts the ways in which releases write each thing.
type styleVotes struct {
	afterHeading, beforeSection, afterSection, afterEntry, bullet, nestedBullet votes[string]
}

// votes keeps the first hundred, so that a style that has changed follows the newest releases.
type votes[T comparable] []T

func (v *votes[T]) cast(vote T) {
	if len(*v) < 100 {
		*v = append(*v, vote)
	}
}

func (v votes[T]) elect(winner *T) {
	if len(v) > 0 {
		*winner, _ = sliceutil.Commonest(v, func(vote T) T { return vote })
	}
}

func (b *styleVotes) count(f *outline.File, release *outline.Release) {
	isSection := map[int]bool{}
	for _, section := range release.Sections {
		isSection[section.Heading.Start] = true
	}
	previous := release.Heading
	for i, block := range release.Body {
		gap := strings.Repeat("\n", min(2, f.Line(block.Start)-f.Line(previous.End-1)-1))
		switch {
		case block == release.DateLine:
		case i == 0:
			b.afterHeading.cast(gap)
		case isSection[previous.Start]:
			b.afterSection.cast(gap)
		case isSection[block.Start]:
			b.beforeSection.cast(gap)
		case previous.Kind == markdown.Item && block.Kind == markdown.Item:
			b.afterEntry.cast(gap)
		}
		previous = block
	}
	for _, entry := range release.Entries {
		if entry.Kind == markdown.Item && !entry.Section.Under(classify.Contributors) {
			if s := entry.Section; s != nil && s.Heading.Level == outline.LabelLevel {
				b.bullet.cast(bulletOf(f, s.Heading))
				b.nestedBullet.cast(bulletOf(f, entry.Block))
			} else {
				b.bullet.cast(bulletOf(f, entry.Block))
			}
		}
	}
}

// add takes an older release's votes only where the newer ones have too few to go by.
func (b *styleVotes) add(older styleVotes) {
	const enough = 3
	theirs := older.all()
	for i, own := range b.all() {
		// One entry shows the bullet, where a stray blank line shows nothing.
		isBullet := own == &b.bullet || own == &b.nestedBullet
		if len(*own) == 0 || len(*own) < enough && !isBullet {
			*own = append(*own, *theirs[i]...)
		}
	}
}

func (b *styleVotes) all() []*votes[string] {
	return []*votes[string]{&b.afterHeading, &b.beforeSection, &b.afterSection, &b.afterEntry, &b.bullet, &b.nestedBullet}
}

func (b *styleVotes) elect(s *style) {
	b.afterHeading.elect(&s.afterHeading)
	b.beforeSection.elect(&s.beforeSection)
	b.afterSection.elect(&s.afterSection)
	b.afterEntry.elect(&s.afterEntry)
	b.bullet.elect(&s.bullet)
	s.nestedBullet = "  " + s.bullet
	b.nestedBullet.elect(&s.nestedBullet)
}

// bulletOf returns an item's indentation and marker, and the spaces after it.
func bulletOf(f *outline.File, item markdown.Block) string {
	bullet := f.Source[item.Start:item.Text.Start]
	if marked := strings.TrimRight(bullet, " \t\r\n"); strings.ContainsAny(bullet, "\t\r\n") ||
		len(bullet) == len(marked) || len(bullet)-len(marked) > 4 {
		return marked + " "
	}
	return bullet
}

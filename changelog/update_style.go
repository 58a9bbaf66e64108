package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// style is how a file's recent releases are spaced. Gaps are blank lines, each "\n".
type style struct {
	betweenReleases, afterHeading           string
	beforeSection, afterSection, afterEntry string
	bullet                                  string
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
		votes.count(f, release)
	}
	votes.elect(&s)
	if len(released) > 1 && released[0].Start < released[1].Start {
		between := markdown.WithLF(f.Source[released[0].End():released[1].Start])
		if strings.HasPrefix(between, "\n") && len(between) < 200 && strings.Trim(between, "\n -*_") == "" {
			s.betweenReleases = between
		}
	}
	return s
}

// styleVotes counts the ways in which releases write each thing.
type styleVotes struct {
	afterHeading, beforeSection, afterSection, afterEntry, bullet votes[string]
}

// votes keeps the first hundred, so that a style that has changed follows the newest releases.
type votes[T comparable] []T

func (v *votes[T]) cast(vote T) {
	if len(*v) < 100 {
		*v = append(*v, vote)
	}
}

func (v votes[T]) elect(winner *T) {
	counts, most := map[T]int{}, 0
	for _, vote := range v {
		if counts[vote]++; counts[vote] > most {
			*winner, most = vote, counts[vote]
		}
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
			b.bullet.cast(bulletOf(f, entry.Block))
		}
	}
}

func (b *styleVotes) elect(s *style) {
	b.afterHeading.elect(&s.afterHeading)
	b.beforeSection.elect(&s.beforeSection)
	b.afterSection.elect(&s.afterSection)
	b.afterEntry.elect(&s.afterEntry)
	b.bullet.elect(&s.bullet)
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

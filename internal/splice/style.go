package splice

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
)

// style is how a file's recent releases are written. Gaps are blank lines, each "\n".
type style struct {
	betweenReleases, afterHeading           string
	beforeSection, afterSection, afterEntry string
	bullet                                  string
	// parenthesized and unlinked say how pull requests are cited.
	parenthesized, unlinked bool
	// sample is the recent entries, newest first.
	sample []sampled
}

// sampled is an entry with what it takes to write another beside it.
type sampled struct {
	// section is nil for an entry that stands directly under its release.
	section *outline.Section
	// heading writes the section's heading with other text; text is its own.
	heading func(text string) string
	text    string
	tag     string
}

func styleOf(f *outline.File, released []*outline.Release, unreleased *outline.Release) style {
	s := style{betweenReleases: "\n", afterHeading: "\n", beforeSection: "\n", afterSection: "\n", bullet: "- "}
	recent := released[:min(len(released), neighbours)]
	if unreleased != nil {
		recent = append(slices.Clone(recent), unreleased)
	}
	var votes ballot
	for _, release := range recent {
		s.sample = append(s.sample, sampleOf(f, release)...)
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

// within returns the style for adding to one release, whose own sections come first.
func (s style) within(f *outline.File, release *outline.Release) style {
	s.sample = append(sampleOf(f, release), s.sample...)
	return s
}

func sampleOf(f *outline.File, release *outline.Release) []sampled {
	var sample []sampled
	for _, entry := range release.Entries {
		section := entry.Section
		if section.Under(outline.Contributors) || section.Under(outline.Images) || section != nil && section.Parent.Under(outline.Dependencies) {
			continue
		}
		one := sampled{section: section, tag: f.TagOf(entry)}
		if section != nil {
			one.text = section.Heading.Text.In(f.Source)
			one.heading = func(text string) string { return retitle(f, section.Heading, text) }
		}
		sample = append(sample, one)
	}
	return sample
}

// ballot counts the ways in which releases write each thing.
type ballot struct {
	afterHeading, beforeSection, afterSection, afterEntry, bullet votes[string]
	parenthesized, unlinked                                       votes[bool]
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

func (b *ballot) count(f *outline.File, release *outline.Release) {
	isSection := map[int]bool{}
	for _, section := range release.Sections {
		isSection[section.Heading.Start] = true
	}
	previous := release.Heading
	for i, block := range release.Body {
		gap := strings.Repeat("\n", min(2, f.Line(block.Start)-f.Line(previous.End-1)-1))
		switch {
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
		if entry.Kind == markdown.Item && !entry.Section.Under(outline.Contributors) {
			b.bullet.cast(bulletOf(f, entry.Block))
			b.countCitation(entry.Text.In(f.Prose))
		}
	}
}

func (b *ballot) countCitation(text string) {
	at := strings.LastIndex(text, "#")
	if strings.Contains(text, "/pull/") || strings.Contains(text, "/issues/") {
		b.unlinked.cast(false)
	}
	if at < 1 || at+1 == len(text) || text[at+1] < '1' || text[at+1] > '9' {
		return
	}
	lead := strings.TrimSuffix(text[:at], `\`)
	b.unlinked.cast(!strings.HasSuffix(lead, "["))
	b.parenthesized.cast(strings.LastIndex(lead, "(") > strings.LastIndex(lead, ")"))
}

func (b *ballot) elect(s *style) {
	b.afterHeading.elect(&s.afterHeading)
	b.beforeSection.elect(&s.beforeSection)
	b.afterSection.elect(&s.afterSection)
	b.afterEntry.elect(&s.afterEntry)
	b.bullet.elect(&s.bullet)
	b.parenthesized.elect(&s.parenthesized)
	b.unlinked.elect(&s.unlinked)
}

// bulletOf returns an item's indentation and marker, and the spaces after it.
func bulletOf(f *outline.File, item markdown.Block) string {
	bullet := f.Source[item.Start:item.Text.Start]
	if marked := strings.TrimRight(bullet, " \t\r\n"); strings.ContainsAny(bullet, "\t\r\n") || len(bullet) == len(marked) || len(bullet)-len(marked) > 4 {
		return marked + " "
	}
	return bullet
}

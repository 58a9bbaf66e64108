// Package precedent applies what `relnotes learn` found in a project's past notes: which changes the
// project lists, and under which heading.
package precedent

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
)

// MissCost is how many extra lines are as bad as one missing change.
const MissCost = 5

// Model is what was learned about one component.
type Model struct {
	Component string `yaml:"component,omitempty"`
	// From says which past it was learned from.
	From string `yaml:"from"`
	// Listing is empty where the built-in rules do as well.
	Listing  Weights   `yaml:"listing,omitempty"`
	Sections []Section `yaml:"sections,omitempty"`
	// OmitsRepeats is set where minor releases leave out what the line before has shipped in patches.
	OmitsRepeats bool `yaml:"omits-repeated-backports,omitempty"`
}

// Section is one of the project's headings or tags, and what speaks for it.
type Section struct {
	Title   string  `yaml:"title"`
	Weights Weights `yaml:"weights"`
}

// Validate refuses a title that can't be a heading.
func (s Section) Validate() error {
	if strings.TrimSpace(s.Title) == "" || strings.ContainsAny(s.Title, "\r\n") {
		return errors.New("a section needs a title on one line")
	}
	return nil
}

// Weights are a logistic regression: those of a change's traits add up to the log of the odds.
type Weights map[string]Weight

// Weight is what one trait counts for, and the record behind it: Yes of Of past changes with the trait.
type Weight struct {
	Value   float64
	Yes, Of int
}

func (w Weights) score(traits []string) (sum float64) {
	for _, trait := range traits {
		sum += w[trait].Value
	}
	return sum
}

// Lists reports whether the project is likely enough to list a change with these traits.
func (m *Model) Lists(traits []string) bool { return m.Listing.score(traits) >= -math.Log(MissCost) }

// WhyListed gives the strongest evidence for what Lists said.
func (m *Model) WhyListed(traits []string, listed bool) string {
	if listed {
		return m.Listing.evidence(traits, 1, "changes", "were listed")
	}
	return m.Listing.evidence(traits, -1, "changes", "were left out")
}

// SectionOf returns the likeliest section that suits a change, or nil.
func (m *Model) SectionOf(c Change, traits []string) (best *Section) {
	highest := math.Inf(-1)
	for i, section := range m.Sections {
		if score := section.Weights.score(traits); score > highest && c.suits(classify.TopicOf(section.Title)) {
			best, highest = &m.Sections[i], score
		}
	}
	return best
}

// suits keeps a guess from overruling a declared kind, and from claiming or hiding a security fix or a break.
func (c Change) suits(topic classify.Topic) bool {
	if c.Breaking || topic == classify.Breaking || (topic == classify.Security) != (c.Kind == classify.Security) {
		return false
	}
	if topic == classify.Dependencies || c.Dependency {
		return topic == classify.Dependencies && c.Dependency
	}
	return c.KindGuessed || !topic.Kind() || topic == c.Kind || topic == classify.Changed
}

// Why gives the strongest evidence for the section.
func (s *Section) Why(traits []string) string {
	return s.Weights.evidence(traits, 1, "entries for changes", "stood there")
}

// evidence cites the two traits that pull hardest in a direction, 1 or -1, or else the record of all changes.
func (w Weights) evidence(traits []string, direction float64, subject, verb string) string {
	agreeing := func(weight Weight) int {
		if direction < 0 {
			return weight.Of - weight.Yes
		}
		return weight.Yes
	}
	pull := func(trait string) float64 { return w[trait].Value * direction }
	strongest := slices.DeleteFunc(slices.Clone(traits), func(trait string) bool {
		// A weight only corrects the others, so it may run against the trait's own record.
		aboveAverage := agreeing(w[trait])*w[AllChanges].Of > agreeing(w[AllChanges])*w[trait].Of
		return pull(trait) <= 0 || !aboveAverage
	})
	slices.SortStableFunc(strongest, func(a, b string) int { return cmp.Compare(pull(b), pull(a)) })
	if len(strongest) == 0 {
		strongest = []string{AllChanges}
	}
	var sentences []string
	for _, trait := range strongest[:min(2, len(strongest))] {
		sentences = append(sentences,
			fmt.Sprintf("%d of %d past %s %s %s", agreeing(w[trait]), w[trait].Of, subject, trait, verb))
	}
	return strings.Join(sentences, "; ")
}

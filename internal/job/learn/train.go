package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// The priors start each regression from the built-in rules' answer.
const rulesPrior, kindPrior, sectionPrior = 1.0, 1.5, -2.0

// train learns from examples, which are newest first.
func train(examples []example) precedent.Model {
	prior := map[string]float64{precedent.RulesTrait(""): rulesPrior}
	for _, reason := range classify.Guesses() {
		prior[precedent.RulesTrait(reason)] = -rulesPrior
	}
	model := precedent.Model{Listing: fit(examples, func(e example) bool { return e.listed }, prior)}
	titles := sectionsOf(examples)
	placed := sliceutil.Filter(examples, func(e example) bool {
		return slices.ContainsFunc(titles, e.isUnder)
	})
	for _, title := range titles {
		prior := map[string]float64{precedent.AllChanges: sectionPrior}
		if topic := classify.TopicOf(title); topic.Kind() {
			prior[precedent.KindTrait(topic)] = kindPrior
		}
		weights := fit(placed, func(e example) bool { return e.isUnder(title) }, prior)
		model.Sections = append(model.Sections, precedent.Section{Title: title, Weights: weights})
	}
	return model
}

// sectionKey makes one section of "Bug fixes" and "Fixed", or of "CHANGE" and "Changed".
// "Enhancements" and "Changed" stay two.
func sectionKey(title string) string {
	if topic := classify.TopicOf(title); topic.Kind() && topic != classify.Changed {
		return string(topic)
	}
	return strings.TrimRight(classify.NameOf(title), "sd")
}

func (e example) isUnder(title string) bool {
	return e.section != "" && e.sectionKey == sectionKey(title)
}

// isBreakingHeading is generous, since no guess may put an entry under such a heading.
func isBreakingHeading(title string) bool {
	return classify.TopicOf(title) == classify.Breaking || strings.Contains(classify.NameOf(title), "break") ||
		slices.Contains(classify.TopicsIn(title), classify.Breaking)
}

// sectionsOf returns the sections that several releases use, in their newest spelling and in the order in
// which the notes have them. It returns none if most entries stand under no such section.
func sectionsOf(examples []example) []string {
	const mostSections = 12
	type use struct {
		title    string
		releases map[int]bool
		entries  int
		// place adds up how far down the notes its entries stand.
		place float64
	}
	var uses []*use
	for _, e := range examples {
		// Highlights repeat other sections' entries, and a heading with a version is one release's.
		if e.section == "" || e.isUnder("highlights") || strings.ContainsAny(e.section, "0123456789") ||
			isBreakingHeading(e.section) {
			continue
		}
		at := slices.IndexFunc(uses, func(u *use) bool { return e.isUnder(u.title) })
		if at < 0 {
			at, uses = len(uses), append(uses, &use{title: e.section, releases: map[int]bool{}})
		}
		uses[at].releases[e.release] = true
		uses[at].entries++
		uses[at].place += e.place
	}
	uses = slices.DeleteFunc(uses, func(u *use) bool { return len(u.releases) < 2 })
	slices.SortStableFunc(uses, func(a, b *use) int { return cmp.Compare(b.entries, a.entries) })
	uses = uses[:min(len(uses), mostSections)]
	slices.SortStableFunc(uses, func(a, b *use) int {
		return cmp.Compare(a.place/float64(a.entries), b.place/float64(b.entries))
	})
	var titles []string
	placed := 0
	for _, u := range uses {
		titles, placed = append(titles, u.title), placed+u.entries
	}
	if placed*2 < countListed(examples) || len(titles) < 2 {
		return nil
	}
	return titles
}

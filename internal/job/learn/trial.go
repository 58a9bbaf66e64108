package learn

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/precedent"
)

// The least that a trial needs: changes to learn from, changes to test on, and listed ones among each.
const minToLearn, minToTest, minListed = 40, 15, 5

// maxToTest is reached by whole releases.
const maxToTest = 150

// holdOutNewest sets aside the newest releases, about a quarter of the changes.
// ok is false if either part is too small.
func holdOutNewest(examples []example) (newest, older []example, ok bool) {
	end := min(len(examples), max(minToTest, min(maxToTest, len(examples)/4)))
	for end < len(examples) &&
		(examples[end].release == examples[end-1].release || countListed(examples[:end]) < minListed) {
		end++
	}
	newest, older = examples[:end], examples[end:]
	return newest, older, len(older) >= minToLearn && countListed(older) >= minListed
}

func countListed(examples []example) (n int) {
	for _, e := range examples {
		if e.listed {
			n++
		}
	}
	return n
}

// score is how one way of deciding agrees with the past notes.
type score struct {
	found, missed, extra int
	// sameHeading counts among the trial's placed.
	sameHeading int
}

func (s *score) add(lists, listed bool) {
	switch {
	case lists && listed:
		s.found++
	case listed:
		s.missed++
	case lists:
		s.extra++
	}
}

func (s score) cost() int { return precedent.MissCost*s.missed + s.extra }

// trial is a model's result on releases that it has not seen, beside the built-in rules'.
type trial struct {
	rules, learned score
	// placed counts the entries that stand under a heading.
	placed int
}

func runTrial(model precedent.Model, examples []example) trial {
	var t trial
	for _, e := range examples {
		t.rules.add(e.Omitted == "", e.listed)
		t.learned.add(e.Protected || model.Lists(e.traits), e.listed)
		if e.section == "" || e.Breaking {
			continue
		}
		t.placed++
		byKind := e.isUnder(string(e.Kind))
		if byKind {
			t.rules.sameHeading++
		}
		section := model.SectionOf(e.Change, e.traits)
		if section == nil && byKind || section != nil && e.isUnder(section.Title) {
			t.learned.sameHeading++
		}
	}
	return t
}

// listsBetter also wants most of what the rules find: where few changes are listed, listing none costs least.
func (t trial) listsBetter() bool {
	return t.learned.cost() < t.rules.cost() && 4*t.learned.found >= 3*t.rules.found
}

func (t trial) placesBetter() bool { return t.learned.sameHeading > t.rules.sameHeading }

func (t trial) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	row := func(name string, share func(score) (part, whole int)) {
		cells := []string{"", name}
		for _, s := range []score{t.rules, t.learned} {
			part, whole := share(s)
			if whole == 0 {
				return
			}
			cells = append(cells, fmt.Sprintf("%.0f%% (%d of %d)", 100*float64(part)/float64(whole), part, whole))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	fmt.Fprintln(table, "\t\tbuilt-in rules\tlearned")
	row("recall", func(s score) (int, int) { return s.found, s.found + s.missed })
	row("precision", func(s score) (int, int) { return s.found, s.found + s.extra })
	row("same heading", func(s score) (int, int) { return s.sameHeading, t.placed })
	_ = table.Flush() // a strings.Builder can't fail
	return out.String()
}

func describe(examples []example) string {
	releases := len(slices.CompactFunc(slices.Clone(examples), func(a, b example) bool {
		return a.release == b.release
	}))
	return report.Count(len(examples), "change", "changes") + " in " + report.Count(releases, "release", "releases")
}

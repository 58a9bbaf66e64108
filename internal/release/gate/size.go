package gate

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// entriesForBump returns the entries that decide the bump. A line that only repeats a generated
// entry is not among them, so that writing the changelog does not change the next version.
func (c Candidate) entriesForBump() (entries []changelog.Entry) {
	for _, entry := range c.Entries()[:len(c.Written)] {
		needs := c.Policy.Needs(c.Previous, entry)
		if !slices.ContainsFunc(c.Generated, func(e changelog.Entry) bool {
			// Under a heading such as Minor Changes, a deprecation reads back as an addition.
			alike := needs > changelog.Patch && needs == c.Policy.Needs(c.Previous, e)
			return repeats(entry, e) || alike && sameChange(entry, e)
		}) {
			entries = append(entries, entry)
		}
	}
	return append(entries, c.Generated...)
}

func repeats(written, generated changelog.Entry) bool {
	return sameChange(written, generated) && (generated.Breaking || !written.Breaking) &&
		(written.Kind == generated.Kind || generated.Bump != 0)
}

// largestBump returns the largest bump that the entries need, and those that need it, breaking ones first.
func (c Candidate) largestBump(entries []changelog.Entry) (bump changelog.Bump, deciding []changelog.Entry) {
	for _, entry := range entries {
		needs := c.Policy.Needs(c.Previous, entry)
		if needs > bump {
			bump, deciding = needs, nil
		}
		switch {
		case needs < bump, slices.ContainsFunc(deciding, func(other changelog.Entry) bool {
			return sameChange(entry, other) && (other.Breaking || !entry.Breaking) &&
				(!isGuess(other) || isGuess(entry))
		}):
		case entry.Breaking:
			deciding = slices.Insert(deciding, 0, entry)
		default:
			deciding = append(deciding, entry)
		}
	}
	return bump, deciding
}

func isGuess(entry changelog.Entry) bool {
	return entry.KindGuessed && entry.Bump == 0 && !entry.Breaking && !entry.Dependency
}

// decisions finds the decision behind an entry.
type decisions []*notes.Decision

// behind returns nil for an entry that a person wrote, or gave another kind or a breaking mark.
func (ds decisions) behind(entry changelog.Entry) *notes.Decision {
	for _, d := range ds {
		if slices.ContainsFunc(d.Entries, func(own changelog.Entry) bool {
			return citesSame(own.Refs, entry.Refs) && own.Kind == entry.Kind && own.Breaking == entry.Breaking
		}) {
			return d
		}
	}
	return nil
}

// declared keeps the entries of fragments, and those that a person wrote or changed.
func (ds decisions) declared(entries []changelog.Entry) []changelog.Entry {
	return sliceutil.Filter(entries, func(entry changelog.Entry) bool {
		d := ds.behind(entry)
		return d == nil || d.Fragment
	})
}

func (ds decisions) hasFragments() bool {
	return slices.ContainsFunc(ds, func(d *notes.Decision) bool { return d.Fragment && d.Omitted == "" })
}

// isChore is true for an entry that users would not miss if its release waited.
func (ds decisions) isChore(entry changelog.Entry) bool {
	d := ds.behind(entry)
	if d == nil || d.Written || entry.Breaking || entry.Bump != 0 || entry.Kind == changelog.Security {
		return false
	}
	typ := classify.ParseTitle(d.Change.Title).Type
	plainBump := entry.Dependency && (entry.KindGuessed || entry.Kind == changelog.Changed)
	return typ == "chore" || typ == "build" || plainBump
}

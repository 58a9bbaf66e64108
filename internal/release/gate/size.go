package gate

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
)

// EntriesForBump returns the entries that decide the bump. A line that only repeats a generated
// entry is not among them, so that writing the changelog does not change the next version.
func (c Candidate) EntriesForBump() (entries []changelog.Entry) {
	for _, entry := range c.Entries()[:len(c.Written)] {
		needs := c.Policy.Needs(c.Previous, entry)
		if !slices.ContainsFunc(c.Generated, func(e changelog.Entry) bool {
			// Under a heading such as Minor Changes, a deprecation reads back as an addition.
			alike := needs > changelog.Patch && needs == c.Policy.Needs(c.Previous, e)
			return repeats(entry, e) || alike && SameChange(entry, e)
		}) {
			entries = append(entries, entry)
		}
	}
	return append(entries, c.Generated...)
}

func repeats(written, generated changelog.Entry) bool {
	return SameChange(written, generated) && (generated.Breaking || !written.Breaking) &&
		(written.Kind == generated.Kind || generated.Bump != 0)
}

// LargestBump returns the largest bump that the entries need, and those that need it, breaking ones first.
func (c Candidate) LargestBump(entries []changelog.Entry) (bump changelog.Bump, deciding []changelog.Entry) {
	for _, entry := range entries {
		needs := c.Policy.Needs(c.Previous, entry)
		if needs > bump {
			bump, deciding = needs, nil
		}
		switch {
		case needs < bump, slices.ContainsFunc(deciding, func(other changelog.Entry) bool {
			return SameChange(entry, other) && (other.Breaking || !entry.Breaking) &&
				(!IsGuess(other) || IsGuess(entry))
		}):
		case entry.Breaking:
			deciding = slices.Insert(deciding, 0, entry)
		default:
			deciding = append(deciding, entry)
		}
	}
	return bump, deciding
}

// IsGuess reports whether only an entry's wording says how large it is.
func IsGuess(entry changelog.Entry) bool {
	return entry.KindGuessed && entry.Bump == 0 && !entry.Breaking && !entry.Dependency
}

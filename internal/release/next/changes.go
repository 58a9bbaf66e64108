package next

import (
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Changes are those of a component since a release.
type Changes struct {
	// Candidate has their entries, and no Version.
	gate.Candidate
	Decisions decisions
	// Changesets is set where only a fragment calls for a release, even while none is pending.
	Changesets bool
}

// counted returns the entries that call for a release. With none, the error says why.
func (c Changes) counted() ([]changelog.Entry, error) {
	entries, hint := c.EntriesForBump(), "`relnotes explain` shows what was left out"
	if c.Changesets || c.Decisions.hasFragments() {
		entries, hint = c.Decisions.declared(entries), "no changeset is pending"
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%w; %s", ErrNothingToRelease, hint)
	}
	return entries, nil
}

// decisions finds the decision behind an entry.
type decisions []*notes.Decision

// behind returns nil for an entry that a person wrote, or gave another kind or a breaking mark.
func (ds decisions) behind(entry changelog.Entry) *notes.Decision {
	for _, at := range entry.Sources {
		if slices.ContainsFunc(ds[at].Entries, func(own changelog.Entry) bool {
			return own.Kind == entry.Kind && own.Breaking == entry.Breaking
		}) {
			return ds[at]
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

package upgrade

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// lost returns the entries of the earlier version's own branch that the later version
// has in no form. Plain version bumps are left to the comparison of the manifests.
func (j Job) lost(
	ctx context.Context, p upgradePath, behind []*release.Notes,
	inTo, inFrom history.ChangeSet, areas areaFilter,
) (entries []Lost, err error) {
	var finder *history.Finder
	// A fix that was made anew for each branch has only its title in common.
	isLost := func(c *history.Change) bool { return inFrom.Has(c) && !inTo.Has(c) && !inTo.HasTitleOf(c) }
	for _, n := range behind {
		for _, entry := range n.Release.Entries {
			changes := notes.ChangesOf(n.Behind(entry))
			at := slices.IndexFunc(changes, isLost)
			if at < 0 || isBump(n, entry, changes[at]) || !areas.keeps(entry.Area) {
				continue
			}
			if finder == nil {
				if finder, err = j.History.Finder(ctx, []*history.Component{n.Range.Component}); err != nil {
					return nil, err
				}
			}
			restored, err := firstVersionWith(ctx, finder, changes[at], p.onlyInTo)
			if err != nil {
				return nil, err
			}
			entries = append(entries, Lost{entry, restored.Text})
		}
	}
	return entries, nil
}

// isBump is true for a bot's update, and for a person's that is no fix and gives no reason.
func isBump(n *release.Notes, entry changelog.Entry, change *history.Change) bool {
	return entry.Dependency || entry.Kind != changelog.Security && slices.ContainsFunc(n.Decisions,
		func(d *notes.Decision) bool { return d.Change == change && !d.Written && d.IsBump() })
}

// firstVersionWith returns the lowest version above the upgrade's end that has a change, or the zero version.
func firstVersionWith(ctx context.Context, finder *history.Finder, change *history.Change,
	to history.Range) (first version.Version, err error) {
	var locations []history.Location
	if change.Number != 0 {
		locations, err = finder.PullRequest(ctx, change.Number)
	} else {
		locations, err = finder.Commit(ctx, change.Landing.ID)
	}
	if err != nil {
		return first, err
	}
	rewritten, err := finder.SameTitle(ctx, change)
	for _, location := range append(locations, rewritten...) {
		for _, r := range location.Releases {
			v := r.Tag.Version
			later := !to.Unreleased() && v.Order(to.Tag.Version) > 0 && location.Reverted[r.Tag.Name] == ""
			if later && (first.Text == "" || v.Order(first) < 0) {
				first = v
			}
		}
	}
	return first, err
}

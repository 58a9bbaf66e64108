package release

import (
	"slices"

	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// notShipped are the reasons for omitting a change that is not new in the release at all.
var notShipped = []string{
	history.Reverted, history.AlreadyReleased, history.Merge, notes.OutsideComponent, notes.OutsidePath,
}

// ShippedChanges returns the changes whose commits are new in the release, whether or not the notes list them.
// Overrides have no effect on it.
func (n *Notes) ShippedChanges() (changes []*history.Change) {
	for _, decision := range n.Decisions {
		if !slices.Contains(notShipped, decision.Omitted) {
			changes = append(changes, decision.Change)
		}
	}
	return changes
}

package release

import (
	"slices"

	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// ShippedChanges returns the changes whose commits are new in the release, whether or not the notes list them.
// Overrides have no effect on it.
func (n *Notes) ShippedChanges() (changes []*history.Change) {
	absent := []string{history.Reverted, history.AlreadyReleased, history.Merge,
		notes.OutsideComponent, notes.OutsidePath}
	for _, decision := range n.Decisions {
		if !slices.Contains(absent, decision.Omitted) {
			changes = append(changes, decision.Change)
		}
	}
	return changes
}

package release

import (
	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/notes"
)

// Behind returns the decisions on the changes that make one of the release's entries, newest first.
// An entry that a person added has none.
func (n *Notes) Behind(entry changelog.Entry) []*notes.Decision {
	return sliceutil.Map(sliceutil.SortedSet(entry.Sources), func(at int) *notes.Decision { return n.Decisions[at] })
}

package release

import (
	"context"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Polisher has a model choose and word the entries of notes, which it changes in memory. It asks only about the
// changes that no model has seen and that settled, which may be nil, does not accept. A model that fails is no
// error: the changes that it did not get to stay as the rules have them.
type Polisher func(ctx context.Context, n *Notes, settled func(changelog.Refs) bool) (Polished, error)

// Polished is what a Polisher leaves to its caller.
type Polished struct {
	// Writes store the model's edits, so that they are not asked for again.
	Writes []textfile.Change
	// Remarks are lines of safe Markdown for the maintainer, never for readers: that the model failed, and its doubts.
	Remarks []string
}

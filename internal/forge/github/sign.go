package github

import (
	"context"

	"github.com/relnotes/relnotes/ghsource"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
)

var _ forge.Signer = client{}

func (c client) SignCommit(ctx context.Context, commit forge.NewCommit) (forge.SignedCommit, error) {
	signed, err := c.Client.SignCommit(ctx, ghsource.NewCommit{
		Parent: commit.Parent, ParentTree: commit.ParentTree, Tree: commit.Tree, Message: commit.Message,
		Files: sliceutil.Map(commit.Files, func(file forge.File) ghsource.File { return ghsource.File(file) }),
	})
	return forge.SignedCommit(signed), err
}

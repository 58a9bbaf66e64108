package history

import (
	"context"
	"errors"
	"fmt"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
)

// ErrNoPullRequest means that a Source does not know a number.
var ErrNoPullRequest = errors.New("no such pull request")

// Proposed returns the change that a pull request will be once merged, as far as
// the source tells: without commits or files. A backport is one for each original that it names.
func Proposed(ctx context.Context, source forge.PullRequestSource, number int) ([]*Change, error) {
	prs := (&History{Source: source}).newPullRequestCache()
	if err := prs.fetch(ctx, []int{number}); err != nil {
		return nil, err
	}
	pr, known := prs.known[number]
	if !known {
		return nil, fmt.Errorf("#%d: %w; check the number and the repository", number, ErrNoPullRequest)
	}
	change := &Change{PullRequest: pr, Landing: &git.Commit{}}
	s := backportCandidate{change: change, wording: readBackport(change)}
	if err := prs.fetch(ctx, s.wording.certain); err != nil {
		return nil, err
	}
	s.originals = s.wording.certain
	return s.resolve(indexView{index: &index{}}, prs, nil), nil
}

// Package history answers from git what a release holds: its tags and range,
// and the pull requests, backports and reverts among its commits.
package history

import (
	"context"
	"errors"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
)

// ErrShallow refuses a clone whose notes would come out too short.
var ErrShallow = report.Hint(errors.New("this clone is shallow, so changes would be missing"),
	"run `git fetch --unshallow --tags`, or give actions/checkout `fetch-depth: 0`")

// History reads releases from one repository.
type History struct {
	Git    *git.Repo
	Config config.Config
	// Source is nil when git is all there is.
	Source forge.PullRequestSource
	// SourceIsComplete means that a number which Source does not know is no pull request.
	SourceIsComplete bool
	// Links say which repository this is, since only its own numbers count. With the zero value all do.
	Links link.Links
	// Warn is told of what the user should check.
	Warn func(message string)

	whole      *graph
	wholeIndex *index
}

// loadWhole reads every branch and tag, HEAD and the given commits, once.
func (h *History) loadWhole(ctx context.Context, commits ...string) (*graph, error) {
	if h.Git.Shallow {
		return nil, ErrShallow
	}
	if h.whole != nil && !slices.ContainsFunc(commits, func(id string) bool { return h.whole.byID[id] == nil }) {
		return h.whole, nil
	}
	if head, err := h.Git.Resolve(ctx, "HEAD"); err == nil {
		commits = append(commits, head)
	}
	log, err := h.Git.Log(ctx, git.Walk{Everything: true, Include: commits})
	if err != nil {
		return nil, err
	}
	h.whole, h.wholeIndex = newGraph(log), nil
	return h.whole, nil
}

// Contained returns those of tags that commit contains.
func (h *History) Contained(ctx context.Context, tags []Tag, commit string) ([]Tag, error) {
	if h.whole != nil && h.whole.byID[commit] != nil {
		return sliceutil.Filter(tags, func(tag Tag) bool {
			return contains(h.whole.byID[commit], h.whole.byID[tag.Commit])
		}), nil
	}
	commits, err := h.Git.Graph(ctx, onlyInTags(commit, tags))
	outside := newGraph(commits)
	return slices.DeleteFunc(slices.Clone(tags), func(tag Tag) bool { return outside.byID[tag.Commit] != nil }), err
}

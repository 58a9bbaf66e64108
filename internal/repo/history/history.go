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
	// Refs are all of the repository's. A clone of one branch has other work only through its tags.
	git.Refs
	// Source is nil when git is all there is.
	Source forge.PullRequestSource
	// SourceIsComplete means that a number which Source does not know is no pull request.
	SourceIsComplete bool
	// Links say which repository this is, since only its own numbers count. With the zero value all do.
	Links link.Links
	// Warn is told of what the user should check.
	Warn func(message string)
	// Habit, if set, stands in for the config's repeated-backports where that is not given.
	Habit func(*Component) Repeats

	// whole has every commit, and skeleton their ids and parents, once something has needed them.
	whole, skeleton *graph
	wholeIndex      *index
	mentions        map[string][]*node
	// files are kept for later questions, since listing them takes git longest.
	files changedFiles
	// patches has the ids of those that were read, for the same reason.
	patches map[git.Span]string
	// loading add to files those that git was asked for ahead of time.
	loading []func() error
	// walks counts the questions about ancestry that git has answered one by one.
	walks  int
	warned map[string]bool
}

// warnOnce leaves out what it has said before, since ranges overlap and are read again.
func (h *History) warnOnce(messages []string) {
	if h.warned == nil {
		h.warned = map[string]bool{}
	}
	for _, message := range messages {
		if !h.warned[message] {
			h.warned[message] = true
			h.Warn(message)
		}
	}
}

// loadWhole reads every branch and tag, HEAD and the given commits, once.
func (h *History) loadWhole(ctx context.Context, commits ...string) (*graph, error) {
	return h.watchWhole(ctx, commits, func(*git.Commit) {})
}

// watchWhole is loadWhole, and shows each commit to watch as it comes.
func (h *History) watchWhole(ctx context.Context, commits []string, watch func(*git.Commit)) (*graph, error) {
	if h.whole.hasAll(commits) {
		return h.whole, nil
	}
	g, err := h.loadEverything(ctx, func(ctx context.Context, walk git.Walk) (all []*git.Commit, err error) {
		err = h.Git.EachCommit(ctx, walk, func(commit *git.Commit) {
			all = append(all, commit)
			watch(commit)
		})
		return all, err
	}, commits)
	if err == nil {
		h.whole, h.skeleton, h.wholeIndex, h.mentions = g, g, nil, nil
	}
	return h.whole, err
}

// loadSkeleton is like loadWhole, but may leave out all but ids and parents, which takes a third of the time.
func (h *History) loadSkeleton(ctx context.Context, commits ...string) (g *graph, err error) {
	if !h.skeleton.hasAll(commits) {
		h.skeleton, err = h.loadEverything(ctx, h.Git.Graph, commits)
	}
	return h.skeleton, err
}

func (h *History) loadEverything(ctx context.Context, read func(context.Context, git.Walk) ([]*git.Commit, error),
	also []string) (*graph, error) {
	if h.Git.Shallow {
		return nil, ErrShallow
	}
	if head, err := h.Git.Resolve(ctx, "HEAD"); err == nil {
		also = append(slices.Clip(also), head)
	}
	commits, err := read(ctx, git.Walk{Everything: true, Include: also})
	if err != nil {
		return nil, err
	}
	return newGraph(commits), nil
}

// asksGit reports whether the next question about ancestry gets a walk of its own, whose cost follows the
// answer and not the repository. One release has a few such questions; many are cheaper from the skeleton.
func (h *History) asksGit() bool {
	const mostWalks = 3
	h.walks++
	return h.skeleton == nil && h.walks <= mostWalks
}

// Contained returns those of tags that commit contains.
func (h *History) Contained(ctx context.Context, tags []Tag, commit string) ([]Tag, error) {
	if len(tags) == 0 {
		return nil, nil
	}
	if h.Git.Shallow || h.asksGit() {
		commits, err := h.Git.Graph(ctx, onlyInTags(commit, tags))
		outside := newGraph(commits)
		return sliceutil.Filter(tags, func(tag Tag) bool { return outside.byID[tag.Commit] == nil }), err
	}
	g, err := h.loadSkeleton(ctx, commit)
	if err != nil {
		return nil, err
	}
	return sliceutil.Filter(tags, func(tag Tag) bool { return contains(g.byID[commit], g.byID[tag.Commit]) }), nil
}

package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
)

// commitLog is the commits of from..to, newest first. Where clocks were wrong it also has some that from contains.
type commitLog struct {
	from, to string
	commits  []*git.Commit
}

// readLog reads from a commit to the end of r. Their files are wanted next.
func (h *History) readLog(ctx context.Context, from string, r Range) (*commitLog, error) {
	h.Git.ExpectDifferences(h.closedFolders(ctx, r.Component, r.To.Commit))
	to := r.To.Commit
	walk := git.Range(from, to)
	walk.Loose = true
	commits, err := h.Git.Log(ctx, walk)
	return &commitLog{from, to, commits}, err
}

// logOf returns the log of a range. It asks git only if choosing the range has not read it.
func (h *History) logOf(ctx context.Context, r Range) ([]*git.Commit, error) {
	if r.read != nil && r.read.to == r.To.Commit {
		if commits, ok := r.read.since(r.From.Commit); ok {
			return commits, nil
		}
	}
	log, err := h.readLog(ctx, r.From.Commit, r)
	return log.commits, err
}

// since narrows the log to a later start. It reports false if start does not follow the log's own.
func (l *commitLog) since(start string) ([]*git.Commit, bool) {
	if start == l.from {
		return l.commits, true
	}
	g := newGraph(l.commits)
	earlier, follows := between(g.byID[start]), false
	for n := range earlier {
		follows = follows || slices.Contains(n.Parents, l.from)
	}
	return sliceutil.Filter(l.commits, func(c *git.Commit) bool { return !earlier[g.byID[c.ID]] }), follows
}

// reachedBy returns the ids of a log's tip and of its commits' parents. The tip contains them all.
func reachedBy(commits []*git.Commit, tip string) map[string]bool {
	reached := map[string]bool{tip: true}
	for _, commit := range commits {
		for _, parent := range commit.Parents {
			reached[parent] = true
		}
	}
	return reached
}

// containedOfLine is Contained for the tags of one line, lowest first, and the end of r. It goes by the commits since
// the lowest, and leaves those with r, which needs them next. That spares git two walks; see BenchmarkGenerate.
func (h *History) containedOfLine(ctx context.Context, line []Tag, r *Range) (contained []Tag, err error) {
	if !h.asksGit() {
		return h.Contained(ctx, line, r.To.Commit)
	}
	lowest := line[0].Commit
	if r.read, err = h.readLog(ctx, lowest, *r); err != nil {
		return nil, err
	}
	reached := reachedBy(r.read.commits, r.To.Commit)
	var others []Tag
	for _, tag := range line {
		if reached[tag.Commit] {
			contained = append(contained, tag)
		} else if tag.Commit != lowest {
			others = append(others, tag)
		}
	}
	if len(others) == 0 {
		return contained, nil
	}
	// The log says nothing of a higher version that was tagged before the lowest.
	if earlier, err := h.Contained(ctx, others, lowest); err != nil || len(earlier) == 0 {
		return contained, err
	}
	return h.Contained(ctx, line, r.To.Commit)
}

package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/ahead"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
)

// commitLog is the commits of from..to, newest first. Where clocks were wrong it also has some that from contains.
type commitLog struct {
	from, to string
	commits  []*git.Commit
}

// readLog reads a walk that leads to the end of r. The files of its commits are wanted next.
func (h *History) readLog(ctx context.Context, walk git.Walk, r Range) ([]*git.Commit, error) {
	walk.Loose = true
	commits := ahead.Start(func() ([]*git.Commit, error) { return h.Git.Log(ctx, walk) })
	h.Git.ExpectChanges(h.closedFolders(ctx, r.Component, r.To.Commit))
	return commits()
}

// logOf returns the log of a range. It asks git only if choosing the range has not read it.
func (h *History) logOf(ctx context.Context, r Range) ([]*git.Commit, error) {
	if r.read != nil && r.read.to == r.To.Commit {
		if commits, ok := r.read.since(r.From.Commit); ok {
			return commits, nil
		}
	}
	return h.readLog(ctx, git.Range(r.From.Commit, r.To.Commit), r)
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
	walk := onlyInTags(lowest, line[1:])
	walk.Include = append(walk.Include, r.To.Commit)
	commits, err := h.readLog(ctx, walk, *r)
	if err != nil {
		return nil, err
	}
	r.read = &commitLog{lowest, r.To.Commit, containedIn(commits, r.To.Commit)}
	reached := reachedBy(r.read.commits, r.To.Commit)
	var others []string
	for _, tag := range line {
		if reached[tag.Commit] {
			contained = append(contained, tag)
		} else if tag.Commit != lowest {
			others = append(others, tag.Commit)
		}
	}
	// The log says nothing of a higher version that was tagged before the lowest.
	later, err := h.Git.DropExcluded(ctx, walk, containedIn(commits, others...))
	if err != nil || newGraph(later).hasAll(others) {
		return contained, err
	}
	return h.Contained(ctx, line, r.To.Commit)
}

// containedIn returns the commits of a log that one of tips leads to, in their order.
func containedIn(commits []*git.Commit, tips ...string) []*git.Commit {
	parents, found := make(map[string][]string, len(commits)), map[string]bool{}
	for _, commit := range commits {
		parents[commit.ID] = commit.Parents
	}
	for todo := slices.Clip(tips); len(todo) > 0; todo = todo[1:] {
		if id := todo[0]; !found[id] {
			found[id], todo = true, append(todo, parents[id]...)
		}
	}
	return sliceutil.Filter(commits, func(commit *git.Commit) bool { return found[commit.ID] })
}

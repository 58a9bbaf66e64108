package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
)

// previousPrerelease returns the last prerelease of the same version that r contains, in whatever
// channel, or else stable. A lower prerelease on a branch of its own counts too. Until there
// is a stable version, so do those of lower versions: some projects have nothing but prereleases.
func (h *History) previousPrerelease(ctx context.Context, r Range, stable Tag) (Tag, error) {
	siblings := slices.DeleteFunc(slices.Clone(r.Component.Releases), func(tag Tag) bool {
		v := tag.Version
		related := v.SameNumbers(r.Tag.Version) || stable.Name == "" && v.Compare(r.Tag.Version) < 0
		return v.Stable() || v.Marker() || !related || v.Compare(stable.Version) < 0 ||
			v.Same(r.Tag.Version) || tag.Commit == r.Tag.Commit
	})
	if len(siblings) == 0 {
		return stable, nil
	}
	g := h.skeleton
	if g == nil || g.byID[r.To.Commit] == nil {
		walk := git.Range(stable.Commit, r.To.Commit)
		for _, tag := range siblings {
			walk.Include = append(walk.Include, tag.Commit)
		}
		commits, err := h.Git.Graph(ctx, walk)
		if err != nil {
			return Tag{}, err
		}
		g = newGraph(commits)
	}
	commitOf := func(tag Tag) *node { return g.byID[tag.Commit] }
	tip := g.byID[r.To.Commit]
	inRange := func(n *node) bool { return contains(tip, n) && !contains(commitOf(stable), n) }
	var last Tag
	for _, tag := range siblings {
		if inRange(commitOf(tag)) && (last.Name == "" || commitOf(tag).generation >= commitOf(last).generation) {
			last = tag
		}
	}
	for _, tag := range slices.Backward(siblings) {
		n := commitOf(tag)
		if tag.Version.Order(r.Tag.Version) > 0 || n == nil || contains(n, tip) {
			continue
		}
		if !inRange(n) && (last.Name == "" || contains(n, commitOf(last))) {
			last = tag
		}
		break
	}
	if last.Name == "" {
		return stable, nil
	}
	return last, nil
}

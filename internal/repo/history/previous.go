package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/version"
)

// previous chooses the release before by version and ancestry, never by date.
func (h *History) previous(ctx context.Context, r *Range) (Tag, error) {
	// Tags on one commit are one release, which the highest of them stands for.
	v := r.Component.highestOnCommit(r.Tag).Version
	end, _ := r.Component.search(v)
	lower := r.Component.Releases[:end]
	if len(r.SameAs) > 0 {
		lower = slices.DeleteFunc(slices.Clone(lower), func(tag Tag) bool { return tag.Commit == r.Tag.Commit })
	}
	stable, err := h.previousStable(ctx, r, v, lower)
	if err != nil || v.Stable() || h.Config.CumulativePrereleases() {
		return stable, err
	}
	return h.previousPrerelease(ctx, *r, stable)
}

// previousStable takes the highest major.minor line among the lower stable versions. If that is
// the line of v, its highest; otherwise its highest that is an ancestor, or its lowest.
func (h *History) previousStable(ctx context.Context, r *Range, v version.Version, lower []Tag) (Tag, error) {
	line, _ := highestLine(lower)
	switch {
	case len(line) == 0:
		return Tag{}, nil
	case len(line) == 1 || line[0].Version.SameLine(v):
		return line[len(line)-1], nil
	}
	ancestors, err := h.containedOfLine(ctx, line, r)
	if len(ancestors) > 0 {
		return ancestors[len(ancestors)-1], err
	}
	return r.Component.highestOnCommit(line[0]), err
}

// highestLine cuts the stable tags of the highest major.minor line off the end of tags.
func highestLine(tags []Tag) (line, rest []Tag) {
	end := len(tags)
	for ; end > 0; end-- {
		tag := tags[end-1]
		if len(line) > 0 && !tag.Version.SameLine(line[0].Version) {
			break
		}
		if tag.Version.Stable() {
			line = append(line, tag)
		}
	}
	slices.Reverse(line)
	return line, tags[:end]
}

// onlyInTags is the walk of what tags contain and commit does not.
func onlyInTags(commit string, tags []Tag) git.Walk {
	walk := git.Walk{Exclude: []string{commit}}
	for _, tag := range tags {
		walk.Include = append(walk.Include, tag.Commit)
	}
	return walk
}

package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/version"
)

// lastRelease finds the stable release that unreleased work at commit follows: the
// highest whose work it has, unless a higher line, tagged on a release branch of its
// own, has more of its history and commit is on no maintenance branch.
func (h *History) lastRelease(ctx context.Context, component *Component, commit string) (last Tag, err error) {
	var branched []Tag
	for line, rest := highestLine(component.Releases); len(line) > 0; line, rest = highestLine(rest) {
		merged, err := h.merged(ctx, line, commit)
		if err != nil {
			return Tag{}, err
		}
		if len(merged) > 0 {
			last = merged[len(merged)-1]
			break
		}
		branched = append(branched, component.highestOnCommit(line[0]))
	}
	if len(branched) == 0 {
		return last, nil
	}
	// To the graph, a maintenance branch looks like a main branch whose later releases were tagged on branches.
	branches, err := h.Git.BranchesAt(ctx, commit)
	if err != nil {
		return Tag{}, err
	}
	for _, branch := range branches {
		if last.Name != "" && maintains(branch, last.Version) {
			branched = slices.DeleteFunc(branched, func(tag Tag) bool { return !maintains(branch, tag.Version) })
		}
	}
	fewest, err := h.Git.Count(ctx, git.Range(last.Commit, commit))
	if err != nil {
		return Tag{}, err
	}
	for _, tag := range slices.Backward(branched) {
		count, err := h.Git.Count(ctx, git.Range(tag.Commit, commit))
		if err != nil {
			return Tag{}, err
		}
		// At zero the tag contains commit, so it is a later release, not an earlier one.
		if count > 0 && count < fewest {
			last, fewest = tag, count
		}
	}
	return last, nil
}

// seriesInBranch finds the "1.2" of release-1.2, v1.2.x or 1-2-stable, and the "1" of 1.x or v1.
var seriesInBranch = lazyre.New(`(?i)(?:^|[a-z][-_]?)(?:(\d+[._-]\d+)(?:\.[\dx]+)?|(\d+)\.x(?:\.x)?|\bv(\d+))` +
	`(?:[-_.](?:stable|maint|maintenance|release|branch|lts))?$`)

// maintains reports whether a branch is named after a series of releases that v belongs to.
func maintains(branch string, v version.Version) bool {
	match := seriesInBranch().FindStringSubmatch(branch)
	if match == nil {
		return false
	}
	series := numbersIn(match[1] + match[2] + match[3])
	return uint64(series[0]) == v.Major() && (len(series) == 1 || uint64(series[1]) == v.Minor())
}

// merged returns those of tags whose work commit has. It need not contain the tag:
// git-flow tags a merge on main, and develop gets all but that merge.
func (h *History) merged(ctx context.Context, tags []Tag, commit string) ([]Tag, error) {
	commits, err := h.Git.Graph(ctx, onlyInTags(commit, tags))
	outside := newGraph(commits)
	return slices.DeleteFunc(slices.Clone(tags), func(tag Tag) bool {
		for n := range between(outside.byID[tag.Commit]) {
			if !isMerge(n.Commit) {
				return true
			}
		}
		return false
	}), err
}

package history

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/version"
)

// lastRelease finds the stable release that the unreleased work at the end of r follows: the
// highest whose work it has, unless a higher line, tagged on a release branch of its
// own, has more of its history and the work is on no maintenance branch.
func (h *History) lastRelease(ctx context.Context, r *Range) (last Tag, err error) {
	line, rest := highestLine(r.Component.Releases)
	if len(line) == 0 {
		return Tag{}, nil
	}
	if h.asksGit() {
		if last, err = h.lastOfLine(ctx, line, r); err != nil || last.Name != "" {
			return last, err
		}
	}
	g, err := h.loadSkeleton(ctx, r.To.Commit)
	if err != nil {
		return Tag{}, err
	}
	tip := g.byID[r.To.Commit]
	var branched []Tag
	for ; len(line) > 0; line, rest = highestLine(rest) {
		if last = lastMerged(line, g, g.ancestorsOf(tip)); last.Name != "" {
			break
		}
		branched = append(branched, r.Component.highestOnCommit(line[0]))
	}
	if len(branched) == 0 {
		return last, nil
	}
	// To the graph, a maintenance branch looks like a main branch whose later releases were tagged on branches.
	for _, branch := range h.Branches {
		if last.Name != "" && branch.Commit == tip.ID && maintains(branch.Name, last.Version) {
			branched = slices.DeleteFunc(branched, func(tag Tag) bool { return !maintains(branch.Name, tag.Version) })
		}
	}
	return nearestTag(g, tip, append(branched, last)), nil
}

// nearestTag returns the one of tags, highest first, that lacks fewest of tip's commits; of equals, the lowest.
// The last of them has its work in tip, or is the zero Tag.
func nearestTag(g *graph, tip *node, tags []Tag) (best Tag) {
	fewest := len(g.nodes)
	for i, tag := range tags {
		count := len(firstBetween(fewest+1, tip, g.byID[tag.Commit]))
		// At zero the tag contains tip, so it is a later release, not an earlier one.
		if count <= fewest && (count > 0 || i == len(tags)-1) {
			best, fewest = tag, count
		}
	}
	return best
}

// lastOfLine returns the highest of a line's tags whose work r has, or the zero Tag. It reads little more than
// the commits since, and leaves those with r, which needs them next.
func (h *History) lastOfLine(ctx context.Context, line []Tag, r *Range) (last Tag, err error) {
	last = line[len(line)-1]
	commits, err := h.readLog(ctx, git.Range(last.Commit, r.To.Commit), *r)
	if err != nil {
		return Tag{}, err
	}
	if r.read = (&commitLog{last.Commit, r.To.Commit, commits}); reachedBy(commits, r.To.Commit)[last.Commit] {
		return last, nil
	}
	outside, err := h.Git.Graph(ctx, onlyInTags(r.To.Commit, line))
	return lastMerged(line, newGraph(outside), nil), err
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

// lastMerged returns the last of tags whose work is all among had or outside g, or the zero Tag. The tag itself
// need not be: git-flow tags a merge on main, and develop gets all but that merge.
func lastMerged(tags []Tag, g *graph, had nodeSet) Tag {
	merged := map[*node]bool{}
	var isMerged func(n *node) bool
	isMerged = func(n *node) bool {
		if n == nil || had.has(n) {
			return true
		}
		if _, known := merged[n]; !known {
			merged[n] = isMerge(n.Commit) && sliceutil.All(n.parents, isMerged)
		}
		return merged[n]
	}
	for _, tag := range slices.Backward(tags) {
		if isMerged(g.byID[tag.Commit]) {
			return tag
		}
	}
	return Tag{}
}

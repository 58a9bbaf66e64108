package history

import (
	"slices"

	"github.com/relnotes/relnotes/ghsource"
)

// landing is a commit on some branch's line of first parents. A merge holds the
// landings of the branch that it brought in.
type landing struct {
	*node
	pr    ghsource.PullRequest
	inner []*landing
	// late is set on a merge of commits that were released before it.
	late bool
}

// unfold arranges the commits of a range as they were merged, oldest first.
func unfold(tip *node, inRange map[*node]bool) []*landing {
	claimed := make(map[*node]bool, len(inRange))
	var line func(tip *node) []*landing
	line = func(tip *node) []*landing {
		var landings []*landing
		for n := tip; inRange[n] && !claimed[n]; n = n.parents[0] {
			claimed[n] = true
			landings = append(landings, &landing{node: n, pr: named(n.Commit)})
			if len(n.parents) == 0 {
				break
			}
		}
		slices.Reverse(landings)
		for _, l := range landings {
			if !isMerge(l.Commit) {
				continue
			}
			l.late = !slices.ContainsFunc(l.parents[1:], func(side *node) bool { return inRange[side] })
			for _, side := range l.parents[1:] {
				l.inner = append(l.inner, line(side)...)
			}
		}
		return landings
	}
	return line(tip)
}

// visitLandings calls visit for each landing, outer before inner, with the pull
// request's merge that holds it, if any.
func visitLandings(landings []*landing, holder *landing, visit func(l, holder *landing)) {
	for _, l := range landings {
		visit(l, holder)
		if l.pr.Number != 0 {
			visitLandings(l.inner, l, visit)
		} else {
			visitLandings(l.inner, holder, visit)
		}
	}
}

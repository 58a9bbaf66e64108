package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

var (
	longLivedBranch = lazyre.New(`^(?:dev|devel|develop|development|next|staging)$`)
	promotionTitle  = lazyre.New(`(?i)^(?:\w+: )?(?:merge|squash|promote|release|sync)\b.*` +
		`\b(?:develop|dev|next|staging)\b|^(?:develop|dev|next|staging)(?:$| (?:to|into|->) )`)
	// branchMergeTitle says nothing but that one branch goes into another.
	branchMergeTitle = lazyre.New(`(?i)^(?:\w+: )?(?:forward-)?merg(?:e|ing) (?:back )?(?:the )?` +
		`(?:release\b.*\d|.* (?:in|to|into) \W?(?:main|master|develop)\W?(?: branch)?\W*$)`)
	versionInTitle = lazyre.New(`\bv?\d+\.\d+\b`)
	releaseTitle   = lazyre.New(`(?i)^(?:\w+: )?(?:release\b|v?\d+\.\d+\.\d+$)`)
)

// mayNameLongLivedBranch spares most texts longLivedBranch and promotionTitle, which need one of these words.
func mayNameLongLivedBranch(text string) bool {
	return spelling.ContainsAny(text, "dev", "next", "staging")
}

// landing is a commit that brought work into a branch, on that branch's line of first parents. A merge holds the
// landings of the branch that it merged.
type landing struct {
	*node
	pr    forge.PullRequest
	inner []*landing
	// late is set on a merge of commits that were released before it.
	late bool
	// single is set on a merge that is one change though it has no number here:
	// another repository's pull request, or a subtree.
	single bool
	// batched is set if the commit merges other pull requests too.
	batched bool
}

// landingsOf arranges the commits of a range as they were merged, oldest first.
func landingsOf(tip *node, inRange map[*node]bool, links link.Links) []*landing {
	claimed := make(map[*node]bool, len(inRange))
	var line func(tip *node) []*landing
	line = func(tip *node) (landings []*landing) {
		var nodes []*node
		for n := tip; inRange[n] && !claimed[n]; n = n.firstParent() {
			claimed[n], nodes = true, append(nodes, n)
		}
		for _, n := range slices.Backward(nodes) {
			merges := splitBatch(n)
			for _, merge := range merges {
				landings = append(landings, &landing{node: merge, batched: true})
			}
			if merges == nil {
				landings = append(landings, &landing{node: n})
			}
		}
		for _, l := range landings {
			if l.pr, l.single = readMessage(l.Commit, links); !isMerge(l.Commit) {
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

// mergesLongLivedBranch reports whether l merges a branch such as git-flow's develop. Its pull
// request then stands for many changes, not one. Contributors call their own
// branches "dev" too, so the name alone does not tell.
func (l *landing) mergesLongLivedBranch() bool {
	const releaseWorth = 5 // pull requests, in one whose title has a version
	title, carried := l.pr.Title, 0
	for _, inner := range l.inner {
		if inner.pr.Number != 0 && !looksLikeForkNumber(inner.pr.Number, l.pr.Number) {
			carried++
		}
	}
	switch {
	case len(l.inner) == 0 || mentionsPick(title) ||
		carried < releaseWorth && !spelling.ContainsAny(title, "merg") &&
			!mayNameLongLivedBranch(l.pr.HeadRef) && !spelling.ContainsAny(l.pr.HeadRef, "release/"):
		return false
	case longLivedBranch().MatchString(l.pr.HeadRef) &&
		(carried > 0 || promotionTitle().MatchString(title) || releaseTitle().MatchString(title)):
		return true
	case strings.HasPrefix(l.pr.HeadRef, "release/") && len(l.inner) > 1 && releaseTitle().MatchString(title):
		return true
	case carried >= releaseWorth && versionInTitle().MatchString(title) && !branchTag().MatchString(title):
		return true
	default:
		return branchMergeTitle().MatchString(title)
	}
}

// visitLandings calls visit for each landing, outer before inner, with the pull
// request's merge that holds it, if any.
func visitLandings(landings []*landing, holder *landing, visit func(l, holder *landing)) {
	for _, l := range landings {
		visit(l, holder)
		if l.pr.Number != 0 && !l.mergesLongLivedBranch() {
			visitLandings(l.inner, l, visit)
		} else {
			visitLandings(l.inner, holder, visit)
		}
	}
}

package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// fact is something that the diff says of one place: a manifest, a package or a chart.
type fact struct {
	text, place string
	refs        changelog.Refs
	// group has the places that a reader could take for each other.
	group changelog.InterfaceType
}

// interfaceLines puts first the urgent ones, which users may have to act on, and counts those.
func interfaceLines(changes []changelog.InterfaceChange) (lines []changelog.Entry, urgent int) {
	const removal, newDefault, otherChange, addition = 0, 1, 2, 3
	rank := func(c changelog.InterfaceChange) int {
		switch {
		case c.Change == changelog.Removed:
			return removal
		case c.Change == changelog.Added:
			return addition
		case c.Property == "default":
			return newDefault
		}
		return otherChange
	}
	var facts []fact
	urgentTexts := map[string]bool{}
	byRank := func(a, b changelog.InterfaceChange) int { return rank(a) - rank(b) }
	for _, change := range slices.SortedStableFunc(slices.Values(changes), byRank) {
		facts = append(facts, fact{change.Describe(), change.Source, change.Refs, change.Type})
		if rank(change) <= newDefault {
			urgentTexts[change.Describe()] = true
		}
	}
	return linesOf(facts), len(urgentTexts)
}

// dependencyLines cites every bump, also one whose dependency is not listed.
func dependencyLines(release changelog.Release, bumps []changelog.Entry) []changelog.Entry {
	if release.Dependencies == nil {
		return bumps
	}
	var facts []fact
	var cited, unlisted changelog.Refs
	// The manifests of one language share most of their dependencies, so they make one list.
	byName := func(a, b changelog.Dependency) int {
		return cmp.Or(cmp.Compare(path.Base(a.Manifest), path.Base(b.Manifest)), cmp.Compare(a.Name, b.Name))
	}
	for _, dependency := range slices.SortedStableFunc(slices.Values(release.Dependencies), byName) {
		facts = append(facts, fact{text: dependency.Describe(), place: dependency.Manifest, refs: dependency.Refs})
		cited = cited.Join(dependency.Refs)
	}
	lines := linesOf(facts)
	for _, bump := range bumps {
		if bump.InManifest {
			unlisted = unlisted.Join(bump.Refs)
		} else {
			lines = append(lines, bump)
		}
	}
	unlisted.PRs, unlisted.Backports = without(unlisted.PRs, cited.PRs), without(unlisted.Backports, cited.Backports)
	if unlisted.Commits = without(unlisted.Commits, cited.Commits); len(unlisted.PRs)+len(unlisted.Commits) > 0 {
		slices.Sort(unlisted.PRs)
		lines = append(lines, changelog.Entry{Text: "Update other dependencies.", Refs: unlisted})
	}
	return lines
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return slices.Contains(others, item) })
}

// linesOf says each thing once, and names its places unless the release has only one of their group.
func linesOf(facts []fact) (lines []changelog.Entry) {
	firstPlace, several := map[changelog.InterfaceType]string{}, map[changelog.InterfaceType]bool{}
	for _, f := range facts {
		firstPlace[f.group] = cmp.Or(firstPlace[f.group], f.place)
		several[f.group] = several[f.group] || firstPlace[f.group] != f.place
	}
	var places [][]string
	lineOf := map[string]int{}
	for _, f := range facts {
		at, said := lineOf[f.text]
		if !said {
			at, lineOf[f.text] = len(lines), len(lines)
			lines, places = append(lines, changelog.Entry{Text: f.text}), append(places, nil)
		}
		lines[at].Refs = lines[at].Join(f.refs)
		// A CRD's name tells it from others, and "." is the top of the repository.
		if several[f.group] && f.group != changelog.CRD && f.place != "." {
			places[at] = append(places[at], markdown.Code(f.place))
		}
	}
	const named = 3
	for at, names := range places {
		if more := len(names) - named; more > 0 {
			names = append(names[:named], fmt.Sprintf("%d more", more))
		}
		if names != nil {
			lines[at].Text = strings.TrimSuffix(lines[at].Text, ".") + " (" + strings.Join(names, ", ") + ")."
		}
	}
	return lines
}

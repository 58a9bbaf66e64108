package update

import (
	"slices"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// byFile groups releases by their component and, where that has several, by their file.
func byFile[T any](g *release.Generator, all []T, rangeOf func(T) history.Range, named string) (groups [][]T, err error) {
	type key struct {
		component *history.Component
		file      string
	}
	index := map[key]int{}
	for _, one := range all {
		r, pattern := rangeOf(one), changelogfile.Pattern("")
		if named == "" {
			if pattern, err = changelogfile.Locate(g.Workspace, r.Component); err != nil {
				return nil, err
			}
		}
		if r.Unreleased() && len(all) > 1 && pattern.Split() {
			continue
		}
		k := key{r.Component, pattern.For(r.Tag.Version.Text)}
		at, seen := index[k]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			index[k] = at
		}
		groups[at] = append(groups[at], one)
	}
	return groups, nil
}

// unwritten leaves out the releases that their changelogs have, but for the newest of each file,
// by which the update goes.
func unwritten(g *release.Generator, ranges []history.Range, named string) ([]history.Range, error) {
	groups, err := byFile(g, ranges, func(r history.Range) history.Range { return r }, named)
	written := map[string]bool{}
	for _, group := range groups {
		missing, err := plan.Missing(g, group, named)
		if err != nil { // the update reports it
			continue
		}
		for _, r := range group[1:] {
			written[r.Tag.Name] = true
		}
		for _, lacked := range missing {
			delete(written, lacked.Tag)
		}
	}
	return slices.DeleteFunc(ranges, func(r history.Range) bool { return written[r.Tag.Name] }), err
}

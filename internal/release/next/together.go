package next

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// sets returns the decisions that share a key, in their order. A nil key is in no set.
func sets(all []*decision, key func(*decision) *history.Component) (found [][]*decision) {
	index := map[*history.Component]int{}
	for _, d := range all {
		if key(d) == nil {
			continue
		}
		at, seen := index[key(d)]
		if !seen {
			at, found = len(found), append(found, nil)
			index[key(d)] = at
		}
		found[at] = append(found[at], d)
	}
	return found
}

func largestStep(members []*decision) changelog.Bump {
	step := changelog.Patch
	for _, d := range members {
		step = max(step, d.step)
	}
	return step
}

// alignGroups gives all of a group the largest step of any, and then the highest version.
func alignGroups(all []*decision) error {
	for _, members := range sets(all, func(d *decision) *history.Component { return d.Group }) {
		if !slices.ContainsFunc(members, (*decision).released) {
			continue
		}
		step, highest := largestStep(members), members[0]
		for _, d := range members {
			if err := d.raise(step); err != nil {
				return d.blame(err, len(all))
			}
			if d.version().Compare(highest.version()) > 0 {
				highest = d
			}
		}
		for _, d := range members {
			d.take(highest.version(), "it shares its version with "+highest.result.Tag)
		}
	}
	return nil
}

// alignLinked lets the released packages of a linked group go on from the group's highest
// version, by the largest step of any. The others stay as they are.
func alignLinked(all []*decision) {
	for _, members := range sets(all, func(d *decision) *history.Component { return d.Link }) {
		step := version.Part(largestStep(members))
		for _, d := range members {
			if !d.released() || !d.LinkedFrom.Numbered() {
				continue
			}
			prerelease := strings.TrimPrefix(d.result.Version, d.version().Core())
			v := version.Parse(d.Scheme.Next(d.LinkedFrom, step, d.Today).Text + prerelease)
			if v.Compare(d.version()) > 0 {
				d.take(v, "the packages that it is linked with have come to "+d.LinkedFrom.Text)
			}
		}
	}
}

// raiseDependents releases those that could not be installed beside a new version, and reports whether there were any.
func raiseDependents(all []*decision) (raised bool, err error) {
	byComponent := map[*history.Component]*decision{}
	for _, d := range all {
		byComponent[d.Component] = d
	}
	for _, d := range all {
		if !d.released() || d.Dependents == nil || len(all) == 1 {
			continue
		}
		for _, needing := range d.Dependents(d.version()) {
			dependent := byComponent[needing.Component]
			if dependent == nil {
				continue
			}
			dependent.raisedBy = sliceutil.AppendNew(dependent.raisedBy, Raise{needing.Package, d.Component})
			if step := max(changelog.Bump(needing.Step), changelog.Patch); !dependent.released() || dependent.step < step &&
				step > changelog.Patch {
				if err := dependent.raise(step); err != nil {
					return false, dependent.blame(err, len(all))
				}
				raised, dependent.step = true, max(dependent.step, step)
			}
		}
	}
	return raised, nil
}

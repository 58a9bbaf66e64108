package component

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Group is components in lockstep: they are released together, with one version.
type Group struct {
	// Members are in the order of Active. A component that is in no group is the only member of its own.
	Members []*Component
	// Why is a phrase such as "they share the version in Cargo.toml". It is empty for a group of one.
	Why string
}

// Group returns the components that c is released with, itself too. What changesets or
// release-please declares replaces what the tags show.
func (c *Component) Group() (Group, error) {
	s := c.set
	if s.groups[c] == nil {
		active, err := s.Active()
		if err != nil {
			return Group{}, err
		}
		// One that is not active takes part only when the user names it.
		groups, err := s.findGroups(active, sliceutil.Map(sliceutil.AppendNew(slices.Clip(active.All), c.Component), s.Of))
		if err != nil {
			return Group{}, err
		}
		if len(groups) > len(active.All) {
			return *groups[c], nil
		}
		s.groups = groups
	}
	return *s.groups[c], nil
}

func (s *Set) findGroups(active Active, all []*Component) (map[*Component]*Group, error) {
	groups, byTie := map[*Component]*Group{}, map[tie]*Component{}
	changesets, usesChangesets, err := s.Changesets()
	if err != nil {
		return nil, err
	}
	for _, c := range all {
		groups[c] = &Group{Members: []*Component{c}}
	}
	for _, c := range all {
		ties, err := c.declaredTies(changesets)
		if err == nil && !usesChangesets && s.ReleasePlease().Packages == nil {
			ties = append(ties, c.taggedTies(active)...)
		}
		if err != nil {
			return nil, err
		}
		for _, t := range ties {
			if byTie[t] == nil {
				byTie[t] = cmp.Or(t.parent, c)
			}
			if group, own := groups[byTie[t]], groups[c]; group != own {
				group.Members, group.Why = append(group.Members, own.Members...), cmp.Or(group.Why, t.why)
				for _, member := range own.Members {
					groups[member] = group
				}
			}
		}
	}
	for _, group := range groups {
		group.Members = nil
	}
	for _, c := range all {
		groups[c].Members = append(groups[c].Members, c)
	}
	return groups, nil
}

// tie is what components of one group have in common.
type tie struct {
	why, key string
	// parent, if set, is in the group too.
	parent *Component
}

// declaredTies returns the lists that name the component, and the manifests that it takes its version from.
func (c *Component) declaredTies(changesets manifest.Changesets) (ties []tie, err error) {
	linked := c.set.ReleasePlease().Linked
	for i, names := range slices.Concat(linked, changesets.Fixed) {
		file := manifest.ChangesetsConfig
		if i < len(linked) {
			file = manifest.ReleasePleaseConfig
		}
		if c.IsAmong(names) {
			ties = append(ties, tie{why: file + " says so", key: fmt.Sprint(i)})
		}
	}
	packages, err := c.Packages()
	for _, m := range packages {
		if source := c.set.locator.atHead.versionSource(m); source != nil {
			ties = append(ties, tie{why: "they share the version in " + source.File})
		}
	}
	return ties, err
}

// taggedTies returns what the tags show. Packages often start together, so among siblings one release says nothing.
func (c *Component) taggedTies(active Active) (ties []tie) {
	const why = "they are tagged together"
	if c.joins != nil {
		return []tie{{why: why, parent: c.joins}}
	}
	if len(c.Releases) > 1 {
		last := tie{why: why}
		for _, tag := range c.Releases[max(len(c.Releases)-habit, 0):] {
			last.key += tag.Version.Text + " at " + tag.Commit + "\n"
		}
		ties = append(ties, last)
	}
	home, _ := c.Home() // declaredTies has met any error
	// The folder above may be its own too, as client is for the module in client/v3.
	for folder := home.Folder; folder != ""; folder = parentOf(folder) {
		parent := active.Holder(folder)
		if parent == c.Component {
			continue
		}
		if parent != nil && InLockstep(history.Range{Target: history.Target{Component: parent}, Previous: parent.Latest()},
			c.Component) {
			ties = append(ties, tie{why: why, parent: c.set.Of(parent)})
		}
		break
	}
	return ties
}

// InLockstep reports whether another component is tagged together with a release: with the same version
// on the same commit. A release that has no such tag yet keeps the habit of the one before, unless the
// other has gone its own way since.
func InLockstep(r history.Range, other *history.Component) bool {
	if hasSameTag(other, r.Tag) {
		return true
	}
	if !hasSameTag(other, r.Previous) {
		return false
	}
	next := slices.IndexFunc(other.Releases,
		func(tag history.Tag) bool { return tag.Version.Compare(r.Previous.Version) > 0 })
	return next < 0 || hasSameTag(r.Component, other.Releases[next])
}

// hasSameTag reports whether a component has the version of another's tag, on the same commit.
func hasSameTag(c *history.Component, tag history.Tag) bool {
	twin, ok := c.Release(tag.Version)
	return ok && twin.Commit == tag.Commit
}

// IsAmong reports whether globs name the component or a package in its own folder.
func (c *Component) IsAmong(globs []string) bool {
	// Without its packages, the name alone decides.
	home, _ := c.Home()
	packages, _ := c.Packages()
	return manifest.MatchesNames(globs, c.Name) ||
		slices.ContainsFunc(packages, func(m *manifest.Manifest) bool {
			return m.Folder() == home.Folder && manifest.MatchesNames(globs, m.Name)
		})
}

// Changesets returns what changesets' config in the work tree declares, and whether there is one.
func (s *Set) Changesets() (settings manifest.Changesets, used bool, err error) {
	data, err := s.read(manifest.ChangesetsConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, false, nil
	} else if err == nil {
		settings, err = manifest.ParseChangesets(data)
	}
	return settings, true, err
}

func (s *Set) usesChangesets() bool {
	_, used, _ := s.Changesets() // one that can't be read is in use too
	return used
}

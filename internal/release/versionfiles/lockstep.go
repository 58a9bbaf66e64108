package versionfiles

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// FindGroups joins the components that are released together with one version. What
// changesets or release-please declares replaces what the tags show.
func (r *Set) FindGroups() {
	byKey := map[string]*Holder{}
	share := func(key string, c *Holder) {
		if first := byKey[key]; first != nil {
			join(first, c)
		} else {
			byKey[key] = c
		}
	}
	declared := slices.Concat(r.Components.ReleasePlease().Linked, r.changesets.Fixed)
	for _, c := range r.Holders {
		for i, names := range declared {
			if c.IsAmong(names) {
				share(fmt.Sprint("declared ", i), c)
			}
		}
		for _, p := range c.packages {
			if file, value := p.version(); p.InheritsVersion && value.Text != "" {
				share("version in "+file, c)
			}
		}
		if r.usesChangesets || r.Components.ReleasePlease().Packages != nil {
			continue
		}
		if key := lastTags(c.Releases); key != "" {
			share(key, c)
		}
		if parent := r.ParentOf(c); parent != nil && len(parent.Releases) > 0 {
			next := history.Range{Previous: parent.Releases[len(parent.Releases)-1]}
			if next.Component = parent.Component; workspace.InLockstep(next, c.Component) {
				join(parent, c)
			}
		}
	}
}

// lastTags names the versions and commits of the last releases. Packages often start together, so one says nothing.
func lastTags(releases []history.Tag) (key string) {
	const compared = 3
	if len(releases) < 2 {
		return ""
	}
	for _, tag := range releases[max(len(releases)-compared, 0):] {
		key += tag.Version.Text + " at " + tag.Commit + "\n"
	}
	return key
}

// ParentOf returns the component whose folder holds c's, or nil.
func (r *Set) ParentOf(c *Holder) *Holder {
	// The folder above may be its own too, as client is for the module in client/v3.
	for folder := c.Folder; folder != "" && folder != "."; folder = path.Dir(folder) {
		if parent := r.byHistory[r.active.Holder(folder)]; parent != c {
			return parent
		}
	}
	return nil
}

// IsAmong reports whether one of the globs names the component or a package in its folder.
func (c *Holder) IsAmong(globs []string) bool {
	named := func(p *pkg) bool { return p.Folder() == c.Folder && matchesAny(globs, p.Name) }
	return matchesAny(globs, c.Name) || slices.ContainsFunc(c.packages, named)
}

// matchesAny reads globs as changesets does: one that starts with "!" takes back what earlier ones matched.
func matchesAny(globs []string, name string) (matches bool) {
	for _, glob := range globs {
		if glob, negated := strings.CutPrefix(glob, "!"); doublestar.MatchUnvalidated(glob, name) {
			matches = !negated
		}
	}
	return matches
}

func join(a, b *Holder) {
	if a == b || slices.Contains(a.Group, b) {
		return
	}
	group := slices.Concat(a.Members(), b.Members())
	for _, member := range group {
		member.Group = group
	}
}

// Members returns the component's group, or the component alone.
func (c *Holder) Members() []*Holder {
	if c.Group == nil {
		return []*Holder{c}
	}
	return c.Group
}

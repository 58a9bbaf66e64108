package prepare

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/version"
)

// findGroups joins the components that are released together with one version. What
// changesets or release-please declares replaces what the tags show.
func (r *repository) findGroups() {
	byKey := map[string]*component{}
	share := func(key string, c *component) {
		if first := byKey[key]; first != nil {
			join(first, c)
		} else {
			byKey[key] = c
		}
	}
	declared := slices.Concat(r.Components.ReleasePlease().Linked, r.changesets.Fixed)
	for _, c := range r.components {
		for i, names := range declared {
			if c.isAmong(names) {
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
		if parent := r.parentOf(c); parent != nil && len(parent.Releases) > 0 {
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

// parentOf returns the component whose folder holds c's, or nil.
func (r *repository) parentOf(c *component) *component {
	// The folder above may be its own too, as client is for the module in client/v3.
	for folder := c.folder; folder != "" && folder != "."; folder = path.Dir(folder) {
		if parent := r.byHistory[r.active.Holder(folder)]; parent != c {
			return parent
		}
	}
	return nil
}

// isAmong reports whether one of the globs names the component or a package in its folder.
func (c *component) isAmong(globs []string) bool {
	named := func(p *pkg) bool { return p.Folder() == c.folder && matchesAny(globs, p.Name) }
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

func join(a, b *component) {
	if a == b || slices.Contains(a.group, b) {
		return
	}
	group := slices.Concat(a.members(), b.members())
	for _, member := range group {
		member.group = group
	}
}

// members returns the component's group, or the component alone.
func (c *component) members() []*component {
	if c.group == nil {
		return []*component{c}
	}
	return c.group
}

// alignGroups gives all of a group the largest step of any, and then the highest version.
func (r *repository) alignGroups(ctx context.Context, components []*component, pre string) error {
	for _, first := range components {
		if first.group == nil || first.group[0] != first || !slices.ContainsFunc(first.group, (*component).released) {
			continue
		}
		members := sliceutil.Filter(first.group, func(c *component) bool { return c.changes != nil })
		step, highest := largestStep(members), version.Version{}
		for _, c := range members {
			if err := r.raise(ctx, c, step, pre); err != nil {
				return err
			}
			if c.nextVersion().Compare(highest) > 0 {
				highest = c.nextVersion()
			}
		}
		for _, c := range members {
			c.take(highest)
		}
	}
	return nil
}

func largestStep(components []*component) changelog.Bump {
	step := changelog.Patch
	for _, c := range components {
		step = max(step, c.step)
	}
	return step
}

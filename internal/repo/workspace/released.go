package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Active are the components that are still released, by folder.
type Active struct {
	All     []*history.Component
	folders map[string]*history.Component
}

// Holder returns the innermost component that has a file, or nil.
func (a Active) Holder(file string) *history.Component {
	for folder := parentOf(file); ; folder = parentOf(folder) {
		if c := a.folders[folder]; c != nil && c.Files().Has(file) || folder == "" && c == nil {
			return c
		} else if folder == "" {
			return nil
		}
	}
}

// Active leaves out the tags of removed folders, prefixes that were given up, and the top of what has become
// a monorepo. It adds the packages that no component holds and that have not had their first release.
func (c Components) Active() (Active, error) {
	manifests, err := c.Manifests()
	if err != nil {
		return Active{}, err
	}
	active := Active{folders: map[string]*history.Component{}}
	paths := map[*history.Component][]config.Glob{}
	for _, component := range c.All {
		if paths[component], err = c.Paths(component, head); err != nil {
			return active, err
		}
		home, err := c.locator.lastKnownFolder(component)
		if err != nil {
			return active, err
		}
		removed := paths[component] == nil && home.folder != ""
		if removed || paths[component] == nil && c.isOutlived(component) ||
			c.isDiscontinued(component, home) || c.isMonorepoTop(component, manifests) {
			continue
		}
		for _, folder := range Folders(paths[component]) {
			if other := active.folders[folder]; other == nil || supersedes(component, other) {
				active.folders[folder] = component
			}
		}
	}
	for _, component := range c.All {
		if active.folders[Folders(paths[component])[0]] == component || c.IsConfigured(component) {
			active.All = append(active.All, component)
		}
	}
	c.addUntagged(&active, manifests)
	return active, nil
}

// IsConfigured reports whether the config lists the component.
func (c Components) IsConfigured(component *history.Component) bool {
	return slices.ContainsFunc(c.config.Components,
		func(listed config.Component) bool { return listed.Name == component.Name })
}

// isOutlived reports whether the other components have long gone on without one that is not the main one.
func (c Components) isOutlived(old *history.Component) bool {
	return !old.Main && len(old.Releases) > 0 && !c.IsConfigured(old) &&
		slices.ContainsFunc(c.All, func(other *history.Component) bool { return outlived(other, old) })
}

// supersedes decides between two components of one folder.
func supersedes(c, other *history.Component) bool {
	return c.Main || !other.Main && lastTagged(c).After(lastTagged(other))
}

func lastTagged(c *history.Component) (last time.Time) {
	for _, tag := range c.Releases {
		if tag.Date.After(last) {
			last = tag.Date
		}
	}
	return last
}

// isMonorepoTop reports whether the tags without a prefix, if there are any, are no package's any more.
func (c Components) isMonorepoTop(component *history.Component, manifests []*manifest.Manifest) bool {
	if component.Name != "" || c.IsConfigured(component) {
		return false
	}
	if packages := c.ReleasePlease().Packages; packages != nil {
		return !slices.ContainsFunc(packages,
			func(p manifest.ReleasedPackage) bool { return p.Unprefixed || p.Folder == "" })
	}
	isTop := func(m *manifest.Manifest) bool { return m.Folder() == "" && m.Private && m.Members != nil }
	recent := !slices.ContainsFunc(c.All, func(other *history.Component) bool { return outlived(other, component) })
	hasVersion := func(m *manifest.Manifest) bool {
		last := component.Latest().Version
		if !recent || version.Parse(m.Version.Text).Compare(last) <= 0 {
			return m.Version.Text == last.Text
		}
		// A higher one is the next release's, unless the package has tags of its own.
		owner, _ := c.Owner(m.Folder()) // Active has failed on the same error
		return owner == nil || owner == component
	}
	if len(c.All) == 1 {
		return len(component.Releases) == 0 && c.usesChangesets() && slices.ContainsFunc(manifests, isTop)
	}
	return slices.ContainsFunc(manifests, isTop) &&
		!slices.ContainsFunc(manifests, func(m *manifest.Manifest) bool { return isTop(m) && hasVersion(m) }) &&
		slices.ContainsFunc(c.All,
			func(other *history.Component) bool { return lastTagged(other).After(lastTagged(component)) }) &&
		(!component.Main || c.usesChangesets() || !slices.ContainsFunc(manifests, hasVersion))
}

func (c Components) usesChangesets() bool {
	return c.locator.fileID(head, manifest.ChangesetsConfig) != nil
}

func (c Components) addUntagged(active *Active, manifests []*manifest.Manifest) {
	add := func(name, folder, separator string) {
		if name == "" || folder == "" || active.folders[folder] != nil {
			return
		}
		added := history.Unreleased(name, c.All)
		added.Paths = []config.Glob{config.Glob(folder)}
		if !slices.ContainsFunc(c.All, func(c *history.Component) bool { return c.Name != "" && c.Releases != nil }) {
			added.Tags = []string{name + separator}
		}
		active.All, active.folders[folder] = append(active.All, added), added
	}
	names := map[string]string{}
	workspaces := slices.DeleteFunc(slices.Clone(manifests),
		func(m *manifest.Manifest) bool { return m.Members == nil })
	for _, m := range manifests {
		names[m.Folder()] = m.Name
	}
	for _, p := range c.ReleasePlease().Packages {
		if !p.Unprefixed {
			add(cmp.Or(p.Component, manifest.Unscoped(names[p.Folder]), path.Base(p.Folder)), p.Folder, "-v")
		}
	}
	if c.ReleasePlease().Packages != nil {
		return
	}
	scoped := c.usesChangesets() ||
		slices.ContainsFunc(c.All, func(c *history.Component) bool { return strings.HasPrefix(c.Name, "@") })
	for _, m := range manifests {
		if m.Private || m.Version.Text == "" && !m.InheritsVersion || active.Holder(m.File) != nil ||
			!isMember(m, workspaces) {
			continue
		}
		if scoped {
			add(m.Name, m.Folder(), "@")
		} else {
			add(manifest.Unscoped(m.Name), m.Folder(), "-v")
		}
	}
}

package versionfiles

import (
	"context"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/paths"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

const lernaConfig = "lerna.json"

// followLerna chooses the packages that Lerna would give its one version to: those that changed and their
// dependents, or all for a major release. Where none lags behind, the project raises them all each time.
func (s *Set) followLerna(ctx context.Context, c *Holder) error {
	if file, err := s.read(path.Join(c.Folder, lernaConfig)); !file.Exists || !c.previous().Numbered() {
		return err
	}
	members := slices.DeleteFunc(slices.Clone(c.packages), func(p *pkg) bool {
		_, released := c.Release(version.Parse(p.Version.Text))
		return p.Format != manifest.NPM || p.Folder() == c.Folder || !released && !c.wasVersion(p.Version.Text)
	})
	lagged := func(p *pkg) bool { // as of the last release, which an earlier run has not changed
		then := s.versionAt(c.Previous, p)
		return then.Numbered() && !then.Same(c.previous())
	}
	if !slices.ContainsFunc(members, lagged) {
		return nil
	}
	changed, err := s.changedSince(ctx, c.Previous.Commit)
	c.byLerna = map[*pkg]bool{}
	var raise func(*pkg)
	raise = func(p *pkg) {
		if !c.byLerna[p] && slices.Contains(members, p) {
			c.byLerna[p] = true
			for _, dependent := range s.dependents[p.packageName()] {
				raise(dependent)
			}
		}
	}
	major := c.Next.Major() > c.previous().Major()
	for _, p := range members {
		if major || slices.ContainsFunc(changed, func(d git.Difference) bool { return paths.IsUnder(d.Name, p.Folder()) }) {
			raise(p)
		} else if !c.byLerna[p] {
			c.byLerna[p] = false
		}
	}
	return err
}

// Package is one within a component that takes the component's version.
type Package struct {
	Folder string
	// Last is the version that it had at the component's last release.
	Last version.Version
}

// Packages returns those below the component's own folder to which Edits has given its new version.
func (s *Set) Packages(c *Holder) (found []Package) {
	for _, p := range c.versioned() {
		if last := s.versionAt(c.lastTag(), p); p.Folder() != c.Folder && last.Numbered() {
			found = append(found, Package{p.Folder(), last})
		}
	}
	return found
}

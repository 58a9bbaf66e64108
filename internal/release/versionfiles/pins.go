package versionfiles

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// pin is one package's range for another of the repository that gets a new version.
type pin struct {
	in, on *pkg
	manifest.Dependency
	// broken is set if the range does not allow the new version.
	broken bool
}

// forcesRelease reports whether users of the dependent would be left without the new version.
// A private package inside a component, such as an example, has none.
func (p pin) forcesRelease() bool {
	return p.broken && p.Kind != manifest.Development && !p.Shared && p.in.holder != nil &&
		(!p.in.Private || p.in.Folder() == p.in.holder.Folder)
}

// pinsOn returns the ranges that follow a component's packages in this repository.
func (r *Set) pinsOn(c *Holder) (pins []pin) {
	last := c.lastTag().Version.Text
	for _, on := range c.versioned() {
		_, current := on.version()
		for _, in := range r.dependents[on.packageName()] {
			for _, dependency := range in.Dependencies {
				if dependency.Name != on.packageName().name || in == on && !dependency.Shared {
					continue
				}
				written := in.inherited(dependency)
				accepted := manifest.Range{Format: in.Format, Text: written.Version.Text}
				allows := func(text string) bool { ok, _ := accepted.Allows(text, last); return ok }
				// A range that allows neither the last release nor the manifest's version is on an
				// older one, by choice.
				if accepted.Text == "" || !r.isLocal(in, written) || !allows(current.Text) && !allows(last) {
					continue
				}
				ok, known := accepted.Allows(c.spellIn(on.Format, current.Text), last)
				pins = append(pins, pin{in, on, dependency, known && !ok})
			}
		}
	}
	return pins
}

// inherited returns the workspace's entry for a dependency that refers to it, and any other as it is.
func (p *pkg) inherited(dependency manifest.Dependency) manifest.Dependency {
	if dependency.Inherited && p.workspace != nil {
		for _, shared := range p.workspace.Dependencies {
			if shared.Shared && shared.Name == dependency.Name {
				return shared
			}
		}
	}
	return dependency
}

// isLocal is false for a dependency that comes from the registry, where the new version is not yet.
func (r *Set) isLocal(in *pkg, dependency manifest.Dependency) bool {
	if in.Format == manifest.Cargo || in.Format == manifest.Chart {
		return dependency.Path != ""
	}
	return in.workspace != nil || dependency.Path != "" ||
		!slices.ContainsFunc(append(in.Format.LockFiles(), "poetry.lock"), func(name string) bool {
			file, _ := r.read(path.Join(in.Folder(), name)) // one that can't be read stops the run when it is edited
			return file.Exists
		})
}

// platformPackages returns the optional dependencies that are built from the package itself and share
// its version, such as kiln-linux-x64 beside kiln.
func platformPackages(p *pkg) (found []manifest.Dependency) {
	family, _, scoped := strings.Cut(p.Name, "/")
	for _, dependency := range p.Dependencies {
		related := strings.HasPrefix(dependency.Name, family+"-") ||
			strings.HasPrefix(dependency.Name, "@"+family+"/") ||
			scoped && strings.HasPrefix(dependency.Name, family+"/")
		if dependency.Optional && related && dependency.Version.Text == p.Version.Text {
			found = append(found, dependency)
		}
	}
	return found
}

// Dependent is a component that can't be installed beside a package's new version.
type Dependent struct {
	Component *history.Component
	// Package is the name of the one that it needs.
	Package string
}

// Dependents returns the components that must be released if c takes a version.
func (r *Set) Dependents(c *Holder, v version.Version) (found []Dependent) {
	raised := *c
	raised.Next = v
	for _, pin := range r.pinsOn(&raised) {
		pin.broken = pin.broken || r.changesets.AlwaysDependents
		if pin.forcesRelease() && pin.in.holder != c {
			found = append(found, Dependent{pin.in.holder.Component, pin.on.Name})
		}
	}
	return found
}

package versionfiles

import (
	"cmp"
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
	// accepted is the range, which its workspace may keep for it.
	accepted manifest.Range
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
func (s *Set) pinsOn(c *Holder) (pins []pin) {
	last := c.lastTag().Version.Text
	for _, on := range c.versioned() {
		_, current := on.version()
		for _, in := range s.dependents[on.packageName()] {
			for _, dependency := range in.Dependencies {
				_, written := in.written(dependency)
				if written.Name != on.packageName().name || in == on && !dependency.Shared {
					continue
				}
				accepted := manifest.Range{Format: in.Format, Text: written.Version.Text}
				allows := func(text string) bool { ok, _ := accepted.Allows(text, last); return ok }
				// A range that allows neither the last release nor the manifest's version is on an
				// older one, by choice.
				if accepted.Text == "" || !s.isLocal(in, written) || !allows(current.Text) && !allows(last) {
					continue
				}
				ok, known := accepted.Allows(c.spellIn(on.Format, current.Text), last)
				pins = append(pins, pin{in, on, dependency, accepted, known && !ok})
			}
		}
	}
	return pins
}

// isLocal is false for a dependency that comes from the registry, where the new version is not yet.
func (s *Set) isLocal(in *pkg, dependency manifest.Dependency) bool {
	switch {
	case dependency.Path != "", (manifest.Range{Text: dependency.Version.Text}).Linked():
		return true
	case in.Format == manifest.Cargo || in.Format == manifest.Chart:
		return in.isPatched(dependency.Name)
	case in.Format == manifest.NPM && in.workspace != nil && s.usesChangesets:
		return !s.changesets.ProtocolOnly
	case in.workspace != nil:
		return !s.registryOf(in.workspace)[[2]string{in.Folder(), dependency.Key()}]
	}
	return !slices.ContainsFunc(in.Format.LockFiles(), func(name string) bool {
		file, _ := s.read(path.Join(in.Folder(), name)) // one that can't be read stops the run when it is edited
		return file.Exists
	})
}

// isPatched reports whether Cargo takes a crate from a folder for this one, in place of the registry.
func (p *pkg) isPatched(name string) bool {
	return slices.Contains(cmp.Or(p.workspace, p).Patched, name)
}

func (s *Set) registryOf(workspace *pkg) manifest.Registry {
	if workspace.registry == nil && workspace.Format == manifest.NPM {
		name := path.Join(workspace.Folder(), manifest.PNPMLock)
		file, _ := s.read(name) // as in isLocal
		workspace.registry, _ = manifest.ParseRegistry(name, file.Data)
	}
	return workspace.registry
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
	// Step is the least that its own version rises by. Zero stands for a patch.
	Step version.Part
}

// Dependents returns the components that must be released if c takes a version.
func (s *Set) Dependents(c *Holder, v version.Version) (found []Dependent) {
	raised := *c
	raised.Next = v
	for _, pin := range s.pinsOn(&raised) {
		var step version.Part
		if pin.Peer && !v.SameLine(c.previous()) && (pin.broken || s.changesets.RaisesPeers) && s.breaksPeers() {
			step = version.Major
		}
		pin.broken = pin.broken || step != 0 || s.changesets.AlwaysDependents ||
			slices.Contains(s.components.ReleasePlease().Workspaces, pin.in.Format)
		if pin.forcesRelease() && pin.in.holder != c {
			found = append(found, Dependent{pin.in.holder.Component, pin.on.Name, step})
		}
	}
	return found
}

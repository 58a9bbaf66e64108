package versionfiles

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// manifests are those that package manifest reads, with the ranges that they have for each other and their lock files.
type manifests struct{ set *Set }

// manifestEdits collects their edits, and for the lock files what those change in each package.
type manifestEdits struct {
	set     *Set
	edits   []edit
	changes map[*pkg]*manifest.Change
}

func (k manifests) edits(ctx context.Context, released []*Holder) ([]edit, error) {
	m := manifestEdits{set: k.set, changes: map[*pkg]*manifest.Change{}}
	for _, c := range released {
		if err := k.set.followLerna(ctx, c); err != nil {
			return nil, err
		}
		versioned := c.versioned()
		for _, p := range c.packages {
			if err := m.setVersion(c, p, slices.Contains(versioned, p)); err != nil {
				return nil, err
			}
		}
		for _, pin := range k.set.pinsOn(c) {
			if err := m.raise(c, pin); err != nil {
				return nil, err
			}
		}
	}
	locks, err := k.set.lockEdits(m.changes)
	return append(m.edits, locks...), err
}

func (m *manifestEdits) changeOf(p *pkg) *manifest.Change {
	if m.changes[p] == nil {
		m.changes[p] = &manifest.Change{Manifest: p.Manifest}
	}
	return m.changes[p]
}

func (m *manifestEdits) setRange(p *pkg, dependency manifest.Dependency, text string) {
	file, entry := p.written(dependency)
	m.edits = append(m.edits, following(file, entry.Version, text))
	m.changeOf(p).Ranges = append(m.changeOf(p).Ranges, manifest.RangeChange{Dependency: entry, New: text})
}

func (m *manifestEdits) setVersion(c *Holder, p *pkg, versioned bool) error {
	file, value := p.version()
	switch own := p.Folder() == c.Folder; {
	case p.err != nil && (own || p.workspace != nil):
		return p.err
	case p.err != nil:
		m.set.log.Warnf("%v; the file is left as it is", p.err)
		return nil //nolint:nilerr // somebody else's manifest holds no release back
	case versioned && value.Text != "":
		text := c.spellIn(p.Format, value.Text)
		if p.Format == manifest.PyProject && !manifest.IsPythonVersion(text) {
			return fmt.Errorf("%s can't have the version %s, which Python's tools refuse; "+
				"name the prerelease alpha, beta, rc or dev", file, text)
		}
		m.edits, m.changeOf(p).Version = append(m.edits, setting(file, value, text)), text
		for _, dependency := range platformPackages(p) {
			m.setRange(p, dependency, text)
		}
	case own && !p.Private && value.Text != "" && version.Parse(value.Text).Core() != "0.0.0":
		m.set.log.Warnf("%s has the version %s, and the last release is %s, so it is left as it is; "+
			"correct it if it should follow the tags", file, value.Text, cmp.Or(c.previous().Text, "none"))
	}
	if c.owns(p.Folder(), p.SharedVersion.Text, false) {
		m.edits = append(m.edits, setting(p.File, p.SharedVersion, c.spellIn(p.Format, p.SharedVersion.Text)))
	}
	// A chart with tags of its own installs somebody else's version.
	if (p.Folder() != c.Folder || c.Folder == "" && len(c.packages) > 1) && c.wasVersion(p.AppVersion.Text) {
		m.edits = append(m.edits, following(p.File, p.AppVersion, c.spell(p.AppVersion.Text)))
	}
	return nil
}

func (m *manifestEdits) raise(c *Holder, p pin) error {
	if p.in.err != nil {
		return p.in.err
	}
	if dependent := p.in.holder; p.forcesRelease() && !dependent.Released() && !m.set.IsIgnored(dependent) {
		m.set.log.Warnf("%s needs a release too, since its range for %s did not allow %s; --all prepares both",
			dependent.Flag(), p.on.Name, c.Next.Text)
	}
	if p.Inherited || !p.broken && !m.set.keepsCurrent(c, p) {
		return nil
	}
	_, current := p.on.version()
	raised := p.accepted.Raised(strings.TrimPrefix(c.spellIn(p.on.Format, current.Text), "v"))
	m.setRange(p.in, p.Dependency, raised)
	if p.in.Format != manifest.Chart || raised == p.accepted.Text {
		return nil
	}
	lock, err := m.set.read(path.Join(p.in.Folder(), "Chart.lock"))
	if lock.Exists {
		m.set.log.Warnf("%s still has the old version of %s; run `helm dependency update`", lock.Name, p.Name)
	}
	return err
}

// keepsCurrent reports whether a range is raised even though it allows the new version.
// Raising a peer's would shut out users who have the old version.
func (s *Set) keepsCurrent(c *Holder, p pin) bool {
	if !p.accepted.Simple() || p.accepted.Minimum() && !s.usesChangesets ||
		s.changesets.SparesPatches && c.Next.SameLine(c.previous()) {
		return false
	}
	neverReleased := p.in.workspace != nil && s.changesets.Ignores(p.in.Name)
	return (p.Shared || p.in.holder.Released() || neverReleased) && (!p.Peer || s.changesets.RaisesPeers)
}

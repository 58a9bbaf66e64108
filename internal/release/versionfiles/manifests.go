package versionfiles

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// editor collects the edits of version files.
type editor struct {
	*Set
	edits map[string][]manifest.Edit
	// changes are for the lock files.
	changes map[*pkg]*manifest.Change
	// listed has the files that a config names, with their components.
	listed map[string]*Holder
}

// Edits returns the changes that give the released components their Next versions, by path from the top.
func (r *Set) Edits(ctx context.Context, released []*Holder) (map[string]textfile.Change, error) {
	e := &editor{r, map[string][]manifest.Edit{}, map[*pkg]*manifest.Change{}, map[string]*Holder{}}
	for _, c := range released {
		if err := r.followLerna(ctx, c); err != nil {
			return nil, err
		}
		if err := e.editManifests(c); err != nil {
			return nil, err
		}
		if err := e.editPlainFiles(c); err != nil {
			return nil, err
		}
		if err := e.editListedFiles(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := e.editGoModules(ctx, released); err != nil {
		return nil, err
	}
	if err := e.editLocks(); err != nil {
		return nil, err
	}
	if err := e.editMarkedLines(ctx); err != nil {
		return nil, err
	}
	changes := map[string]textfile.Change{}
	for _, name := range slices.Sorted(maps.Keys(e.edits)) {
		file := r.files[name]
		after, err := manifest.Apply(file.Data, e.edits[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		changes[name] = textfile.Change{File: file, After: after}
	}
	return changes, r.warnOfForgottenFiles(ctx, changes, released)
}

func (e *editor) set(file string, old manifest.Value, text string) {
	if old.Text != "" {
		e.edits[file] = append(e.edits[file], manifest.Edit{Old: old, New: text})
	}
}

func (e *editor) changeOf(p *pkg) *manifest.Change {
	if e.changes[p] == nil {
		e.changes[p] = &manifest.Change{Manifest: p.Manifest}
	}
	return e.changes[p]
}

func (e *editor) setRange(p *pkg, dependency manifest.Dependency, text string) {
	e.set(p.File, dependency.Version, text)
	e.changeOf(p).Ranges = append(e.changeOf(p).Ranges, manifest.RangeChange{Dependency: dependency, New: text})
}

// editManifests sets a component's version in its manifests, and in the ranges that others have for them.
func (e *editor) editManifests(c *Holder) error {
	versioned := c.versioned()
	for _, p := range c.packages {
		file, value := p.version()
		switch own := p.Folder() == c.Folder; {
		case p.err != nil && (own || p.workspace != nil):
			return p.err
		case p.err != nil:
			e.Log.Warnf("%v; the file is left as it is", p.err)
			continue
		case slices.Contains(versioned, p) && value.Text != "":
			text := c.spellIn(p.Format, value.Text)
			e.set(file, value, text)
			e.changeOf(p).Version = text
			for _, dependency := range platformPackages(p) {
				e.setRange(p, dependency, text)
			}
		case own && p.VersionFiles != nil && value.Text == "":
			e.Log.Warnf("%s has a dynamic version, which was not found in %s; mark its line with %s",
				p.File, cmp.Or(p.versionFile, p.VersionFiles[0]), manifest.Marker)
		case own && !p.Private && value.Text != "" && version.Parse(value.Text).Core() != "0.0.0":
			e.Log.Warnf("%s has the version %s, and the last release is %s, so it is left as it is; "+
				"correct it if it should follow the tags", file, value.Text, cmp.Or(c.previous().Text, "none"))
		}
		if c.owns(p.Folder(), p.SharedVersion.Text, false) {
			e.set(p.File, p.SharedVersion, c.spellIn(p.Format, p.SharedVersion.Text))
		}
		// A chart with tags of its own installs somebody else's version.
		if (p.Folder() != c.Folder || c.Folder == "" && len(c.packages) > 1) && c.wasVersion(p.AppVersion.Text) {
			e.set(p.File, p.AppVersion, c.spell(p.AppVersion.Text))
		}
	}
	for _, pin := range e.pinsOn(c) {
		if err := e.editPin(c, pin); err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) editPin(c *Holder, p pin) error {
	if p.in.err != nil {
		return p.in.err
	}
	if dependent := p.in.holder; p.forcesRelease() && !dependent.Released() && !e.IsIgnored(dependent) {
		e.Log.Warnf("%s needs a release too, since its range for %s did not allow %s; --all prepares both",
			dependent.Flag(), p.Name, c.Next.Text)
	}
	accepted := manifest.Range{Format: p.in.Format, Text: p.Version.Text}
	if p.Inherited || !p.broken && (!accepted.Simple() || !e.keepsCurrent(p)) {
		return nil
	}
	_, current := p.on.version()
	raised := accepted.Raised(strings.TrimPrefix(c.spellIn(p.on.Format, current.Text), "v"))
	e.setRange(p.in, p.Dependency, raised)
	if p.in.Format != manifest.Chart || raised == accepted.Text {
		return nil
	}
	lock, err := e.read(path.Join(p.in.Folder(), "Chart.lock"))
	if lock.Exists {
		e.Log.Warnf("%s still has the old version of %s; run `helm dependency update`", lock.Name, p.Name)
	}
	return err
}

// keepsCurrent reports whether a range is raised even though it allows the new version.
// Raising a peer's would shut out users who have the old version.
func (e *editor) keepsCurrent(p pin) bool {
	neverReleased := p.in.workspace != nil && matchesAny(e.changesets.Ignore, p.in.Name)
	return (p.Shared || p.in.holder.Released() || neverReleased) && (!p.Peer || e.changesets.RaisesPeers)
}

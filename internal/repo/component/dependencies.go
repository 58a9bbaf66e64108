package component

import (
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// ownManifests returns the manifests at HEAD in the component's own folder, if that is not the top.
func (c *Component) ownManifests() ([]*manifest.Manifest, error) {
	l := c.set.locator
	at, err := l.packageOf(c.Component)
	if err != nil || at.folder == "" {
		return nil, err
	}
	if own, err := l.trees.list(head + ":" + at.folder); err != nil ||
		!own.has(manifest.NPM) && !own.has(manifest.Cargo) && !own.has(manifest.PyProject) {
		return nil, err
	}
	index, err := l.indexWithManifests(head)
	if err != nil {
		return nil, err
	}
	return index.byFolder[at.folder], nil
}

// Bundled returns the folders of the private packages that the component depends on, directly or through
// each other. Having no tags of their own, they reach users only in its releases. Configured paths replace them.
func (c *Component) Bundled() ([]config.Glob, error) { return c.bundled() }

func (c *Component) findBundled() (folders []config.Glob, err error) {
	if len(c.Paths) > 0 {
		return nil, nil
	}
	queue, err := c.ownManifests()
	if err != nil || len(queue) == 0 {
		return nil, err
	}
	if err := c.set.place(); err != nil {
		return nil, err
	}
	queue = slices.Clone(queue)
	for i := 0; i < len(queue); i++ {
		for _, d := range queue[i].Dependencies {
			for _, m := range c.set.locator.atHead.byName[nameKey(d.Name)] {
				if d.Kind == manifest.Direct && !d.Peer && m.Private && m.Name == d.Name && m.Format == queue[i].Format &&
					m.Folder() != "" && len(c.set.claims[m.Folder()]) == 0 && !slices.Contains(queue, m) {
					queue, folders = append(queue, m), append(folders, config.Glob(m.Folder()))
				}
			}
		}
	}
	return folders, nil
}

// Inherited is the dependencies whose versions a package takes from its workspace: from pnpm's catalogs, or
// from Cargo's [workspace.dependencies]. The zero value has none.
type Inherited struct {
	// File is where the workspace keeps them.
	File    string
	entries []sharedEntry
	locator *locator
}

// sharedEntry names a dependency that a workspace keeps. Cargo has no catalogs.
type sharedEntry struct{ catalog, name string }

// Inherited returns what the component's package, as it is at HEAD, inherits for its users' sake.
func (c *Component) Inherited() (inherited Inherited, err error) {
	own, err := c.ownManifests()
	l := c.set.locator
	for _, m := range own {
		for _, d := range m.Dependencies {
			if d.Kind != manifest.Direct || d.Shared || d.Catalog() == "" && !d.Inherited {
				continue
			}
			at := slices.IndexFunc(l.atHead.workspaces,
				func(w *manifest.Manifest) bool { return w.Format == m.Format && w.HasMember(m.Folder()) })
			if at < 0 {
				break
			}
			if inherited.File = l.atHead.workspaces[at].File; d.Catalog() != "" {
				inherited.File = manifest.PNPMWorkspace
			}
			inherited.entries, inherited.locator = append(inherited.entries, sharedEntry{d.Catalog(), d.Name}), l
		}
	}
	return inherited, err
}

// ChangedBy reports whether a change gives one of the dependencies another version.
func (i Inherited) ChangedBy(change *history.Change) bool {
	if i.File == "" || !slices.ContainsFunc(change.Files, func(f git.File) bool { return f.Path == i.File }) {
		return false
	}
	first := change.Landing
	if len(first.Parents) < 2 && len(change.Commits) > 0 {
		first = change.Commits[0]
	}
	before, after := i.locator.sharedVersions(first.ID+"^", i.File), i.locator.sharedVersions(change.Landing.ID, i.File)
	return slices.ContainsFunc(i.entries,
		func(e sharedEntry) bool { return before[e] != after[e] && before[e] != "" && after[e] != "" })
}

// sharedVersions reads the versions that a workspace keeps at a commit. A file that can't be read has none.
// Those of its own packages are left out, as they rise with each release.
func (l *locator) sharedVersions(commit, file string) map[sharedEntry]string {
	key := commit + ":" + file
	if known, ok := l.shared[key]; ok {
		return known
	}
	byCatalog := map[string][]manifest.Dependency{}
	if id := l.fileID(commit, file); id != nil && l.download(id) {
		data, _ := l.trees.objects.File(id[0])
		if path.Base(file) == manifest.PNPMWorkspace {
			byCatalog, _ = manifest.CatalogEntries(file, data)
		} else if m, err := manifest.Parse(file, data); err == nil {
			byCatalog[""] = m.Dependencies
		}
	}
	l.shared[key] = map[sharedEntry]string{}
	for catalog, dependencies := range byCatalog {
		for _, d := range dependencies {
			if d.Shared && d.Path == "" {
				l.shared[key][sharedEntry{catalog, d.Name}] = d.Version.Text
			}
		}
	}
	return l.shared[key]
}

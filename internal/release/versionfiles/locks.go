package versionfiles

import (
	"maps"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/text/manifest"
)

// editLocks repeats the manifests' changes in the lock files beside them and their workspaces.
func (e *editor) editLocks() error {
	byLock := map[string]map[*pkg]manifest.Change{}
	for p, change := range e.changes {
		locked := []*pkg{p}
		if p.Format == manifest.Cargo {
			locked = e.withLocalDependents(p)
		}
		for _, in := range locked {
			folders := []string{in.Folder()}
			if in.workspace != nil {
				folders = append(folders, in.workspace.Folder())
			}
			for _, folder := range folders {
				for _, name := range p.Format.LockFiles() {
					if name = path.Join(folder, name); byLock[name] == nil {
						byLock[name] = map[*pkg]manifest.Change{}
					}
					byLock[name][p] = *change
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byLock)) {
		file, err := e.read(name)
		if err == nil && file.Exists {
			var edits []manifest.Edit
			edits, err = manifest.LockEdits(name, file.Data, slices.Collect(maps.Values(byLock[name])))
			e.edits[name] = append(e.edits[name], edits...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withLocalDependents returns a crate and all that reach it by path. Fuzz targets often have their own lock file.
func (r *Set) withLocalDependents(crate *pkg) []*pkg {
	found := []*pkg{crate}
	for i := 0; i < len(found); i++ {
		for _, in := range r.dependents[found[i].packageName()] {
			byPath := func(d manifest.Dependency) bool { return d.Name == found[i].Name && in.inherited(d).Path != "" }
			if !slices.Contains(found, in) && slices.ContainsFunc(in.Dependencies, byPath) {
				found = append(found, in)
			}
		}
	}
	return found
}

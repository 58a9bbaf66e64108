package versionfiles

import (
	"maps"
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/text/manifest"
)

// lockEdits repeats the manifests' changes in the lock files beside them and their workspaces.
func (s *Set) lockEdits(changes map[*pkg]*manifest.Change) (edits []edit, err error) {
	byLock := map[string]map[*pkg]manifest.Change{}
	for p, change := range changes {
		locked := []*pkg{p}
		if p.Format != manifest.NPM {
			locked = s.withLocalDependents(p)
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
		file, err := s.read(name)
		var found []manifest.Edit
		if err == nil && file.Exists {
			found, err = manifest.LockEdits(name, file.Data, slices.Collect(maps.Values(byLock[name])))
		}
		if err != nil {
			return nil, err
		}
		for _, e := range found {
			edits = append(edits, following(name, e.Old, e.New))
		}
	}
	return edits, nil
}

// withLocalDependents returns a package and all that reach it by path, which may have lock files of their own.
func (s *Set) withLocalDependents(p *pkg) []*pkg {
	found := []*pkg{p}
	for i := 0; i < len(found); i++ {
		for _, in := range s.dependents[found[i].packageName()] {
			byPath := func(d manifest.Dependency) bool {
				_, entry := in.written(d)
				return entry.Name == found[i].packageName().name && (entry.Path != "" || in.isPatched(entry.Name))
			}
			if !slices.Contains(found, in) && slices.ContainsFunc(in.Dependencies, byPath) {
				found = append(found, in)
			}
		}
	}
	return found
}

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
		if err == nil && file.Exists && !s.lagsByHabit(name, byLock[name]) {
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

// lagsByHabit reports whether the last two releases left a lock file's versions for a later commit to set.
// A range that changes must be followed all the same, or the workspace could not be installed.
func (s *Set) lagsByHabit(lock string, changes map[*pkg]manifest.Change) bool {
	const habit = 2
	for p, change := range changes {
		if change.Ranges != nil || len(p.holder.lastReleases()) < habit {
			return false
		}
		for _, tag := range p.holder.lastReleases()[:habit] {
			// What can't be read shows no habit.
			before, _ := s.objects.Entry(tag.Commit+"^", lock)
			if then, _ := s.objects.Entry(tag.Commit, lock); then.ID == "" || then.ID != before.ID {
				return false
			}
			data, _ := s.fileAt(tag.Commit, lock)
			change.Version = s.versionAt(tag, p).Text
			edits, _ := manifest.LockEdits(lock, data, []manifest.Change{change})
			if !slices.ContainsFunc(edits, func(e manifest.Edit) bool { return e.Old.Text != e.New }) {
				return false
			}
		}
	}
	return true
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

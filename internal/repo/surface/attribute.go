package surface

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// step is one change, with the commits before and after it and the files that it changed.
type step struct {
	span
	change *history.Change
}

// steps leaves out the changes that bring nothing, such as one that was reverted.
func (w *walker) steps(wants func(file string) bool) (steps []step) {
	for _, change := range w.Changes {
		commits := change.Diffed()
		if change.Excluded != nil || len(commits) == 0 {
			continue
		}
		s := step{span{to: commits[len(commits)-1].ID}, change}
		if parents := commits[0].Parents; len(parents) > 0 {
			s.from = parents[0]
		}
		for _, file := range change.Files {
			if wants(file.Path) {
				s.files = append(s.files, file.Path)
			}
		}
		if s.files != nil {
			steps = append(steps, s)
		}
	}
	return steps
}

// attribute ties items to changes, by comparing each change that touched an item's folder with its parent.
func (s source) attribute(items []Item, steps []step) {
	var open []*Item
	for i := range items {
		open = append(open, &items[i])
	}
	dirs := foldersOf(filesOf(open))
	near := func(file string) bool {
		return slices.Contains(dirs, path.Dir(file)) || len(dirs) > 0 && isCatalog(file)
	}
	nearby := func(step step) span { return step.only(near).only(s.reads) }
	const batchSize = 32 // their trees must stay in git.Objects' cache
	for batch := range slices.Chunk(sliceutil.Filter(steps, func(step step) bool { return len(nearby(step).files) > 0 }), batchSize) {
		spans := sliceutil.Map(batch, nearby)
		if s.expect != nil {
			s.expect(spans)
		}
		for i, step := range batch {
			found, _ := s.compare(spans[i])
			// What seems added or removed may have moved. Most changes find nothing, and need not be read whole.
			if own := step.only(s.reads); s.movable && len(found) > 0 && len(spans[i].files) < len(own.files) {
				found, _ = s.compare(own)
			}
			s.credit(open, step.change, found, false)
		}
	}
	// What is left was made in a file that later moved, or through a constant of another package.
	if open = slices.DeleteFunc(open, func(item *Item) bool { return item.By != nil }); s.movable && len(open) > 0 {
		for _, step := range steps {
			if own := step.only(s.reads); len(own.files) > 0 {
				own.files = sliceutil.SortedSet(append(own.files, filesOf(open)...))
				found, _ := s.compare(own)
				s.credit(open, step.change, found, true)
			}
		}
	}
	creditRenamedTypes(items)
	for i := range items {
		for _, change := range items[i].By {
			items[i].Refs = items[i].Join(change.Refs())
		}
	}
}

func filesOf(items []*Item) (files []string) {
	for _, item := range items {
		files = append(files, item.File)
	}
	return files
}

// credit adds a change to the items that it helped to make. Every change of a value or a new dependency
// counts. Of several that add or remove one thing, as in two copies of a file, only the first does.
func (s source) credit(items []*Item, change *history.Change, found []Item, anywhere bool) {
	made := map[string][]Item{}
	for _, item := range found {
		made[item.Name] = append(made[item.Name], item)
	}
	for _, item := range items {
		for _, name := range s.nameAndParents(item.Name) {
			// A change that moves a CRD to another group removes it and adds it, and undoes nothing.
			redone := slices.ContainsFunc(made[name], func(other Item) bool { return other.Change == item.Change })
			for _, other := range made[name] {
				switch {
				case other.Source != item.Source && !anywhere, slices.Contains(item.By, change):
				case other.Change == changelog.Changed && (name != item.Name || other.Property != item.Property):
				case item.Change == changelog.Changed && other.Change == changelog.Changed && other.To == item.From:
					item.By = nil // it is back where it began, or the older commit has this change as a backport
				case item.Change == changelog.Changed, item.Type == Dependency && item.Change == changelog.Added:
					item.By = append(item.By, change)
				case other.Change == item.Change && item.By == nil:
					// A hand-over elsewhere in the release says nothing about this change.
					item.By, item.delegated = []*history.Change{change}, other.delegated
				case !redone && other.Change != changelog.Changed && name == item.Name:
					item.By = nil // it was undone, and a later change did it again
				}
			}
		}
	}
}

// nameAndParents returns a name and those that it lies within, down to "" for the whole source.
func (s source) nameAndParents(name string) []string {
	names := []string{name}
	for s.nested && name != "" {
		name = name[:max(strings.LastIndexByte(name, '.'), 0)]
		names = append(names, name)
	}
	return names
}

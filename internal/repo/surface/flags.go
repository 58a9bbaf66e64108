package surface

import (
	"path"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/surface/gosource"
)

func (w *walker) flagSource(goFiles *gosource.Reader) source {
	compare := func(s span) (items []Item, unparsed []string) {
		differences, unparsed := goFiles.Flags(s.from, s.to, foldersOf(s.files))
		for _, d := range differences {
			item := goItem(changelog.Flag, d)
			item.Breaks = d.Change == changelog.Removed
			if d.Change == changelog.Changed {
				item.Property = defaultProperty
			}
			items = append(items, item)
		}
		return items, unparsed
	}
	reads := func(file string) bool { return gosource.IsSource(file) && !w.isTooling(file) }
	return source{reads: reads, compare: compare, affected: w.programFiles, movable: true}
}

// programFiles are where flags are most likely to take their defaults from the constants of
// a package that changed. Reading every package would cost too much.
func (w *walker) programFiles() (files []string) {
	for pending := w.programs; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if w.wants(name) {
			files = append(files, name)
		} else if w.enters(name) {
			for _, entry := range w.Folder(w.To, name) {
				pending = append(pending, path.Join(name, entry.Name))
			}
		}
	}
	return files
}

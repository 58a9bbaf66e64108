package surface

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/surface/gosource"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

func goAPISource(goFiles *gosource.Reader, isAPI func(file string) bool) source {
	compare := func(s span) (items []Item, unparsed []string) {
		breaks, unparsed := goFiles.Breaks(s.from, s.to, foldersOf(s.files))
		for _, d := range breaks {
			items = append(items, goItem(GoAPI, d))
		}
		return items, unparsed
	}
	return source{reads: isAPI, compare: compare, nested: true}
}

// apiFiles returns a test for the Go files of libraries. Nobody promises that an application's packages stay as they are.
func (w *walker) apiFiles(goFiles *gosource.Reader) func(file string) bool {
	if w.AllGoAPI {
		return gosource.IsSource
	}
	hasProgram := sync.OnceValue(func() []string {
		return sliceutil.Map(sliceutil.Filter(w.allFiles(w.To), w.isProgram), w.moduleOf)
	})
	isLibrary := map[string]bool{}
	return func(file string) bool {
		if !gosource.IsSource(file) {
			return false
		}
		dir := w.moduleOf(file)
		if _, known := isLibrary[dir]; !known {
			// With an API at its top, it is a library that may come with a command.
			isLibrary[dir] = goFiles.HasAPI(w.To, dir) || !goFiles.IsMain(w.To, dir) && !slices.Contains(hasProgram(), dir)
		}
		return isLibrary[dir]
	}
}

// isProgram recognises the source of a command that users get, unlike a generator's.
func (w *walker) isProgram(file string) bool {
	dir := "/" + path.Dir(w.relative(file)) + "/"
	return gosource.IsSource(file) && (path.Base(file) == "main.go" || strings.HasPrefix(dir, "/cmd/")) &&
		w.isShipped(file) && !w.isTooling(file) && !strings.Contains(dir, "/internal/") && !generator().MatchString(dir)
}

var generator = lazyre.New(`gen(?:erat(?:e|or))?/|/gen[-_]`)

// moduleOf returns the folder of the nearest go.mod above a file, else the top.
func (w *walker) moduleOf(file string) string {
	dir := path.Dir(file)
	for dir != "." && !w.entry(w.To, path.Join(dir, string(manifest.GoMod))).File {
		dir = path.Dir(dir)
	}
	return dir
}

func goItem(typ changelog.InterfaceType, d gosource.Difference) Item {
	change := changelog.InterfaceChange{
		Type: typ, Name: d.Name, Change: d.Change, From: d.Before, To: d.After, Source: d.Package,
	}
	return Item{InterfaceChange: change, Breaks: true, File: d.File, Line: d.Line, delegated: d.Delegated}
}

// goModules returns the folders of the modules that the walk passed, at both commits, by module path.
func (w *walker) goModules(manifests parser[*manifest.Manifest]) map[string]string {
	folders := map[string]string{}
	for _, file := range w.manifests {
		if manifest.FormatOf(file) != manifest.GoMod {
			continue
		}
		for _, commit := range []string{w.From, w.To} {
			if m := manifests.at(commit, file)[0].value; m != nil && m.Name != "" {
				folders[m.Name] = path.Dir(file)
			}
		}
	}
	return folders
}

// creditRenamedTypes settles signatures that no change broke by itself: one renamed
// a type and left an alias, and a later one removed the alias.
func creditRenamedTypes(items []Item) {
	for i, changed := range items {
		if changed.Type != GoAPI || changed.By != nil {
			continue
		}
		names := strings.FieldsFunc(changed.From, func(r rune) bool { return strings.ContainsRune("()[]{}*, ", r) })
		for _, other := range items {
			removed := other.Change == changelog.Removed && other.Source == changed.Source
			if removed && slices.Contains(names, other.Name) {
				items[i].By = other.By
			}
		}
	}
}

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
	refine := func(items []Item) []Item {
		return slices.DeleteFunc(items, func(item Item) bool { return item.delegated })
	}
	return source{reads: reads, compare: compare, affected: w.programFiles, refine: refine, movable: true}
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

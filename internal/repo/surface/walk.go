package surface

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/paths"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/surface/gosource"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// walker finds the files that a request is about.
type walker struct {
	*store
	Request
	// manifests and catalogs are those that the walk passed, changed or not. copied are folders of other people's code.
	manifests, copied []string
	// programs are the main.go files and cmd folders that the walk passed, changed or not.
	programs []string
	// isAPI reports whether a file's exported Go API is compared. sources sets it.
	isAPI func(file string) bool
	// all has the result of allFiles, by commit.
	all     map[string][]string
	walking sync.Mutex
}

// sources must be called once the files are downloaded, since it reads go.mod. They run concurrently,
// so no two share a parser.
func (w *walker) sources() []source {
	manifests := newParser(w.store, manifest.Parse)
	modules := w.goModules(manifests)
	sources := []source{
		w.flagSource(gosource.NewReader(w.store, modules)), w.crdSource(), helmSource(newParser(w.store, manifest.Parse)),
		w.dependencySource(manifests),
	}
	for i, s := range sources {
		sources[i].reads = func(file string) bool { return s.reads(file) && w.isShipped(file) }
	}
	if w.isAPI = func(string) bool { return false }; w.GoAPI {
		goFiles := gosource.NewReader(w.store, modules)
		w.isAPI = w.apiFiles(goFiles)
		sources = append(sources, goAPISource(goFiles, w.isAPI))
	}
	return sources
}

// isRead reports whether some source reads the file.
func isRead(file string) bool {
	return gosource.IsSource(file) || mayHoldCRDs(file) || isManifest(file)
}

func (w *walker) includes(file string) bool { return w.Include == nil || w.Include(file) }

// leadsToRoot reports whether dir is one of the component's folders, or holds one.
func (w *walker) leadsToRoot(dir string) bool {
	return dir == "." || slices.ContainsFunc(w.Folders, func(root string) bool { return paths.IsUnder(root, dir) })
}

// enters reports whether a walk that has reached the folder's parent goes on into it.
func (w *walker) enters(dir string) bool {
	inside := len(w.Folders) == 0 ||
		slices.ContainsFunc(w.Folders, func(root string) bool { return paths.IsUnder(dir, root) })
	name := path.Base(dir)
	return w.leadsToRoot(dir) || inside && classify.IsImportable(name) && name[0] != '.' && name[0] != '_'
}

// isShipped is false for the files of a website, of documentation and of tests. Users may import
// a package from there, but its flags and dependencies are not the product's.
func (w *walker) isShipped(file string) bool {
	class := classify.ClassOf(w.relative(file))
	return class == classify.SourceFile || class == classify.DependencyFile
}

// isTooling recognises the folders in which projects keep their own generators, and pin their linters.
func (w *walker) isTooling(file string) bool {
	file = w.relative(file)
	top, _, nested := strings.Cut(strings.TrimPrefix(file, "internal/"), "/")
	return nested && (top == "tools" || top == "scripts") || strings.HasSuffix(file, "/tools/go.mod")
}

// relative returns a file's path from the top of the component.
func (w *walker) relative(file string) string {
	for _, root := range w.Folders {
		if rest, inside := strings.CutPrefix(file, root+"/"); inside {
			return rest
		}
	}
	return file
}

// wants reports whether the walk would return the file if it differed.
func (w *walker) wants(file string) bool {
	for at := range len(file) {
		if dir := file[:at]; file[at] == '/' && (!w.enters(dir) || slices.Contains(w.copied, dir)) {
			return false
		}
	}
	return w.reads(file)
}

// reads takes in the catalogs above a component, since they hold the versions of its dependencies.
func (w *walker) reads(file string) bool {
	return (isRead(file) || w.holdsGuide(file)) && (w.includes(file) || isCatalog(file))
}

// changedFiles skips the subtrees that are the same at both commits.
func (w *walker) changedFiles(from, to string) (files []string) {
	var walk func(dir, oldTree, newTree string, inModule bool)
	walk = func(dir, oldTree, newTree string, inModule bool) {
		older, newer := byName(w.tree(oldTree)), byName(w.tree(newTree))
		all := maps.Clone(older)
		maps.Copy(all, newer)
		names := slices.Sorted(maps.Keys(all))
		if inModule && !w.leadsToRoot(dir) && isThirdParty(names) {
			if w.includes(path.Join(dir, "LICENSE")) {
				w.copied = append(w.copied, dir)
			}
			return
		}
		descends := func(name string) bool {
			was, is := older[name], newer[name]
			return was.ID != is.ID && (was.Folder || is.Folder) && w.enters(path.Join(dir, name))
		}
		var below []git.TreeEntry
		for _, name := range sliceutil.Filter(names, descends) {
			below = append(below, newer[name], older[name])
		}
		w.expectTrees(below)
		for _, name := range names {
			was, is, file := older[name], newer[name], path.Join(dir, name)
			if declaresDependencies(name) {
				w.manifests = append(w.manifests, file)
			}
			if name == "main.go" && is.File || name == "cmd" && is.Folder {
				w.programs = append(w.programs, file)
			}
			if was.ID != is.ID && (was.File || is.File) && w.reads(file) {
				files = append(files, file)
			}
			if descends(name) {
				walk(file, treeID(was), treeID(is), inModule || all[string(manifest.GoMod)].File)
			}
		}
	}
	walk(".", from+":", to+":", false)
	return files
}

// allFiles returns the files of a commit that some source reads.
func (w *walker) allFiles(commit string) []string {
	w.walking.Lock()
	defer w.walking.Unlock()
	if _, known := w.all[commit]; !known {
		everything := walker{store: w.store, Request: w.Request}
		w.all[commit] = everything.changedFiles("", commit)
	}
	return w.all[commit]
}

func treeID(entry git.TreeEntry) string {
	if !entry.Folder {
		return ""
	}
	return entry.ID
}

func byName(entries []git.TreeEntry) map[string]git.TreeEntry {
	named := make(map[string]git.TreeEntry, len(entries))
	for _, entry := range entries {
		named[entry.Name] = entry
	}
	return named
}

var licenceFile = lazyre.New(`(?i)^(licen[sc]e|copying)(\.txt|\.md)?$`)

// isThirdParty tells other people's code by the names in its folder: a licence, but no manifest.
func isThirdParty(names []string) bool {
	return slices.ContainsFunc(names, licenceFile().MatchString) && !slices.ContainsFunc(names, isManifest)
}

// foldersOf returns the folder of each file, once.
func foldersOf(files []string) []string {
	dirs := make([]string, len(files))
	for i, file := range files {
		dirs[i] = path.Dir(file)
	}
	return sliceutil.SortedSet(dirs)
}

package component

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/relnotes/relnotes/internal/base/paths"
	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Packages are looked for packageDepth folders deep, and memberDepth where a workspace says that it has members.
const packageDepth, memberDepth = 4, 10

// folderEntry is a folder of a commit.
type folderEntry struct {
	path string
	listing
	// inSideFolder is set among tests, docs and examples, and in the depths, where only a workspace's members are packages.
	inSideFolder bool
	// inPackage is set for a package below the top, and for its subfolders.
	inPackage bool
}

// packageIndex has the folders and manifests of one commit, shallowest first.
type packageIndex struct {
	commit  string
	folders []folderEntry
	// byFolderName has the names in lower case.
	byFolderName map[string][]folderEntry
	// manifests and what follows are nil until readManifests.
	manifests        []*manifest.Manifest
	byName, byFolder map[string][]*manifest.Manifest
	// workspaces are those that have members.
	workspaces []*manifest.Manifest
}

// index lists a commit's folders. That of HEAD is kept, since every component is looked for there.
func (l *locator) index(commit string) (*packageIndex, error) {
	if commit == head && l.atHead != nil {
		return l.atHead, nil
	}
	top, err := l.trees.list(commit + ":")
	if err != nil {
		return nil, err
	}
	index := &packageIndex{
		commit:       commit,
		folders:      []folderEntry{{listing: top}},
		byFolderName: map[string][]folderEntry{},
	}
	for done := 0; done < len(index.folders); { // a level at a time, so that git is asked once for each
		level := sliceutil.Filter(index.folders[done:], folderEntry.isSearched)
		done = len(index.folders)
		l.trees.objects.ExpectTrees(slices.Concat(sliceutil.Map(level, func(f folderEntry) []git.TreeEntry { return f.folders })...))
		for _, parent := range level {
			if err := l.addChildren(index, parent, parent.inSideFolder); err != nil {
				return nil, err
			}
		}
	}
	if commit == head {
		l.atHead = index
	}
	return index, nil
}

func (f folderEntry) depth() int { return strings.Count(f.path, "/") + 1 }

// isSearched reports whether any package may lie in the folder's subfolders.
func (f folderEntry) isSearched() bool {
	return f.depth() < packageDepth && (!f.inSideFolder || classify.IsSideFolder(path.Base(f.path)))
}

func (l *locator) addChildren(index *packageIndex, parent folderEntry, aside bool) (err error) {
	for _, child := range parent.folders {
		entry := folderEntry{path: path.Join(parent.path, child.Name), inSideFolder: aside || classify.IsSideFolder(child.Name)}
		if _, vendored := classify.VendorFolder(entry.path + "/"); vendored {
			continue
		}
		if entry.listing, err = l.trees.list(child.ID); err != nil {
			return err
		}
		entry.inPackage = parent.inPackage || entry.isPackage
		name := strings.ToLower(child.Name)
		index.folders = append(index.folders, entry)
		index.byFolderName[name] = append(index.byFolderName[name], entry)
	}
	return nil
}

// mayHoldMembers reports whether a workspace's globs reach below a folder. Under "**" they stop at a package,
// whose sources would take long to list.
func (f folderEntry) mayHoldMembers(w *manifest.Manifest) bool {
	names := strings.Split(f.path, "/")
	return slices.ContainsFunc(w.Members, func(glob string) bool {
		parts := strings.Split(path.Join(w.Folder(), glob), "/")
		for i, part := range parts[:min(len(parts), len(names))] {
			if part == "**" {
				return !f.inPackage
			}
			if !doublestar.MatchUnvalidated(part, names[i]) {
				return false
			}
		}
		return len(parts) > len(names)
	})
}

// indexWithManifests is index with the manifests read.
func (l *locator) indexWithManifests(commit string) (*packageIndex, error) {
	index, err := l.index(commit)
	if err != nil {
		return nil, err
	}
	return index, l.readManifests(index)
}

// readManifests fills in the packages that a commit declares. It leaves out go.mod, since a
// module's tags name its folder. A manifest that does not parse declares nothing.
func (l *locator) readManifests(index *packageIndex) error {
	if index.byName != nil {
		return nil
	}
	index.byName, index.byFolder = map[string][]*manifest.Manifest{}, map[string][]*manifest.Manifest{}
	searched := len(index.folders)
	if err := l.readFolders(index, index.folders); err != nil {
		return err
	}
	for i := 0; i < len(index.folders); i++ {
		parent := index.folders[i]
		if (i >= searched || !parent.isSearched()) && parent.depth() < memberDepth &&
			slices.ContainsFunc(index.workspaces, parent.mayHoldMembers) {
			if err := l.addChildren(index, parent, true); err != nil {
				return err
			}
		}
	}
	return l.readFolders(index, index.folders[searched:])
}

func (l *locator) readFolders(index *packageIndex, folders []folderEntry) error {
	var files []git.TreeEntry
	var ids []string
	aside := map[string]bool{}
	for _, folder := range folders {
		for _, file := range folder.manifests {
			if file.Name != string(manifest.GoMod) {
				file.Name, aside[folder.path] = path.Join(folder.path, file.Name), folder.inSideFolder
				files, ids = append(files, file), append(ids, file.ID)
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	pnpm := l.fileID(index.commit, manifest.PNPMWorkspace)
	if !l.download(append(ids, pnpm...)) {
		return l.ctx.Err()
	}
	contents, err := l.trees.objects.Files(append(ids, pnpm...))
	if err != nil {
		return err
	}
	for i, file := range files {
		m, err := manifest.Parse(file.Name, contents[i])
		if err != nil {
			m = &manifest.Manifest{File: file.Name, Format: manifest.FormatOf(file.Name)}
		}
		if m.File == string(manifest.NPM) && pnpm != nil {
			_ = m.AddPNPMMembers(contents[len(files)]) // a list that does not parse has no members
		}
		if aside[m.Folder()] && !isMember(m, index.workspaces) {
			continue
		}
		if m.Members != nil {
			index.workspaces = append(index.workspaces, m)
		}
		index.add(m)
	}
	return nil
}

func (index *packageIndex) add(m *manifest.Manifest) {
	index.manifests = append(index.manifests, m)
	index.byFolder[m.Folder()] = append(index.byFolder[m.Folder()], m)
	for _, name := range slices.Compact([]string{nameKey(m.Name), nameKey(manifest.Unscoped(m.Name))}) {
		index.byName[name] = append(index.byName[name], m)
	}
}

// versionSource returns the workspace's manifest that a package takes its version from, or nil.
func (index *packageIndex) versionSource(m *manifest.Manifest) *manifest.Manifest {
	if !m.InheritsVersion {
		return nil
	}
	for _, w := range slices.Backward(index.manifests) {
		if w.SharedVersion.Text != "" && (w.HasMember(m.Folder()) || paths.IsUnder(m.File, w.Folder())) {
			return w
		}
	}
	return nil
}

func isMember(m *manifest.Manifest, workspaces []*manifest.Manifest) bool {
	return slices.ContainsFunc(workspaces, func(w *manifest.Manifest) bool {
		return w.Format == m.Format && w.HasMember(m.Folder())
	})
}

// nameKey makes one name of those that registries take for one.
// Tags also write "@tools/cli" as "tools-cli".
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '.' || r == '/' {
			return '-'
		}
		return unicode.ToLower(r)
	}, strings.TrimPrefix(name, "@"))
}

// fileID returns the id of a file in a list of one, or nil if the commit has no such file.
func (l *locator) fileID(commit, name string) []string {
	if entry, _ := l.trees.objects.Entry(commit, name); entry.File { // a failure of git shows in the next read
		return []string{entry.ID}
	}
	return nil
}

// download gets the files that a blobless clone lacks in one request, and reports whether they can be read.
func (l *locator) download(ids []string) bool {
	if l.offline {
		return false
	}
	err := l.git.Prefetch(l.ctx, ids)
	if l.offline = err != nil; l.offline && l.ctx.Err() == nil {
		l.warn(fmt.Sprintf("the manifests could not be read, so components are found by their folders' names: %v", err))
	}
	return !l.offline
}

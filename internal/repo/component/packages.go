package component

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/paths"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// packageDepth is how many folders deep packages are looked for.
const packageDepth = 4

// folderEntry is a folder of a commit.
type folderEntry struct {
	path string
	listing
	// inSideFolder is set among tests, docs and examples, where only a workspace's members are packages.
	inSideFolder bool
}

// packageIndex has the folders and manifests of one commit, shallowest first.
type packageIndex struct {
	commit  string
	folders []folderEntry
	// byFolderName has the names in lower case.
	byFolderName map[string][]folderEntry
	// manifests and byName are nil until readManifests.
	manifests []*manifest.Manifest
	byName    map[string][]*manifest.Manifest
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
	for i := 0; i < len(index.folders); i++ {
		parent := index.folders[i]
		if strings.Count(parent.path, "/")+1 >= packageDepth ||
			parent.inSideFolder && !classify.IsSideFolder(path.Base(parent.path)) {
			continue
		}
		for _, child := range parent.folders {
			entry := folderEntry{
				path:         path.Join(parent.path, child.Name),
				inSideFolder: parent.inSideFolder || classify.IsSideFolder(child.Name),
			}
			if _, vendored := classify.VendorFolder(entry.path + "/"); vendored {
				continue
			}
			if entry.listing, err = l.trees.list(child.ID); err != nil {
				return nil, err
			}
			name := strings.ToLower(child.Name)
			index.folders = append(index.folders, entry)
			index.byFolderName[name] = append(index.byFolderName[name], entry)
		}
	}
	if commit == head {
		l.atHead = index
	}
	return index, nil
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
	index.byName = map[string][]*manifest.Manifest{}
	var files []git.TreeEntry
	var ids []string
	aside := map[string]bool{}
	for _, folder := range index.folders {
		for _, file := range folder.manifests {
			if file.Name != string(manifest.GoMod) {
				file.Name, aside[folder.path] = path.Join(folder.path, file.Name), folder.inSideFolder
				files, ids = append(files, file), append(ids, file.ID)
			}
		}
	}
	pnpm := l.fileID(index.commit, manifest.PNPMWorkspace)
	if !l.download(append(ids, pnpm...)) {
		return l.ctx.Err()
	}
	var workspaces []*manifest.Manifest
	for _, file := range files {
		data, err := l.trees.objects.File(file.ID)
		if err != nil {
			return err
		}
		m, err := manifest.Parse(file.Name, data)
		if err != nil {
			m = &manifest.Manifest{File: file.Name, Format: manifest.FormatOf(file.Name)}
		}
		if m.File == string(manifest.NPM) && pnpm != nil {
			if data, err = l.trees.objects.File(pnpm[0]); err != nil {
				return err
			}
			_ = m.AddPNPMMembers(data) // a list that does not parse has no members
		}
		if aside[m.Folder()] && !isMember(m, workspaces) {
			continue
		}
		if m.Members != nil {
			workspaces = append(workspaces, m)
		}
		index.add(m)
	}
	return nil
}

func (index *packageIndex) add(m *manifest.Manifest) {
	index.manifests = append(index.manifests, m)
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
	entries, _ := l.trees.objects.Tree(commit + ":" + parentOf(name)) // a missing folder has no files
	for _, entry := range entries {
		if entry.File && entry.Name == path.Base(name) {
			return []string{entry.ID}
		}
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

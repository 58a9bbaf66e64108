package component

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// otherManifests mark a folder as a package, though relnotes does not read them.
var otherManifests = []string{
	"pom.xml", "build.gradle", "build.gradle.kts", "setup.py", "setup.cfg", "composer.json", "mix.exs", "pubspec.yaml",
	"Package.swift", "deno.json", ".csproj", ".fsproj", ".gemspec", ".cabal",
}

func isManifest(name string) bool {
	return manifest.FormatOf(name) != "" ||
		slices.Contains(otherManifests, name) || slices.Contains(otherManifests, path.Ext(name))
}

// listing is what detection needs to know of one folder. It comes from trees alone,
// which even a blobless clone has.
type listing struct {
	exists bool
	// folders leaves out hidden ones.
	folders []git.TreeEntry
	// files counts the other entries.
	files int
	// manifests are the files that package manifest reads.
	manifests []git.TreeEntry
	// isPackage is set if the folder has a manifest of any language.
	isPackage bool
}

func (l listing) has(format manifest.Format) bool {
	return slices.ContainsFunc(l.manifests, func(file git.TreeEntry) bool { return file.Name == string(format) })
}

// trees lists the folders of commits.
type trees struct {
	objects *git.Objects
	// providers has the results of providerFolders.
	providers map[providerSearch]survey
	// holders has the results of holdsPackage.
	holders map[packageSearch]bool
	// tops has the top folder of each revision that hasFolder was asked about.
	tops map[string][]git.TreeEntry
}

func newTrees(objects *git.Objects) *trees {
	return &trees{objects, map[providerSearch]survey{}, map[packageSearch]bool{}, map[string][]git.TreeEntry{}}
}

// list takes a tree's id or "COMMIT:PATH". A missing tree has an empty listing.
func (t *trees) list(tree string) (listing, error) {
	entries, err := t.objects.Tree(tree)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return listing{}, err
	}
	l := listing{exists: err == nil}
	for _, entry := range entries {
		switch {
		case isVisibleFolder(entry):
			l.folders = append(l.folders, entry)
		case !entry.File:
		case manifest.FormatOf(entry.Name) != "":
			l.manifests, l.isPackage = append(l.manifests, entry), true
		case isManifest(entry.Name):
			l.isPackage = true
		}
	}
	l.files = len(entries) - len(l.folders)
	return l, nil
}

// hasFolder reports whether a revision exists and has a folder. A failure of git shows in the next read.
func (t *trees) hasFolder(revision, folder string) bool {
	entries, known := t.tops[revision]
	if !known {
		entries, _ = t.objects.Tree(revision + ":")
		t.tops[revision] = entries
	}
	top, below, _ := strings.Cut(folder, "/")
	entry := git.Lookup(entries, top)
	for ; entry.Folder && below != ""; entry = git.Lookup(entries, top) {
		entries, _ = t.objects.Tree(entry.ID)
		top, below, _ = strings.Cut(below, "/")
	}
	return entry.Folder
}

// find returns a folder's path as the commit spells it, or "" if it has none in any letter case.
func (t *trees) find(commit, folder string) (found string, err error) {
	for name := range strings.SplitSeq(folder, "/") {
		entries, err := t.objects.Folder(commit, found)
		if err != nil {
			return "", err
		}
		entry := git.Lookup(entries, name)
		for i := 0; i < len(entries) && !entry.Folder; i++ {
			if strings.EqualFold(entries[i].Name, name) {
				entry = entries[i]
			}
		}
		if !isVisibleFolder(entry) {
			return "", nil
		}
		found = path.Join(found, entry.Name)
	}
	return found, nil
}

func isVisibleFolder(entry git.TreeEntry) bool {
	return entry.Folder && !strings.HasPrefix(entry.Name, ".") && !strings.HasPrefix(entry.Name, "_")
}

// parentOf returns the folder that holds name, or "" for the top.
func parentOf(name string) string { return name[:max(strings.LastIndex(name, "/"), 0)] }

package component

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// componentParents are the folders in which components conventionally live. Go's cmd, pkg and
// internal are not among them: they hold parts of a program that is the whole repository.
var componentParents = strings.Fields(`packages crates apps services libs libraries modules components plugins
	extensions projects providers integrations tools sdk sdks clients contrib addons images actions`)

// search finds the folder of the component that tags call name. current is its version at that commit.
func (l *locator) search(commit, name string, current version.Version) (location, error) {
	if own, ok := strings.CutPrefix(name, "release/"); ok { // as in release/fan/1.2.0
		if folder, err := l.trees.find(commit, name); err != nil {
			return location{}, err
		} else if folder == "" {
			name = own
		}
	}
	for _, find := range []func() (location, error){
		func() (location, error) { return l.goModule(commit, name) },
		func() (location, error) { return l.chartByFolder(commit, name) },
		func() (location, error) { return l.declaredPackage(commit, name, current) },
		func() (location, error) { return l.conventionalFolder(commit, name) },
		func() (location, error) { return l.deepFolder(commit, name) },
		func() (location, error) { return l.chartByName(commit, name, current) },
		func() (location, error) { return l.shortFolder(commit, name) },
	} {
		if at, err := find(); err != nil || at.found() {
			return at, err
		}
	}
	return location{}, nil
}

// goModule follows Go's rule: a module's tags start with its folder, less any /vN.
func (l *locator) goModule(commit, name string) (location, error) {
	folder, err := l.trees.find(commit, name)
	if folder == "" {
		return location{}, err
	}
	modules, err := l.majorFolders(commit, folder)
	if own, _ := l.trees.list(commit + ":" + folder); own.has(manifest.GoMod) {
		modules = []string{folder}
	}
	if len(modules) == 0 {
		return location{}, err
	}
	return location{commit, folder, path.Join(modules[len(modules)-1], string(manifest.GoMod))}, err
}

// declaredPackage finds the manifest that declares name, with or without its npm scope.
func (l *locator) declaredPackage(commit, name string, current version.Version) (location, error) {
	index, err := l.indexWithManifests(commit)
	if err != nil {
		return location{}, err
	}
	var best *manifest.Manifest
	for _, m := range index.byName[nameKey(name)] {
		// A chart usually has its application's name, and a private workspace that of its main package.
		if m.Format == manifest.Chart && !isChartVersion(m, current) || m.Private && m.Members != nil {
			continue
		}
		if best == nil || rank(m, name, current) > rank(best, name, current) {
			best = m
		}
	}
	if best == nil {
		return location{}, nil
	}
	// An editor's extension or a binding may have the name in its own registry, and another version.
	if own := version.Parse(best.Version.Text); own.Numbered() && current.Numbered() && !own.SameLine(current) {
		at, err := l.conventionalFolder(commit, name)
		if err != nil || at.declaredBy == unreadManifest && best.Folder() != "" {
			return at, err
		}
	}
	return location{commit, best.Folder(), best.File}, nil
}

// rank orders manifests that answer to one name.
func rank(m *manifest.Manifest, name string, current version.Version) (points int) {
	if nameKey(m.Name) == nameKey(name) {
		points += 4
	}
	if !m.Private {
		points += 2
	}
	if version.Parse(m.Version.Text).Same(current) {
		points++
	}
	return points
}

// folderNames are the names that a component's folder may have: "@tools/cli" may be in cli or tools-cli,
// and "heat-pump" in heat_pump.
func folderNames(name string) []string {
	bare := strings.TrimPrefix(name, "@")
	return sliceutil.AppendNew([]string{name}, bare, strings.ReplaceAll(bare, "/", "-"), path.Base(name),
		strings.ReplaceAll(bare, "-", "_"), strings.ReplaceAll(bare, "_", "-"))
}

// conventionalFolder looks at the top and in the usual parents.
func (l *locator) conventionalFolder(commit, name string) (location, error) {
	for _, own := range folderNames(name) {
		for _, parent := range append([]string{""}, componentParents...) {
			if folder, err := l.trees.find(commit, path.Join(parent, own)); err != nil || folder != "" {
				return l.locationOf(commit, folder), err
			}
		}
	}
	return location{}, nil
}

// deepFolder accepts a deeper folder of the name only if it is a package, or in one of the usual parents.
func (l *locator) deepFolder(commit, name string) (location, error) {
	index, err := l.index(commit)
	if err != nil {
		return location{}, err
	}
	for _, own := range folderNames(name) {
		for _, folder := range index.byFolderName[strings.ToLower(own)] {
			parts := strings.Split(folder.path, "/")
			conventional := len(parts) == 3 && slices.Contains(componentParents, parts[1]) &&
				!slices.Contains([]string{"cmd", "pkg", "internal"}, parts[0])
			if !folder.inSideFolder && !folder.has(manifest.Chart) && (folder.isPackage || conventional) {
				return l.locationOf(commit, folder.path), nil
			}
		}
	}
	return location{}, nil
}

// shortFolder finds the package in "cli" for the tags "kiln-cli" or "cli-kiln" of the repository kiln.
func (l *locator) shortFolder(commit, name string) (location, error) {
	key := nameKey(name)
	short := strings.TrimSuffix(strings.TrimPrefix(key, l.repository+"-"), "-"+l.repository)
	if short == key {
		return location{}, nil
	}
	if at, err := l.conventionalFolder(commit, short); err != nil || at.declaredBy != "" {
		return at, err
	}
	return location{}, nil
}

// unreadManifest stands for a manifest in a format that relnotes only recognises.
const unreadManifest = "its manifest"

// locationOf is the location of a folder that has the component's name. With a manifest it is more than a guess.
func (l *locator) locationOf(commit, folder string) location {
	at := location{commit: commit, folder: folder}
	if own, _ := l.trees.list(commit + ":" + folder); own.isPackage {
		at.declaredBy = unreadManifest
		if len(own.manifests) > 0 {
			at.declaredBy = path.Join(folder, own.manifests[0].Name)
		}
	}
	return at
}

package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// PNPMLock is the name of pnpm's lock file.
const PNPMLock = "pnpm-lock.yaml"

const bunLock = "bun.lock"

// LockFiles returns the names of the lock files that repeat what manifests of a format say.
func (f Format) LockFiles() []string {
	switch f {
	case NPM:
		return []string{"package-lock.json", "npm-shrinkwrap.json", PNPMLock, yarnLock, bunLock}
	case Cargo:
		return []string{"Cargo.lock"}
	case PyProject:
		return []string{"uv.lock", "poetry.lock"}
	default:
		return nil
	}
}

// Change is what an edit changes in one manifest.
type Change struct {
	Manifest *Manifest
	// Version is the package's new version, or empty.
	Version string
	// Ranges are the dependencies with their old versions, and the new ones.
	Ranges []RangeChange
}

// folderFrom returns the manifest's folder from a lock file's, or "" for the same.
func (c Change) folderFrom(lock string) string {
	return strings.TrimSuffix(strings.TrimPrefix(c.Manifest.Folder()+"/", path.Dir(lock)+"/"), "/")
}

// RangeChange is a new version or range for a dependency.
type RangeChange struct {
	Dependency
	New string
}

// LockEdits returns the edits that keep a lock file in step with changes to the manifests in and below its folder.
func LockEdits(file string, data []byte, changes []Change) ([]Edit, error) {
	if path.Base(file) == yarnLock {
		return yarnEdits(file, data, changes)
	}
	root, err := parseTree(file, data)
	if err != nil {
		return nil, err
	}
	lock := lockFile{root: root}
	for _, change := range changes {
		folder := change.folderFrom(file)
		switch path.Base(file) {
		case "Cargo.lock":
			lock.followCrate(change)
		case "uv.lock", "poetry.lock":
			lock.followPython(change)
		case PNPMLock:
			lock.followPNPM(root.get("importers", cmp.Or(folder, ".")), change)
			lock.followCatalogs(change, changes)
		case bunLock:
			lock.followMember(root.get("workspaces", folder), change)
		default:
			lock.followNPM(folder, change)
		}
	}
	return lock.edits, nil
}

type lockFile struct {
	root  *node
	edits []Edit
}

// set skips what the file lacks, and what does not change.
func (l *lockFile) set(old Value, text string) {
	if old.Text != "" && text != "" {
		l.edits = append(l.edits, Edit{old, text})
	}
}

func (l *lockFile) followNPM(folder string, change Change) {
	if folder == "" {
		l.set(l.root.value("version"), change.Version)
	}
	l.followMember(l.root.get("packages", folder), change)
	// Lock files before version 3 also list a workspace's members by name.
	if linked := l.root.get("dependencies", change.Manifest.Name); linked.text("version") == "file:"+folder {
		for _, locked := range linked.each("requires") {
			l.followRange(Dependency{Name: locked.key, Version: locked.Value}, change)
		}
	}
}

// followMember edits a lock file's copy of a package.json.
func (l *lockFile) followMember(entry *node, change Change) {
	l.set(entry.value("version"), change.Version)
	for _, locked := range npmDependencies(entry) {
		l.followRange(locked, change)
	}
}

func (l *lockFile) followPNPM(importer *node, change Change) {
	for _, table := range importer.each() {
		for _, locked := range table.each() {
			dependency := Dependency{Name: locked.key, Version: locked.value("specifier")}
			// pnpm lists a peer that it installs as a plain dependency.
			dependency.Peer = table.key == "dependencies" && !slices.ContainsFunc(change.Manifest.Dependencies,
				func(d Dependency) bool { return d.Key() == locked.key && !d.Peer && d.Kind != Development })
			l.followRange(dependency, change)
		}
	}
}

// followCatalogs edits pnpm's copy of its catalogs. Beside the range, pnpm 10 has a
// linked package's version there, and pnpm 12 the range again.
func (l *lockFile) followCatalogs(change Change, all []Change) {
	for _, changed := range change.Ranges {
		if !changed.Shared {
			continue
		}
		linked := slices.IndexFunc(all, func(c Change) bool { return c.Manifest.Name == changed.Name })
		for _, catalog := range l.root.each("catalogs") {
			for _, value := range catalog.each(changed.Name) {
				if value.Text == changed.Version.Text {
					l.set(value.Value, changed.New)
				} else if value.key == "version" && linked >= 0 && value.Text == all[linked].Manifest.Version.Text &&
					catalog.get(changed.Name).text("specifier") == changed.Version.Text {
					l.set(value.Value, all[linked].Version)
				}
			}
		}
	}
}

// followRange tells peers apart, since a peer's range may stay while an equal one for development is raised.
func (l *lockFile) followRange(locked Dependency, change Change) {
	for _, changed := range change.Ranges {
		if changed.Key() == locked.Key() && changed.Version.Text == locked.Version.Text && changed.Peer == locked.Peer {
			l.set(locked.Version, changed.New)
		}
	}
}

func (l *lockFile) followCrate(change Change) {
	name, packages := change.Manifest.Name, l.root.each("package")
	for _, crate := range packages {
		if crate.text("name") != name || crate.get("source") != nil || change.Version == "" {
			continue
		}
		l.set(crate.value("version"), change.Version)
		// Where two versions of a crate are in use, its dependents name the version too.
		for _, dependent := range packages {
			for _, item := range dependent.each("dependencies") {
				if item.Text == name+" "+crate.text("version") {
					l.set(item.Value, name+" "+change.Version)
				}
			}
		}
	}
}

func (l *lockFile) followPython(change Change) {
	for _, entry := range l.root.each("package") {
		source := entry.get("source")
		local := cmp.Or(source.get("editable"), source.get("virtual"), source.get("directory")) != nil ||
			source.text("type") == "directory"
		if local && PythonName(entry.text("name")) == PythonName(change.Manifest.Name) {
			l.set(entry.value("version"), change.Version)
		}
	}
}

// Registry has the dependencies that pnpm has not linked, by the folder of the package that asks and their Key.
type Registry map[[2]string]bool

// ParseRegistry reads a pnpm-lock.yaml. Unless told otherwise, pnpm links only ranges that start with "workspace:".
func ParseRegistry(file string, data []byte) (Registry, error) {
	root, err := parseTree(file, data)
	registry := Registry{}
	for _, importer := range root.each("importers") {
		for _, table := range importer.each() {
			for _, locked := range table.each() {
				if resolved := locked.text("version"); resolved != "" && isDigit(resolved[0]) {
					registry[[2]string{fromTop(path.Dir(file), importer.key), locked.key}] = true
				}
			}
		}
	}
	return registry, err
}

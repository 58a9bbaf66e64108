package workspace

import (
	"cmp"
	"slices"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Paths returns a component's files: the configured ones, else its folder at each of
// the commits, since folders move. None means the whole repository.
func (c Components) Paths(component *history.Component, commits ...string) ([]config.Glob, error) {
	if len(component.Paths) > 0 {
		return component.Paths, nil
	}
	var paths []config.Glob
	for _, commit := range commits {
		if commit == "" {
			continue
		}
		switch at, err := c.locator.folderAt(component, commit); {
		case err != nil || at.found() && at.folder == "":
			return nil, err
		case at.found() && !slices.Contains(paths, config.Glob(at.folder)):
			paths = append(paths, config.Glob(at.folder))
		}
	}
	return paths, nil
}

// InRange returns a component's settings with Paths and Exclude filled in for one release.
func (c Components) InRange(r history.Range) (settings config.Component, err error) {
	settings = r.Component.Component
	if settings.Paths, err = c.Paths(r.Component, r.To.Commit, r.From.Commit); err != nil {
		return settings, err
	}
	settings.Exclude = slices.Clip(settings.Exclude)
	if own := r.Component.Paths; len(own) == 0 || len(own) == 1 && string(own[0]) == own[0].Folder() {
		if err := c.keepOneMajor(&settings, r); err != nil {
			return settings, err
		}
	}
	for _, folder := range Folders(settings.Paths) {
		separate, err := c.locator.separatePackages(folder, r)
		if err != nil {
			return settings, err
		}
		// What the config names as the component's stays its own.
		settings.Exclude = append(settings.Exclude, slices.DeleteFunc(separate, func(nested config.Glob) bool {
			return slices.ContainsFunc(r.Component.Paths,
				func(own config.Glob) bool { return nested.Matches(own.Folder()) })
		})...)
	}
	released, err := c.ReleasedPackage(r.Component)
	for _, name := range released.Exclude {
		settings.Exclude = append(settings.Exclude, config.Glob(name))
	}
	return settings, err
}

// keepOneMajor narrows a Go module's files to those of the release's major version.
func (c Components) keepOneMajor(settings *config.Component, r history.Range) error {
	current := r.Tag.Version
	if r.Unreleased() {
		current = r.Previous.Version
	}
	at := location{commit: r.To.Commit, folder: Folders(settings.Paths)[0]}
	own, others, err := c.locator.splitMajors(r.Component, at, current)
	if own != at.folder {
		settings.Paths = []config.Glob{config.Glob(own)}
	}
	settings.Exclude = append(settings.Exclude, others...)
	return err
}

// Folder is the component's own folder at HEAD, or "" for the top.
func (c Components) Folder(component *history.Component) (string, error) {
	paths, err := c.Paths(component, head)
	if err != nil || len(paths) == 0 {
		return "", err
	}
	at := location{commit: head, folder: paths[0].Folder()}
	if own, err := c.locator.trees.list(head + ":" + at.folder); err != nil || own.isPackage ||
		len(component.Paths) > 0 {
		return at.folder, err
	}
	folder, _, err := c.locator.splitMajors(component, at, component.Latest().Version)
	return folder, err
}

// Owner returns the component that a folder's own files, such as its changelog, belong to: of those
// that share the folder the main or unnamed one, else the one that its manifest names, as after a
// package was renamed, else the one with most releases. It may be nil.
func (c Components) Owner(folder string) (*history.Component, error) {
	if c.locator.owners != nil {
		return c.locator.owners[folder], nil
	}
	leads := func(c *history.Component) bool { return c.Main || c.Name == "" }
	owners := map[string]*history.Component{}
	for _, component := range c.All {
		own, err := c.Folder(component)
		if err != nil {
			return nil, err
		}
		owner := owners[own]
		if owner == nil || component.Main || !leads(owner) && (leads(component) || c.declares(own, component) ||
			!c.declares(own, owner) && len(component.Releases) > len(owner.Releases)) {
			owners[own] = component
		}
	}
	c.locator.owners = owners
	return owners[folder], nil
}

// declares reports whether a manifest in a folder has exactly the name of a component that has releases.
func (c Components) declares(folder string, component *history.Component) bool {
	manifests, _ := c.Manifests() // without them, the number of releases decides
	return len(component.Releases) > 0 && slices.ContainsFunc(manifests,
		func(m *manifest.Manifest) bool { return m.Name == component.Name && m.Folder() == folder })
}

// Folders returns the folder of each path; with none, the top.
func Folders(paths []config.Glob) []string {
	if len(paths) == 0 {
		return []string{""}
	}
	var found []string
	for _, glob := range paths {
		found = append(found, glob.Folder())
	}
	return found
}

// Manifests returns the repository's manifests at HEAD, shallowest first. It leaves out go.mod, and
// those among tests, docs and examples that no workspace lists. One that does not parse has only its File.
func (c Components) Manifests() ([]*manifest.Manifest, error) {
	index, err := c.locator.indexWithManifests(head)
	if err != nil {
		return nil, err
	}
	return index.manifests, nil
}

// PackageNames returns the names that the manifests among a component's files declare at HEAD.
// settings come from InRange.
func (c Components) PackageNames(settings config.Component) (names []string, err error) {
	manifests, err := c.Manifests()
	files := settings.Files()
	for _, m := range manifests {
		if files.Has(m.File) {
			names = append(names, cmp.Or(m.Name, m.Folder()))
		}
	}
	return names, err
}

package component

import (
	"cmp"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Paths returns a component's files: the configured ones, else its folder at each of
// the commits, since folders move. None means the whole repository.
func (s *Set) Paths(component *history.Component, commits ...string) ([]config.Glob, error) {
	if len(component.Paths) > 0 {
		return component.Paths, nil
	}
	var paths []config.Glob
	for _, commit := range commits {
		if commit == "" {
			continue
		}
		switch at, err := s.locator.folderAt(component, commit); {
		case err != nil || at.found() && at.folder == "":
			return nil, err
		case at.found() && !slices.Contains(paths, config.Glob(at.folder)):
			paths = append(paths, config.Glob(at.folder))
		}
	}
	return paths, nil
}

// InRange returns a component's settings with Paths and Exclude filled in for one release.
func (s *Set) InRange(r history.Range) (settings config.Component, err error) {
	settings = r.Component.Component
	if settings.Paths, err = s.pathsIn(r); err != nil {
		return settings, err
	}
	settings.Exclude = slices.Clip(settings.Exclude)
	if own := r.Component.Paths; len(own) == 0 || len(own) == 1 && string(own[0]) == own[0].Folder() {
		if err := s.keepOneMajor(&settings, r); err != nil {
			return settings, err
		}
	}
	for _, folder := range config.Folders(settings.Paths) {
		separate, err := s.separatePackages(folder, r)
		if err != nil {
			return settings, err
		}
		// What the config names as the component's stays its own.
		settings.Exclude = append(settings.Exclude, slices.DeleteFunc(separate, func(nested config.Glob) bool {
			return slices.ContainsFunc(r.Component.Paths,
				func(own config.Glob) bool { return nested.Matches(own.Folder()) })
		})...)
	}
	bundled, err := s.Of(r.Component).Bundled()
	if err != nil {
		return settings, err
	}
	if settings.Paths != nil {
		settings.Paths = sliceutil.AppendNew(slices.Clip(settings.Paths), bundled...)
	}
	released, err := s.ReleasedPackage(r.Component)
	for _, name := range released.Exclude {
		settings.Exclude = append(settings.Exclude, config.Glob(name))
	}
	return settings, err
}

// pathsIn returns each folder that the component had during a release. The release's own tag tells which
// name, and so which folder, the component had then.
func (s *Set) pathsIn(r history.Range) ([]config.Glob, error) {
	if len(r.Component.Paths) > 0 {
		return s.configuredIn(r)
	}
	named := r.Component.NamedIn(r.Tag)
	end, err := s.locator.folderAt(named, r.To.Commit)
	if err != nil || end.found() && end.folder == "" {
		return nil, err
	}
	moves, err := s.movesIn(r, end)
	if err != nil {
		return nil, err
	}
	folders := append([]location{end}, moves...)
	if r.From.Commit != "" {
		start, err := s.locator.folderAt(named, r.From.Commit)
		if before := r.Component.NamedIn(r.Previous); err == nil && !start.found() && before != named {
			if start, err = s.locator.folderAt(before, r.From.Commit); !start.found() {
				return nil, err // under that name it was the whole repository
			}
		}
		if err != nil || start.found() && start.folder == "" {
			return nil, err
		}
		// A folder that was copied, and removed later, leaves no trail back. Its earlier moves show from the start.
		if start.found() && !slices.ContainsFunc(folders, func(at location) bool { return at.folder == start.folder }) {
			onward, err := s.locator.onward(location{commit: r.From.Commit, folder: start.folder}, r.To.Commit)
			if err != nil {
				return nil, err
			}
			folders = append(folders, onward...)
		}
		folders = append(folders, start)
	}
	return withFolders(nil, folders), nil
}

// configuredIn returns the configured paths, which are today's, and where those that are folders were during a release.
func (s *Set) configuredIn(r history.Range) ([]config.Glob, error) {
	paths := slices.Clip(r.Component.Paths)
	for _, glob := range r.Component.Paths {
		at := location{commit: r.To.Commit, folder: string(glob)}
		if !s.locator.has(at.commit, at.folder) {
			at.commit = head
		}
		if at.folder != glob.Folder() || !s.locator.has(at.commit, at.folder) {
			continue
		}
		moves, err := s.movesIn(r, at)
		if err != nil {
			return nil, err
		}
		paths = withFolders(paths, moves)
	}
	return paths, nil
}

func withFolders(paths []config.Glob, folders []location) []config.Glob {
	for _, at := range folders {
		if at.folder != "" {
			paths = sliceutil.AppendNew(paths, config.Glob(at.folder))
		}
	}
	return paths
}

// movesIn returns the folders that a release's files were moved through on their way to end.
// A first release does not reach back into a folder that another component released.
func (s *Set) movesIn(r history.Range, end location) ([]location, error) {
	if !end.found() {
		return nil, nil
	}
	if r.From.Commit == "" && s.locator.has(head, end.folder) {
		end.commit = head // searches from one commit share most of their steps
	}
	trail, err := s.locator.trail(end, r.From.Commit)
	if err != nil || r.From.Commit != "" {
		return trail, err
	}
	for i, at := range trail {
		for _, other := range s.All {
			if home, err := s.locator.lastKnownFolder(other); err != nil ||
				other != r.Component && home.found() && home.folder == at.folder {
				return trail[:i], err
			}
		}
	}
	return trail, nil
}

// keepOneMajor narrows a Go module's files to those of the release's major version.
func (s *Set) keepOneMajor(settings *config.Component, r history.Range) error {
	current := r.Tag.Version
	if r.Unreleased() {
		current = r.Previous.Version
	}
	at := location{commit: r.To.Commit, folder: config.Folders(settings.Paths)[0]}
	own, others, err := s.locator.splitMajors(r.Component, at, current)
	if own != at.folder {
		settings.Paths = []config.Glob{config.Glob(own)}
	}
	settings.Exclude = append(settings.Exclude, others...)
	return err
}

// Folder is the path of the component's Home.
func (s *Set) Folder(c *history.Component) (string, error) {
	home, err := s.Of(c).Home()
	return home.Folder, err
}

// Manifests returns the repository's manifests at HEAD, shallowest first. It leaves out go.mod, and
// those among tests, docs and examples that no workspace lists. One that does not parse has only its File.
func (s *Set) Manifests() ([]*manifest.Manifest, error) {
	index, err := s.locator.indexWithManifests(head)
	if err != nil {
		return nil, err
	}
	return index.manifests, nil
}

// PackageNames returns the names that the manifests among a component's files declare at HEAD.
// settings come from InRange.
func (s *Set) PackageNames(settings config.Component) (names []string, err error) {
	manifests, err := s.Manifests()
	files := settings.Files()
	for _, m := range manifests {
		if files.Has(m.File) {
			names = append(names, cmp.Or(m.Name, m.Folder()))
		}
	}
	return names, err
}

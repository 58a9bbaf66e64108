package component

import (
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// ReleasePlease returns what release-please's config at HEAD declares, which is nothing if there is none.
func (s *Set) ReleasePlease() manifest.ReleasePlease { return s.locator.readReleasePlease() }

func (l *locator) readReleasePlease() manifest.ReleasePlease {
	if l.releasePlease != nil {
		return *l.releasePlease
	}
	l.releasePlease = &manifest.ReleasePlease{}
	for _, name := range manifest.ReleasePleaseConfigs {
		id := l.fileID(head, name)
		if id == nil || !l.download(id) {
			continue
		}
		data, err := l.trees.objects.File(id[0])
		if err == nil {
			*l.releasePlease, err = manifest.ParseReleasePlease(name, data)
		}
		if err != nil { // it is another tool's file, and relnotes works without it
			l.warn(fmt.Sprintf("%v; its packages are not used", err))
		}
		break
	}
	return *l.releasePlease
}

// releasePleaseFolder finds the package that release-please tags as the component.
func (l *locator) releasePleaseFolder(c *history.Component) (location, error) {
	folders := map[string]bool{}
	for _, p := range l.readReleasePlease().Packages {
		if p.Unprefixed && c.Name == "" || !p.Unprefixed && p.Component != "" && p.Component == c.Name {
			folders[p.Folder] = true
		}
	}
	for folder := range folders {
		if own, err := l.trees.list(head + ":" + folder); err != nil || own.exists && len(folders) == 1 {
			return location{head, folder, manifest.ReleasePleaseConfig}, err
		}
	}
	return location{}, nil
}

// ReleasedPackage returns release-please's settings for a component, which are empty if it has none.
func (s *Set) ReleasedPackage(component *history.Component) (manifest.ReleasedPackage, error) {
	packages := s.ReleasePlease().Packages
	if packages == nil {
		return manifest.ReleasedPackage{}, nil
	}
	folder, err := s.Folder(component)
	if at := slices.IndexFunc(packages, func(p manifest.ReleasedPackage) bool { return p.Folder == folder }); at >= 0 {
		return packages[at], err
	}
	return manifest.ReleasedPackage{}, err
}

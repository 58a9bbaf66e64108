package component

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// majorOf returns the N of a folder named vN, or 0.
func majorOf(folder string) uint64 {
	digits, ok := strings.CutPrefix(path.Base(folder), "v")
	if major, _ := strconv.ParseUint(digits, 10, 64); ok && major >= 2 {
		return major
	}
	return 0
}

// majorFolders returns the subfolders such as v2 that hold later major versions of a Go module.
func (l *locator) majorFolders(commit, folder string) (found []string, err error) {
	own, err := l.trees.list(commit + ":" + folder)
	for _, child := range own.folders {
		if majorOf(child.Name) == 0 {
			continue
		}
		if module, err := l.trees.list(child.ID); err != nil {
			return nil, err
		} else if module.has(manifest.GoMod) {
			found = append(found, path.Join(folder, child.Name))
		}
	}
	return found, err
}

// splitMajors returns the folder of one major version of a Go module, and those of the other released ones.
func (l *locator) splitMajors(
	c *history.Component, at location, v version.Version,
) (own string, others []config.Glob, err error) {
	majors, err := l.majorFolders(at.commit, at.folder)
	for _, folder := range majors {
		if majorOf(folder) == v.Major() {
			return folder, nil, err
		}
		if slices.ContainsFunc(c.Releases,
			func(tag history.Tag) bool { return tag.Version.Major() == majorOf(folder) }) {
			others = append(others, config.Glob(folder))
		}
	}
	return at.folder, others, err
}

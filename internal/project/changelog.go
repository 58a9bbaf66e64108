package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/history"
)

// DefaultChangelog is the name of a changelog that relnotes creates.
const DefaultChangelog = "CHANGELOG.md"

// changelogNames are those that a folder's changelog may have in any letter case, likeliest first.
var changelogNames = []string{DefaultChangelog, "CHANGELOG.markdown", "CHANGES.md", "HISTORY.md", "NEWS.md"}

// ChangelogIn returns the name of the changelog in a folder on disk, or "" if it has none.
func ChangelogIn(dir string) string {
	names, _ := filesIn(dir) // a folder that can't be read has none
	return changelogAmong(names)
}

func changelogAmong(names []string) string {
	for _, usual := range changelogNames {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, usual) }); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// ChangelogName returns the path from the top, for ReadFile and Path, of a
// component's changelog, which need not exist. A component that shares its folder
// with a more important one has CHANGELOG-NAME.md, so that each has a file of its own.
func (p *Project) ChangelogName(component *history.Component) (string, error) {
	if component.Changelog != "" {
		return component.Changelog, nil
	}
	folder, err := p.folder(component)
	if err != nil {
		return "", err
	}
	owner, err := p.folderOwner(folder)
	if err != nil {
		return "", err
	}
	if owner != nil && owner != component && component.Name != "" {
		return path.Join(folder, "CHANGELOG-"+strings.NewReplacer("/", "-", "@", "").Replace(component.Name)+".md"), nil
	}
	names, err := p.list(folder)
	return path.Join(folder, cmp.Or(changelogAmong(names), DefaultChangelog)), err
}

// folderOwner returns the folder's main or unnamed component, else the one with most releases.
func (p *Project) folderOwner(folder string) (owner *history.Component, err error) {
	for _, component := range p.Components {
		own, err := p.folder(component)
		switch {
		case err != nil:
			return nil, err
		case own != folder:
		case component.Main || component.Name == "":
			return component, nil
		case owner == nil || len(component.Releases) > len(owner.Releases):
			owner = component
		}
	}
	return owner, nil
}

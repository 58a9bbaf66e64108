package workspace

import (
	"slices"

	"github.com/relnotes/relnotes/internal/base/paths"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// nestedPackage is a component whose folder has a manifest.
type nestedPackage struct {
	*history.Component
	folder string
}

// nestedIn returns the components whose packages lie below a folder at HEAD.
func (l *locator) nestedIn(folder string) ([]nestedPackage, error) {
	if l.nested != nil {
		return l.nested[folder], nil
	}
	nested := map[string][]nestedPackage{}
	for _, c := range l.components {
		at, err := l.packageOf(c)
		if err != nil {
			return nil, err
		}
		if !at.found() && c.Name != "" && len(c.Releases) > 0 {
			l.removed = append(l.removed, c)
		}
		for parent := at.folder; parent != "" && at.declaredBy != ""; {
			parent = parentOf(parent)
			nested[parent] = append(nested[parent], nestedPackage{c, at.folder})
		}
	}
	l.nested = nested
	return nested[folder], nil
}

// packageOf returns the folder at HEAD, or the first of the configured paths.
func (l *locator) packageOf(c *history.Component) (location, error) {
	if len(c.Paths) == 0 {
		return l.folderAtHead(c)
	}
	return l.locationOf(head, c.Paths[0].Folder()), nil
}

// separatePackages returns the folders below one of a release's that have a version line of their own.
func (l *locator) separatePackages(folder string, r history.Range) ([]config.Glob, error) {
	nested, err := l.nestedIn(folder)
	if err != nil {
		return nil, err
	}
	removed, err := l.removedFrom(folder, r)
	nested = slices.Concat(nested, removed)
	inside := map[string]bool{}
	for _, other := range nested {
		afterItsTags := !r.Tagged() || r.Tag.Date.After(lastTagged(other.Component))
		if other.Component == r.Component || InLockstep(r, other.Component) ||
			afterItsTags && l.usesParentVersion(other.Component, r.Component) {
			inside[other.folder] = true
		}
	}
	var separate []config.Glob
	for _, other := range nested {
		if inside[other.folder] || !hadOwnTags(r, other.Component) {
			continue
		}
		earlier, err := l.earlierFolders(other.folder, folder, r)
		if err != nil {
			return nil, err
		}
		separate = append(append(separate, config.Glob(other.folder)), earlier...)
	}
	return sliceutil.SortedSet(separate), err
}

// removedFrom returns the packages below a folder that HEAD no longer has, but that were still released during r.
func (l *locator) removedFrom(folder string, r history.Range) (removed []nestedPackage, err error) {
	for _, c := range l.removed {
		if !r.Tagged() || !c.Latest().Date.After(r.Previous.Date) {
			continue
		}
		at, err := l.lastKnownFolder(c)
		if err != nil {
			return nil, err
		}
		if at.declaredBy != "" && at.folder != folder && paths.IsUnder(at.folder, folder) {
			removed = append(removed, nestedPackage{c, at.folder})
		}
	}
	return removed, nil
}

// earlierFolders returns where, below parent, a folder of HEAD was at the ends of a range, if it has moved since.
func (l *locator) earlierFolders(folder, parent string, r history.Range) (earlier []config.Glob, err error) {
	for _, commit := range []string{r.From.Commit, r.To.Commit} {
		if commit == "" {
			continue
		}
		// Hundreds of packages share the listings that find reads.
		if found, err := l.trees.find(commit, folder); err != nil {
			return nil, err
		} else if found != "" {
			continue
		}
		if found, err := l.trees.find(head, folder); err != nil || found == "" {
			return nil, err
		}
		// Following a move walks the history since the release, and most packages are simply newer than it.
		if held, err := l.holdsPackage(commit+":"+parent, packageDepth-1); err != nil {
			return nil, err
		} else if !held {
			continue
		}
		at, err := l.follow(location{commit: head, folder: folder}, commit, false)
		if err != nil {
			return nil, err
		}
		// A package that was split off from its parent's code had no manifest there.
		if at.folder != parent && paths.IsUnder(at.folder, parent) && l.locationOf(commit, at.folder).declaredBy != "" {
			earlier = append(earlier, config.Glob(at.folder))
		}
	}
	return earlier, nil
}

// holdsPackage reports whether a folder at most depth levels below a tree has a manifest.
func (l *locator) holdsPackage(tree string, depth int) (bool, error) {
	own, err := l.trees.list(tree)
	if err != nil || depth == 0 {
		return false, err
	}
	for _, child := range own.folders {
		if _, vendored := classify.VendorFolder(child.Name + "/"); vendored {
			continue
		}
		if below, err := l.trees.list(child.ID); err != nil || below.isPackage {
			return below.isPackage, err
		}
		if held, err := l.holdsPackage(child.ID, depth-1); err != nil || held {
			return held, err
		}
	}
	return false, nil
}

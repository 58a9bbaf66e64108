package component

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

// place finds every component's folder at HEAD, once.
func (s *Set) place() error {
	if s.nested != nil {
		return nil
	}
	nested, claims := map[string][]nestedPackage{}, map[string][]*history.Component{}
	var removed []*history.Component
	for _, c := range s.All {
		at, err := s.locator.packageOf(c)
		if err != nil {
			return err
		}
		if at.found() || c.Name == "" || c.Main || s.locator.isNamesake(c) {
			claims[at.folder] = append(claims[at.folder], c)
		}
		if !at.found() && c.Name != "" && len(c.Releases) > 0 {
			removed = append(removed, c)
		}
		for parent := at.folder; parent != "" && at.declaredBy != ""; {
			parent = parentOf(parent)
			nested[parent] = append(nested[parent], nestedPackage{c, at.folder})
		}
	}
	s.nested, s.claims, s.removed = nested, claims, removed
	return nil
}

// separatePackages returns the folders below one of a release's that have a version line of their own.
func (s *Set) separatePackages(folder string, r history.Range) ([]config.Glob, error) {
	if err := s.place(); err != nil {
		return nil, err
	}
	removed, err := s.removedFrom(folder, r)
	if err != nil {
		return nil, err
	}
	nested := slices.Concat(s.nested[folder], removed)
	inside := map[string]bool{}
	for _, other := range nested {
		if other.Component == r.Component || InLockstep(r, other.Component) {
			inside[other.folder] = true
		}
	}
	var separate []config.Glob
	for _, other := range nested {
		if inside[other.folder] {
			continue
		}
		if own, err := s.Of(other.Component).hadOwnLine(r); err != nil {
			return nil, err
		} else if !own {
			continue
		}
		earlier, err := s.locator.earlierFolders(other.folder, folder, r)
		if err != nil {
			return nil, err
		}
		separate = append(append(separate, config.Glob(other.folder)), earlier...)
	}
	return sliceutil.SortedSet(separate), nil
}

// hadOwnLine reports whether a nested package had its own tags at the time of its parent's release r.
// Before its first tag, and after its last if it is retired, it goes out with its parent.
func (c *Component) hadOwnLine(r history.Range) (bool, error) {
	if r.Tagged() && !r.Tag.Date.After(c.lastTagged) {
		return slices.ContainsFunc(c.Releases, func(tag history.Tag) bool { return !tag.Date.After(r.Tag.Date) }), nil
	}
	if at, err := c.set.locator.packageOf(c.Component); err != nil || !at.found() {
		return true, err // it was removed, but removedFrom has seen it released during r
	}
	retired, err := c.Retired()
	return retired == "", err
}

// removedFrom returns the packages below a folder that HEAD no longer has, but that were still released during r.
func (s *Set) removedFrom(folder string, r history.Range) (removed []nestedPackage, err error) {
	for _, c := range s.removed {
		if !r.Tagged() || !c.Latest().Date.After(r.Previous.Date) {
			continue
		}
		at, err := s.locator.lastKnownFolder(c)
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
		trail, err := l.trail(location{commit: head, folder: folder}, commit)
		if err != nil {
			return nil, err
		}
		for _, at := range trail {
			// A package that was split off from its parent's code had no manifest there.
			if at.folder != parent && paths.IsUnder(at.folder, parent) &&
				l.locationOf(at.commit, at.folder).declaredBy != "" {
				earlier = append(earlier, config.Glob(at.folder))
			}
		}
	}
	return earlier, nil
}

type packageSearch struct {
	tree  string
	depth int
}

// holdsPackage reports whether a folder at most depth levels below a tree has a manifest.
func (l *locator) holdsPackage(tree string, depth int) (held bool, err error) {
	search := packageSearch{tree, depth}
	held, known := l.trees.holders[search]
	if !known {
		if held, err = l.findPackage(tree, depth); err == nil {
			l.trees.holders[search] = held
		}
	}
	return held, err
}

func (l *locator) findPackage(tree string, depth int) (bool, error) {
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

package component

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// Active are the components that are still released, by folder.
type Active struct {
	All      []*history.Component
	folders  map[string]*history.Component
	packages map[*history.Component][]*manifest.Manifest
}

// Holder returns the innermost component that has a file, or nil.
func (a Active) Holder(file string) *history.Component {
	for folder := parentOf(file); ; folder = parentOf(folder) {
		if c := a.folders[folder]; c != nil && c.Files().Has(file) || folder == "" && c == nil {
			return c
		} else if folder == "" {
			return nil
		}
	}
}

// Active returns the components that are not retired, and the packages that no component holds and that have not
// had their first release. Of those that share a folder it takes the leading one, and any that the config lists.
func (s *Set) Active() (Active, error) {
	if s.active != nil {
		return *s.active, nil
	}
	manifests, err := s.Manifests()
	if err != nil {
		return Active{}, err
	}
	active := Active{folders: map[string]*history.Component{}}
	own := map[*history.Component]string{}
	for _, c := range s.All {
		paths, err := s.Paths(c, head)
		if err != nil {
			return active, err
		}
		if retired, err := s.Of(c).Retired(); err != nil {
			return active, err
		} else if retired != "" {
			continue
		}
		own[c] = config.Folders(paths)[0]
		for _, folder := range config.Folders(paths) {
			if other := active.folders[folder]; other == nil || s.leads(c, other) {
				active.folders[folder] = c
			}
		}
	}
	active.All = sliceutil.Filter(s.All,
		func(c *history.Component) bool { return active.folders[own[c]] == c || s.IsConfigured(c) })
	s.addUntagged(&active, manifests)
	s.addNewModules(&active)
	active.packages = map[*history.Component][]*manifest.Manifest{}
	for _, m := range manifests {
		holder := active.Holder(m.File)
		active.packages[holder] = append(active.packages[holder], m)
	}
	s.active = &active
	return active, nil
}

// Owner returns the component that a folder's own files, such as its changelog, belong to. It may be nil.
func (s *Set) Owner(folder string) (_ *history.Component, err error) {
	// Finding where a removed package went takes long, and it can't lead one that is still released there.
	if s.presentOwners == nil {
		if err := s.place(); err != nil {
			return nil, err
		}
		present := sliceutil.Filter(s.All, func(c *history.Component) bool { return c.Main || !slices.Contains(s.removed, c) })
		if s.presentOwners, err = s.ownersAmong(present); err != nil {
			return nil, err
		}
	}
	if owner := s.presentOwners[folder]; owner != nil && folder != "" && len(owner.Releases) > 0 {
		if retired, err := s.Of(owner).Retired(); err != nil || retired == "" {
			return owner, err
		}
	}
	if s.owners == nil {
		s.owners, err = s.ownersAmong(s.All)
	}
	return s.owners[folder], err
}

func (s *Set) ownersAmong(components []*history.Component) (map[string]*history.Component, error) {
	owners := map[string]*history.Component{}
	for _, c := range components {
		own, err := s.Folder(c)
		if err != nil {
			return nil, err
		}
		if owners[own] == nil || s.leads(c, owners[own]) {
			owners[own] = c
		}
	}
	return owners, nil
}

// leads decides between two components of one folder: for the main one, the unnamed one, one that is still
// released, one that a manifest names, and last for the one with more releases.
func (s *Set) leads(c, other *history.Component) bool {
	standing := func(c *history.Component) []bool {
		// The caller has found both folders, which is all that can fail here.
		retired, _ := s.Of(c).Retired()
		at, _ := s.locator.packageOf(c)
		return []bool{c.Main, c.Name == "", retired == "", at.declaredBy != "" && len(c.Releases) > 0}
	}
	theirs := standing(other)
	for i, own := range standing(c) {
		if own != theirs[i] {
			return own
		}
	}
	return len(c.Releases) > len(other.Releases)
}

// addNewModules adds the Go modules that were made since the last release, where all that are tagged
// were tagged with it. One that had no tag then is a tool or a test, and so is one that nobody can import.
func (s *Set) addNewModules(active *Active) {
	l, top := s.locator, active.folders[""]
	if top == nil {
		return
	}
	modules := sliceutil.Filter(l.atHead.folders, func(f folderEntry) bool { return f.path != "" && f.has(manifest.GoMod) })
	tagged := sliceutil.Filter(modules, func(f folderEntry) bool { return active.folders[f.path] != nil })
	last := top.Latest()
	inStep := func(f folderEntry) bool { return hasSameTag(active.folders[f.path], last) }
	if len(tagged) == 0 || !sliceutil.All(tagged, inStep) {
		return
	}
	for _, module := range modules {
		file := path.Join(module.path, string(manifest.GoMod))
		isHidden := func(name string) bool { return slices.Contains([]string{"internal", "tools", "hack"}, name) }
		if active.folders[module.path] != nil || module.inSideFolder || majorOf(module.path) > 0 ||
			slices.ContainsFunc(strings.Split(module.path, "/"), isHidden) || l.fileID(last.Commit, file) != nil {
			continue
		}
		added := history.Unreleased(module.path, s.All)
		added.Tags, l.atHeadOf[added] = []string{module.path + "/v"}, location{head, module.path, file}
		active.All, active.folders[module.path] = append(active.All, added), added
		s.Of(added).joins = s.Of(top)
	}
}

func (s *Set) addUntagged(active *Active, manifests []*manifest.Manifest) {
	add := func(name, folder, separator, declaredBy string) {
		if name == "" || folder == "" || active.folders[folder] != nil {
			return
		}
		added := history.Unreleased(name, s.All)
		s.locator.atHeadOf[added] = location{head, folder, declaredBy}
		if !slices.ContainsFunc(s.All, func(c *history.Component) bool { return c.Name != "" && c.Releases != nil }) {
			added.Tags = []string{name + separator}
		}
		active.All, active.folders[folder] = append(active.All, added), added
	}
	names := map[string]string{}
	for _, m := range manifests {
		names[m.Folder()] = m.Name
	}
	for _, p := range s.ReleasePlease().Packages {
		if !p.Unprefixed {
			add(cmp.Or(p.Component, manifest.Unscoped(names[p.Folder]), path.Base(p.Folder)), p.Folder, "-v",
				manifest.ReleasePleaseConfig)
		}
	}
	if s.ReleasePlease().Packages != nil {
		return
	}
	scoped := s.usesChangesets() ||
		slices.ContainsFunc(s.All, func(c *history.Component) bool { return strings.HasPrefix(c.Name, "@") })
	for _, m := range manifests {
		if m.Private || m.Version.Text == "" && !m.InheritsVersion || active.Holder(m.File) != nil ||
			!isMember(m, s.locator.atHead.workspaces) {
			continue
		}
		if scoped {
			add(m.Name, m.Folder(), "@", m.File)
		} else {
			add(manifest.Unscoped(m.Name), m.Folder(), "-v", m.File)
		}
	}
}

package component

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Areas returns a component's areas: the configured ones, then those that its paths hold at any of the commits.
func (s *Set) Areas(component config.Component, commits ...string) ([]config.Area, error) {
	var detected []config.Area
	for _, folder := range config.Folders(component.Paths) {
		for _, commit := range commits {
			if commit == "" || !s.config.DetectsAreas() {
				continue
			}
			providers, err := s.locator.trees.providersIn(commit, folder)
			if err != nil {
				return nil, err
			}
			detected = append(detected, providers...)
		}
	}
	return MergeAreas(s.config.AreasOf(component), detected), nil
}

// helperFolders stand among providers without being one.
var helperFolders = strings.Fields(
	"builder builders common internal util utils mock mocks fake fakes shared base core lib pkg types api " +
		"helpers registry factory config testutil testutils router client")

// providerDepth is how many folders deep providers are looked for.
const providerDepth = 6

// providerSearch is a folder to look in: its tree, its name, and how much deeper the search goes.
type providerSearch struct {
	tree, name string
	depth      int
}

// providerFolder is a folder, and the name of the provider that it belongs to.
type providerFolder struct {
	path, name string
	// among says what its neighbours are. It is unrelated if its own name tells.
	among siblings
}

// survey is what a search found, and through how many folders it went.
type survey struct {
	found   []providerFolder
	folders int
}

// providersIn finds the areas under a folder ("" for the top) at a commit: the subfolders of any folder that is
// called "providers" or the like, or is full of clouds, and plugins or the like if they are much of the project.
func (t *trees) providersIn(commit, folder string) ([]config.Area, error) {
	top := providerSearch{commit + ":" + folder, path.Base(folder), providerDepth}
	t.expectProviders(top)
	s, err := t.providerFolders(top)
	places, members, allMembers, hasProviders := map[string]int{}, map[string]int{}, 0, false
	for _, provider := range s.found {
		if provider.among == plugins {
			members[parentOf(provider.path)]++
			allMembers++
		} else {
			places[provider.name]++
			hasProviders = hasProviders || provider.among == providers
		}
	}
	var areas []config.Area
	for _, provider := range s.found {
		own := path.Join(folder, provider.path)
		area := config.DetectedArea(provider.name)
		area.Paths = []config.Glob{config.Glob(own)}
		switch provider.among {
		case someClouds:
			continue
		case clouds: // what stands among them in several places is a platform too, and in one a helper
			if places[provider.name] < 2 {
				continue
			}
		case plugins:
			const many, leastShare = 10, 5
			// In cmd/plugin, the project is the plugin, and the folders are its commands.
			if strings.Contains("/"+provider.path, "/cmd/") ||
				allMembers*leastShare < s.folders && (hasProviders || members[parentOf(provider.path)] < many) {
				continue
			}
			area = config.PluginArea(own)
		}
		areas = append(areas, area)
	}
	return areas, err
}

// expectProviders has git read the folders that a search is likely to enter, a level at a time.
func (t *trees) expectProviders(top providerSearch) {
	for level := []providerSearch{top}; len(level) > 0 && level[0].depth > 1; {
		var next []providerSearch
		var entries []git.TreeEntry
		for _, s := range level {
			own, _ := t.list(s.tree) // the search reports any error
			if siblingsIn(s.name, own) >= clouds {
				continue
			}
			for _, folder := range own.folders {
				below := providerSearch{folder.ID, folder.Name, s.depth - 1}
				if _, known := t.providers[below]; !known && !classify.IsSideFolder(folder.Name) {
					next, entries = append(next, below), append(entries, folder)
				}
			}
		}
		t.objects.ExpectTrees(entries)
		level = next
	}
}

func (t *trees) providerFolders(s providerSearch) (result survey, err error) {
	if known, ok := t.providers[s]; ok || s.depth == 0 {
		return known, nil
	}
	own, err := t.list(s.tree)
	if err != nil {
		return result, err
	}
	kind, alike := siblingsIn(s.name, own), vendorsBySharedAffix(own.folders)
	for _, folder := range own.folders {
		name, isVendor := folder.Name, spelling.IsVendor(folder.Name)
		if alike[name] == "" && classify.IsSideFolder(name) {
			continue
		}
		result.folders++
		switch {
		case alike[name] != "":
			result.found = append(result.found, providerFolder{path: name, name: alike[name]})
		case kind == providers && !isHelper(name):
			result.found = append(result.found, providerFolder{name, name, providers})
		case kind >= someClouds && isVendor:
			result.found = append(result.found, providerFolder{path: name, name: name})
		case kind == clouds && !isHelper(name):
			result.found = append(result.found, providerFolder{name, name, clouds})
		default:
			if kind == someClouds {
				result.found = append(result.found, providerFolder{name, name, someClouds})
			}
			below := providerSearch{folder.ID, name, s.depth - 1}
			if isAPIVersion(name) { // providers/v1 may hold providers, or the packages of one: only a cloud tells
				below.name = strings.TrimSuffix(s.name, "s")
			}
			deeper, err := t.providerFolders(below)
			if err != nil {
				return result, err
			}
			// Plugins may be sorted into inputs and outputs, or have clouds of their own.
			if kind == plugins && !isHelper(name) && len(deeper.found) == 0 {
				result.found = append(result.found, providerFolder{name, name, plugins})
				continue
			}
			result.folders += deeper.folders
			for _, provider := range deeper.found {
				provider.path = path.Join(name, provider.path)
				result.found = append(result.found, provider)
			}
		}
	}
	t.providers[s] = result
	return result, nil
}

func isHelper(name string) bool {
	return slices.Contains(helperFolders, strings.ToLower(name)) || isAPIVersion(name)
}

func isAPIVersion(name string) bool {
	return len(name) > 1 && name[0] == 'v' && name[1] >= '0' && name[1] <= '9'
}

// siblings is what the subfolders of a folder are.
type siblings int

const (
	unrelated siblings = iota
	plugins
	// someClouds stand among other packages, and clouds are most of the folders.
	someClouds
	clouds
	providers
)

func siblingsIn(parent string, own listing) siblings {
	candidates, known := 0, 0
	for _, folder := range own.folders {
		if !classify.IsSideFolder(folder.Name) && !isHelper(folder.Name) {
			candidates++
		}
		if spelling.IsVendor(folder.Name) {
			known++
		}
	}
	if candidates == 0 {
		return unrelated
	}
	key := spelling.Key(parent)
	one := strings.TrimSuffix(key, "s")
	mostlyClouds := known >= 2 && known*3 >= candidates*2
	// Where most are files, the folders are not the plugins.
	isFamily := spelling.IsFamily(parent) && candidates >= 3 && 2*candidates >= own.files
	switch {
	case (strings.HasSuffix(one, "provider") || one == "cloud") && known > 0,
		slices.Contains([]string{"providers", "cloudprovider", "cloudproviders"}, key) && candidates >= 2,
		mostlyClouds && (one == "platform" || spelling.IsFamily(parent)):
		return providers
	case mostlyClouds:
		return clouds
	case isFamily:
		return plugins
	case known >= 2 && known*4 >= candidates:
		return someClouds
	}
	return unrelated
}

// vendorsBySharedAffix finds folders whose names differ only in a cloud, such as "awsmodel"
// and "gcemodel" or "provider-aws" and "provider-gcp", and returns each one's cloud.
func vendorsBySharedAffix(folders []git.TreeEntry) map[string]string {
	type affix struct{ before, after string }
	sharing := map[affix][]providerFolder{}
	for _, folder := range folders {
		key := spelling.Key(folder.Name)
		if spelling.IsVendor(key) { // "ibmcloud" is not "ibm" with an ending
			continue
		}
		for at := 1; at < len(key); at++ {
			if start, end := key[:at], key[at:]; spelling.IsVendor(start) {
				sharing[affix{after: end}] = append(sharing[affix{after: end}], providerFolder{path: folder.Name, name: start})
			} else if spelling.IsVendor(end) {
				sharing[affix{before: start}] = append(sharing[affix{before: start}], providerFolder{path: folder.Name, name: end})
			}
		}
	}
	vendors := map[string]string{}
	for _, group := range sharing {
		for _, folder := range group {
			if len(group) > 1 {
				vendors[folder.path] = max(vendors[folder.path], folder.name) // the same for any order of the map
			}
		}
	}
	return vendors
}

// MergeAreas puts the configured areas first. One that shares a name or a folder
// with a detected area takes its place, and its paths and words. Detected areas
// that are one cloud, such as GCE and GCP, become one.
func MergeAreas(configured, detected []config.Area) []config.Area {
	areas := slices.Clone(configured)
	for _, area := range detected {
		at := slices.IndexFunc(areas[:len(configured)], func(own config.Area) bool {
			return slices.ContainsFunc(area.Words, own.Answers) || area.Answers(own.Name) ||
				len(area.Paths) > 0 && config.MatchesAny(own.Paths, string(area.Paths[0]))
		})
		if at < 0 {
			at = slices.IndexFunc(areas, func(known config.Area) bool { return known.Answers(area.Name) })
		}
		if at < 0 {
			areas = append(areas, area)
			continue
		}
		areas[at].Paths = sliceutil.AppendNew(slices.Clip(areas[at].Paths), area.Paths...)
		areas[at].Words = sliceutil.AppendNew(slices.Clip(areas[at].Words), area.Words...)
	}
	return areas
}

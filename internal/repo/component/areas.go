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
	for _, folder := range Folders(component.Paths) {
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
type providerFolder struct{ path, name string }

// providersIn finds the providers under a folder ("" for the top) at a commit: the
// subfolders of any folder that is called "providers" or the like, or is full of clouds.
func (t *trees) providersIn(commit, folder string) ([]config.Area, error) {
	found, err := t.providerFolders(providerSearch{commit + ":" + folder, path.Base(folder), providerDepth})
	var areas []config.Area
	for _, provider := range found {
		area := config.DetectedArea(provider.name)
		area.Paths = []config.Glob{config.Glob(path.Join(folder, provider.path))}
		areas = append(areas, area)
	}
	return areas, err
}

func (t *trees) providerFolders(s providerSearch) ([]providerFolder, error) {
	if found, ok := t.providers[s]; ok || s.depth == 0 {
		return found, nil
	}
	own, err := t.list(s.tree)
	if err != nil {
		return nil, err
	}
	folders := own.folders
	isProvider, alike := providersAmong(s.name, folders), vendorsBySharedAffix(folders)
	var found []providerFolder
	for _, folder := range folders {
		if vendor := alike[folder.Name]; vendor != "" {
			found = append(found, providerFolder{folder.Name, vendor})
		} else if isProvider(folder.Name) {
			found = append(found, providerFolder{folder.Name, folder.Name})
		} else if !classify.IsSideFolder(folder.Name) {
			deeper, err := t.providerFolders(providerSearch{folder.ID, folder.Name, s.depth - 1})
			if err != nil {
				return nil, err
			}
			for _, provider := range deeper {
				found = append(found, providerFolder{path.Join(folder.Name, provider.path), provider.name})
			}
		}
	}
	t.providers[s] = found
	return found, nil
}

// providersAmong decides which of a folder's subfolders are providers.
func providersAmong(parent string, folders []git.TreeEntry) func(name string) bool {
	candidate := func(name string) bool {
		return !classify.IsSideFolder(name) && !slices.Contains(helperFolders, strings.ToLower(name))
	}
	candidates, known := 0, 0
	for _, folder := range folders {
		if candidate(folder.Name) {
			candidates++
		}
		if spelling.IsVendor(folder.Name) {
			known++
		}
	}
	named := strings.HasSuffix(strings.TrimSuffix(spelling.Key(parent), "s"), "provider") ||
		strings.TrimSuffix(spelling.Key(parent), "s") == "cloud"
	surelyNamed := slices.Contains([]string{"providers", "cloudprovider", "cloudproviders"}, spelling.Key(parent))
	switch {
	case named && known > 0, surelyNamed && candidates >= 2, known >= 2 && known*3 >= candidates*2:
		return candidate
	case known >= 2 && known*4 >= candidates: // clouds that stand among other packages
		return spelling.IsVendor
	default:
		return func(string) bool { return false }
	}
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
				sharing[affix{after: end}] = append(sharing[affix{after: end}], providerFolder{folder.Name, start})
			} else if spelling.IsVendor(end) {
				sharing[affix{before: start}] = append(sharing[affix{before: start}], providerFolder{folder.Name, end})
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

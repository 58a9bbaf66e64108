package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// maxDepth is how many folders deep detection looks.
const maxDepth = 6

// sideFolders hold no component and no provider.
var sideFolders = strings.Fields(`vendor node_modules third_party thirdparty testdata test tests e2e testing fixtures
	doc docs documentation website site example examples samples hack scripts proposals enhancements`)

// helperFolders stand among providers without being one.
var helperFolders = strings.Fields("builder builders common internal util utils mock mocks fake fakes shared base core lib pkg types api helpers registry factory config testutil testutils router client")

// Tree detects components' folders and providers in the trees of commits. Trees
// that commits share are read once.
type Tree struct {
	objects *git.Objects
	folders map[string][]git.TreeEntry
	found   map[search][]string
}

type search struct {
	tree, name string
	depth      int
}

// NewTree reads through objects.
func NewTree(objects *git.Objects) *Tree {
	return &Tree{objects, map[string][]git.TreeEntry{}, map[search][]string{}}
}

// subfolders lists the folders of a tree that detection may enter.
func (t *Tree) subfolders(tree string) ([]git.TreeEntry, error) {
	if folders, ok := t.folders[tree]; ok {
		return folders, nil
	}
	entries, err := t.objects.Tree(tree)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	t.folders[tree] = slices.Clone(slices.DeleteFunc(entries, func(e git.TreeEntry) bool {
		return !e.Folder || strings.HasPrefix(e.Name, ".") || strings.HasPrefix(e.Name, "_")
	}))
	return t.folders[tree], nil
}

func isSideFolder(name string) bool { return slices.Contains(sideFolders, strings.ToLower(name)) }

// ComponentFolder finds the folder of the component that tags call name, at a
// commit. It is "" if there is none.
func (t *Tree) ComponentFolder(commit, name string) (string, error) {
	base := path.Base(name)
	ends := []string{name, base, strings.ReplaceAll(strings.TrimPrefix(name, "@"), "/", "-")}
	for _, suffix := range []string{"helm-chart", "chart", "helm"} {
		if chart, ok := strings.CutSuffix(base, suffix); ok && (chart == "" || strings.HasSuffix(chart, "-")) {
			chart = strings.TrimSuffix(chart, "-")
			ends = append(ends, path.Join("charts", chart), path.Join("helm", chart), path.Join(chart, "charts"), path.Join(chart, "chart"), "chart", "helm")
			break
		}
	}
	level := []git.TreeEntry{{ID: commit + ":"}}
	for range maxDepth - 2 + strings.Count(name, "/") {
		var next []git.TreeEntry
		for _, parent := range level {
			folders, err := t.subfolders(parent.ID)
			if err != nil {
				return "", err
			}
			for _, folder := range folders {
				next = append(next, git.TreeEntry{Name: path.Join(parent.Name, folder.Name), ID: folder.ID})
			}
		}
		if folder := firstEndingIn(next, ends); folder != "" {
			return folder, nil
		}
		// cmd/NAME is only the main function of a program that lives in the whole repository.
		level = slices.DeleteFunc(next, func(e git.TreeEntry) bool {
			return (isSideFolder(path.Base(e.Name)) || e.Name == "cmd") && !strings.HasPrefix(name, e.Name+"/")
		})
	}
	return "", nil
}

func firstEndingIn(folders []git.TreeEntry, ends []string) string {
	for _, end := range ends {
		for _, folder := range folders {
			if strings.EqualFold(folder.Name, end) || strings.HasSuffix(strings.ToLower(folder.Name), "/"+strings.ToLower(end)) {
				return folder.Name
			}
		}
	}
	return ""
}

// Providers finds the providers under a folder ("" for the top) at a commit: the
// subfolders of any folder that is called "providers" or the like, or is full of clouds.
func (t *Tree) Providers(commit, folder string) ([]Area, error) {
	found, err := t.providerFolders(search{commit + ":" + folder, path.Base(folder), maxDepth})
	var areas []Area
	for _, provider := range found {
		area := DetectedArea(path.Base(provider))
		area.Paths = []Glob{Glob(path.Join(folder, provider))}
		areas = append(areas, area)
	}
	return areas, err
}

func (t *Tree) providerFolders(s search) ([]string, error) {
	if found, ok := t.found[s]; ok || s.depth == 0 {
		return found, nil
	}
	folders, err := t.subfolders(s.tree)
	if err != nil {
		return nil, err
	}
	isProvider := providersAmong(s.name, folders)
	var found []string
	for _, folder := range folders {
		if isProvider(folder.Name) {
			found = append(found, folder.Name)
		} else if !isSideFolder(folder.Name) {
			deeper, err := t.providerFolders(search{folder.ID, folder.Name, s.depth - 1})
			if err != nil {
				return nil, err
			}
			for _, provider := range deeper {
				found = append(found, path.Join(folder.Name, provider))
			}
		}
	}
	t.found[s] = found
	return found, nil
}

// providersAmong decides which of a folder's subfolders are providers.
func providersAmong(parent string, folders []git.TreeEntry) func(name string) bool {
	candidate := func(name string) bool {
		return !isSideFolder(name) && !slices.Contains(helperFolders, strings.ToLower(name))
	}
	candidates, known := 0, 0
	for _, folder := range folders {
		if candidate(folder.Name) {
			candidates++
		}
		if IsVendor(folder.Name) {
			known++
		}
	}
	named := strings.HasSuffix(strings.TrimSuffix(Key(parent), "s"), "provider") || strings.TrimSuffix(Key(parent), "s") == "cloud"
	surelyNamed := slices.Contains([]string{"providers", "cloudprovider", "cloudproviders"}, Key(parent))
	switch {
	case named && known > 0, surelyNamed && candidates >= 2, known >= 2 && known*3 >= candidates*2:
		return candidate
	case known >= 2 && known*4 >= candidates: // clouds that stand among other packages
		return IsVendor
	default:
		return func(string) bool { return false }
	}
}

// MergeAreas puts the configured areas first. One that shares a name or a folder
// with a detected area takes its place, and its paths and words. Detected areas
// of one name become one.
func MergeAreas(configured, detected []Area) []Area {
	areas := slices.Clone(configured)
	for _, area := range detected {
		at := slices.IndexFunc(areas[:len(configured)], func(own Area) bool {
			return slices.ContainsFunc(area.Words, own.Answers) || area.Answers(own.Name) || len(area.Paths) > 0 && MatchesAny(own.Paths, string(area.Paths[0]))
		})
		if at < 0 {
			at = slices.IndexFunc(areas, func(known Area) bool { return known.Name == area.Name })
		}
		if at < 0 {
			areas = append(areas, area)
			continue
		}
		areas[at].Paths, areas[at].Words = withNew(areas[at].Paths, area.Paths), withNew(areas[at].Words, area.Words)
	}
	return areas
}

func withNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(slices.Clip(list), item)
		}
	}
	return list
}

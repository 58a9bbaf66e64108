package changelogfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// findOutsideFolder looks for the changelog of a component whose folder has none: one that is named for it, the one
// at the top for a package, and for the top the one that has moved, or the only one that its packages have.
// It returns "" unless that one has the last release.
func findOutsideFolder(w *workspace.Workspace, component *history.Component, folder string) (string, error) {
	last := component.Latest().Version
	if !last.Numbered() {
		return "", nil
	}
	if name, err := findNamedFor(w, component); name != "" || err != nil {
		return name, err
	}
	if folder != "" {
		sameVersion := func(c *history.Component) bool { return c != component && c.Latest().Version.Same(last) }
		if slices.ContainsFunc(w.Components.All, sameVersion) || !hasRecentRelease(w, DefaultName, last) {
			return "", nil
		}
		return DefaultName, nil
	}
	if name := findMoved(w, component); name != "" {
		return name, nil
	}
	manifests, err := w.Components.Manifests()
	var found []string
	for _, m := range manifests {
		name := path.Join(m.Folder(), DefaultName)
		if m.Folder() == "" || m.Version.Text == "" || slices.Contains(found, name) || !w.Objects.Exists("HEAD:"+name) {
			continue
		}
		if owner, err := w.Components.Owner(m.Folder()); err != nil {
			return "", err
		} else if owner == nil {
			found = append(found, name)
		}
	}
	if len(found) != 1 || !hasRecentRelease(w, found[0], last) {
		return "", err
	}
	return found[0], err
}

// findMoved returns the one file, in a folder such as packages/NAME, that goes on from the changelog that the last
// release had at the top, or "".
func findMoved(w *workspace.Workspace, component *history.Component) string {
	const deepest = 2
	last := component.Latest()
	if !w.Objects.Exists(last.Commit + ":" + DefaultName) {
		return ""
	}
	var found []string
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		entries, _ := w.Objects.Tree("HEAD:" + queue[0]) // a folder that can't be read has none
		for _, entry := range entries {
			name := path.Join(queue[0], entry.Name)
			if _, vendored := classify.VendorFolder(name + "/"); entry.Folder && !vendored && strings.Count(name, "/") < deepest {
				queue = append(queue, name)
			} else if entry.Name == DefaultName && !w.Objects.Exists(last.Commit+":"+name) &&
				hasRecentRelease(w, name, last.Version) {
				found = append(found, name)
			}
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// findNamedFor returns a changelog such as docs/history/NAME.md or docs/NAME/changelog.md
// that has the component's last release, or "".
func findNamedFor(w *workspace.Workspace, component *history.Component) (string, error) {
	own := path.Base(cmp.Or(component.Name, w.Remote.Links.URL))
	names := []string{own}
	for _, stem := range classify.ChangelogNames("") {
		names = append(names, stem+own, own+stem)
	}
	names = sliceutil.Map(names, spelling.Key)
	folders, err := foldersToSearch(w, "")
	if err != nil {
		return "", err
	}
	for _, folder := range append(folders, "") {
		entries, _ := w.Objects.Tree("HEAD:" + folder) // foldersToSearch has reported any fault
		for _, entry := range entries {
			name := path.Join(folder, entry.Name)
			if entry.Folder && folder != "" && spelling.Key(entry.Name) == spelling.Key(own) {
				inside, err := detect(w, name, component.Name)
				name = path.Join(name, inside)
				if err != nil || inside != "" && hasRecentRelease(w, name, component.Latest().Version) {
					return name, err
				}
			}
			if !entry.Folder && classify.IsProse(name) &&
				slices.Contains(names, spelling.Key(strings.TrimSuffix(entry.Name, path.Ext(name)))) &&
				hasRecentRelease(w, name, component.Latest().Version) {
				return name, nil
			}
		}
	}
	return "", nil
}

// hasRecentRelease reports whether a changelog has a version at the top, or below one that is being prepared.
func hasRecentRelease(w *workspace.Workspace, name string, v version.Version) bool {
	file := readOutline(w, name)
	if file == nil {
		return false
	}
	releases := slices.DeleteFunc(file.Releases, func(r *outline.Release) bool { return !r.Version.Numbered() })
	return slices.ContainsFunc(releases[:min(2, len(releases))],
		func(r *outline.Release) bool { return r.Version.Same(v) })
}

package changelogfile

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"

	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// detect returns the changelog that a folder has: a folder with a file for each release or line if that is
// ahead of the usual file, else that file, else one under a rarer name or among the documentation.
// With none it returns "".
func detect(w *workspace.Workspace, folder, component string) (string, error) {
	names, err := w.Files.List(folder)
	if err != nil {
		return "", err
	}
	usual := firstAmong(usualNames, names)
	subfolders, err := foldersToSearch(w, folder)
	if err != nil {
		return "", err
	}
	rareNames := classify.ChangelogNames(".md", ".en.md", ".en-US.md", ".rst", ".txt", "", ".adoc")
	rare := amongIn("", rareNames, names)
	for _, subfolder := range subfolders {
		inside, err := w.Files.List(path.Join(folder, subfolder))
		if err != nil {
			return "", err
		}
		rare = append(rare, amongIn(subfolder, rareNames, inside)...)
		if !classify.IsNotesFolder(path.Base(subfolder)) {
			continue
		}
		pattern, versions := commonestPattern(inside, component)
		// A single newer file may be just an announcement. With more, the usual changelog is outdated or only a
		// list of links.
		newer := countNewer(w, folder, usual, versions)
		if newer > 1 || newer == 1 && usual == "" && strings.HasPrefix(spelling.Key(subfolder), "changelog") {
			return path.Join(subfolder, pattern), nil
		}
	}
	if usual != "" {
		return usual, nil
	}
	at := slices.IndexFunc(rare, func(name string) bool { return showsReleases(w, path.Join(folder, name)) })
	if at < 0 {
		return "", nil
	}
	return rare[at], nil
}

// amongIn returns the paths of those of a subfolder's files that have one of the wanted names, in that order.
func amongIn(subfolder string, wanted, names []string) (paths []string) {
	for _, one := range wanted {
		if name := firstAmong([]string{one}, names); name != "" {
			paths = append(paths, path.Join(subfolder, name))
		}
	}
	return paths
}

// showsReleases reports whether a file under a rarer name is a changelog. It may also tell how to make a
// release, or only include another file.
func showsReleases(w *workspace.Workspace, name string) bool {
	if path.Ext(name) == ".adoc" { // it can't be read, and no other is started beside it
		return true
	}
	file := readOutline(w, name)
	switch {
	case file == nil:
		return false
	case file.RST: // documentation is its usual place
		return len(file.Releases) > 0 || strings.Contains(file.Source, "towncrier release notes start")
	}
	// Without the extension it takes Markdown's headings, not just lines that start with a version.
	released := outline.Released(file.Releases)
	return len(released) > 1 && (strings.EqualFold(path.Ext(name), ".md") || released[0].Heading.Level < outline.LabelLevel-1)
}

// readOutline returns nil for a file that can't be read.
func readOutline(w *workspace.Workspace, name string) *outline.File {
	data, err := w.Files.Bytes(name)
	if err != nil {
		return nil
	}
	file, _ := outline.ParseFile(name, string(data))
	return file
}

// foldersToSearch returns a folder's folders of notes and of documentation, and those of notes within the latter.
func foldersToSearch(w *workspace.Workspace, folder string) (found []string, err error) {
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		entries, err := w.Objects.Tree("HEAD:" + path.Join(folder, queue[0]))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			switch key := spelling.Key(entry.Name); {
			case !entry.Folder, strings.HasPrefix(entry.Name, "."):
			case queue[0] == "" && (key == "doc" || key == "docs"):
				found, queue = append(found, entry.Name), append(queue, entry.Name)
			case classify.IsNotesFolder(entry.Name), queue[0] != "" && (key == "source" || key == "src" || key == "en"):
				found = append(found, path.Join(queue[0], entry.Name))
			}
		}
	}
	return found, nil
}

// countNewer counts the versions that are above all in a changelog. None is above one
// that can't be read, so that reading it reports the fault.
func countNewer(w *workspace.Workspace, folder, name string, versions []version.Version) int {
	if name == "" || len(versions) == 0 {
		return len(versions)
	}
	file := readOutline(w, path.Join(folder, name))
	if file == nil {
		return 0
	}
	return len(slices.DeleteFunc(versions, func(v version.Version) bool {
		return slices.ContainsFunc(file.Releases, func(r *outline.Release) bool { return r.Version.Compare(v) >= 0 })
	}))
}

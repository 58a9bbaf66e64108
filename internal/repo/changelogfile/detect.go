package changelogfile

import (
	"cmp"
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
// ahead of the usual Markdown file, else that file, else a file in other markup, else Markdown under a rarer name.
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
	other, rare := firstAmong(nonMarkdownNames(), names), unusualMarkdownNames("", names)
	for _, subfolder := range subfolders {
		inside, err := w.Files.List(path.Join(folder, subfolder))
		if err != nil {
			return "", err
		}
		if name := firstAmong(nonMarkdownNames(), inside); other == "" && name != "" {
			other = path.Join(subfolder, name)
		}
		rare = append(rare, unusualMarkdownNames(subfolder, inside)...)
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
	if usual == "" && other == "" {
		other = unmarkedRestructuredText(w, folder, names)
	}
	if usual != "" || other != "" {
		return cmp.Or(usual, other), nil
	}
	// Such a file may also tell how to make a release, or only include another.
	at := slices.IndexFunc(rare, func(name string) bool {
		file := readOutline(w, path.Join(folder, name))
		return file != nil && len(outline.Released(file.Releases)) > 1
	})
	if at < 0 {
		return "", nil
	}
	return rare[at], nil
}

// unusualMarkdownNames returns the paths of those of a subfolder's files that may be a changelog by their names.
func unusualMarkdownNames(subfolder string, names []string) (paths []string) {
	for _, wanted := range classify.ChangelogNames(".md", ".en.md", ".en-US.md") {
		if name := firstAmong([]string{wanted}, names); name != "" {
			paths = append(paths, path.Join(subfolder, name))
		}
	}
	return paths
}

// readOutline returns nil for a file that can't be read.
func readOutline(w *workspace.Workspace, name string) *outline.File {
	data, err := w.Files.Bytes(name)
	if err != nil {
		return nil
	}
	file, _ := outline.Parse(string(data))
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
			case classify.IsNotesFolder(entry.Name), queue[0] != "" && key == "source":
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

package component

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// maxMoves is how many moves of one folder are followed.
const maxMoves = 8

// folderAt returns a component's folder at a commit, following moves.
func (l *locator) folderAt(c *history.Component, commit string) (location, error) {
	home, err := l.lastKnownFolder(c)
	if err != nil || !home.found() {
		return home, err
	}
	at, err := l.follow(home, commit)
	if err == nil && !at.found() && home.commit != head {
		at, err = l.followForward(home, commit)
	}
	if err != nil || at.found() {
		return at, err
	}
	if commit == head || c.Name == "" {
		return location{}, nil
	}
	current := c.Latest()
	if at := slices.IndexFunc(c.Releases, func(tag history.Tag) bool { return tag.Commit == commit }); at >= 0 {
		current = c.Releases[at]
	}
	return l.search(commit, c.Name, current.Version)
}

// follow goes back from a folder along its moves until it is at one that the commit has.
func (l *locator) follow(home location, commit string) (location, error) {
	if commit == head && !l.has(head, home.folder) { // it was removed, so only later moves can tell
		return location{}, nil
	}
	trail, err := l.trail(home, commit)
	if at := append([]location{home}, trail...)[len(trail)]; err == nil && l.has(commit, at.folder) {
		return location{commit, at.folder, home.declaredBy}, nil
	}
	return location{}, err
}

// trail returns the folders that one was moved from, the latest first, back to the one that a commit has.
// With no commit, or one that has none of them, it goes back to the start.
func (l *locator) trail(at location, commit string) (trail []location, err error) {
	for len(trail) < maxMoves && at.folder != "" && (commit == "" || !l.has(commit, at.folder)) {
		if at, err = l.origin(at); err != nil || !at.found() {
			break
		}
		trail = append(trail, at)
	}
	return trail, err
}

// followForward goes from a folder along its later moves until it is at one that the commit has.
func (l *locator) followForward(home location, commit string) (location, error) {
	onward, err := l.onward(home, commit)
	if at := append([]location{home}, onward...)[len(onward)]; err == nil && l.has(commit, at.folder) {
		return location{commit, at.folder, home.declaredBy}, nil
	}
	return location{}, err
}

// onward returns the folders that one was moved to, in order, up to the one that a commit has.
func (l *locator) onward(at location, commit string) (onward []location, err error) {
	for len(onward) < maxMoves && !l.has(commit, at.folder) {
		if at, err = l.destination(at, commit); err != nil || !at.found() {
			break
		}
		onward = append(onward, at)
	}
	return onward, err
}

// has reports whether a commit exists and has a folder. A failure of git shows in the next read.
func (l *locator) has(commit, folder string) bool {
	_, err := l.trees.objects.Tree(commit + ":" + folder)
	return err == nil
}

// origin returns where a folder's files were just before it was created, if they were moved into it.
// A merged branch may have copied them in one commit and removed them in another.
func (l *locator) origin(at location) (from location, err error) {
	if from, known := l.origins[at.folder]; known {
		return from, nil
	}
	for _, created := range slices.Backward(l.creation(at)) {
		if from, err = l.counterpart(at.folder, created, created+"^"); err != nil || from.found() {
			break
		}
	}
	if err == nil {
		l.origins[at.folder] = from
	}
	return from, err
}

// creation returns revisions for the merges that brought a folder, and last for the commit that created it. It searches
// first parents in ever longer and then ever shorter steps, which reads a few dozen trees where `git log` would read all.
func (l *locator) creation(at location) (revisions []string) {
	has := func(revision string) bool { return l.trees.hasFolder(revision, at.folder) }
	for start := at.commit; ; start += "^2" {
		ancestor := func(steps int) string { return start + "~" + strconv.Itoa(steps) }
		limit := 1
		for has(ancestor(limit)) {
			limit *= 2
		}
		known := limit / 2
		start = ancestor(known + sort.Search(limit-known-1, func(i int) bool { return !has(ancestor(known + i + 1)) }))
		if revisions = append(revisions, start); !has(start + "^2") {
			return revisions
		}
	}
}

// destination returns where a folder's files went when it was removed, on the way to a commit.
func (l *locator) destination(at location, commit string) (to location, err error) {
	if to, known := l.destinations[at.folder]; known {
		return to, nil
	}
	removal, err := l.git.LastToTouch(l.ctx, at.commit, commit, at.folder)
	if err != nil || removal == "" {
		return location{}, err
	}
	if to, err = l.counterpart(at.folder, removal+"^", removal); err == nil {
		l.destinations[at.folder] = to
	}
	return to, err
}

// counterpart finds a folder's files in a neighbouring commit that lacks the folder.
func (l *locator) counterpart(folder, has, lacks string) (location, error) {
	others, err := l.filesOnlyIn(lacks+":", has+":", "")
	if err != nil || len(others) == 0 {
		return location{}, err
	}
	own, err := l.filesOnlyIn(has+":"+folder, lacks+":"+folder, "")
	if other, ok := folderWithMost(own, others); ok {
		return location{commit: lacks, folder: other}, err
	}
	return location{}, err
}

// filesOnlyIn returns the paths, each after prefix, of the files that one tree has and another lacks.
// Either may be missing.
func (l *locator) filesOnlyIn(tree, other, prefix string) (files []string, err error) {
	var both [2][]git.TreeEntry
	for i, name := range []string{tree, other} {
		if name == "" {
			continue
		}
		if both[i], err = l.trees.objects.Tree(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	for _, entry := range both[0] {
		switch theirs := git.Lookup(both[1], entry.Name); {
		case entry.Folder && entry.ID != theirs.ID:
			if !theirs.Folder {
				theirs.ID = ""
			}
			below, err := l.filesOnlyIn(entry.ID, theirs.ID, prefix+entry.Name+"/")
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case theirs.ID == "":
			files = append(files, prefix+entry.Name)
		}
	}
	return files, nil
}

// folderWithMost finds the folder under which paths has at least half of own. It compares
// no contents, as git's own detection of renames would, since a blobless clone has none.
func folderWithMost(own, paths []string) (best string, ok bool) {
	names, counts := map[string]bool{}, map[string]int{}
	for _, name := range own {
		names[name] = true
	}
	for _, file := range paths {
		for folder := file; folder != ""; {
			if folder = parentOf(folder); names[strings.TrimPrefix(file[len(folder):], "/")] {
				counts[folder]++
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(counts)) {
		if counts[folder] > counts[best] {
			best = folder
		}
	}
	return best, len(names) > 0 && 2*counts[best] >= len(names)
}

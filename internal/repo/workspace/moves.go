package workspace

import (
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// maxMoves is how many moves of one folder are followed.
const maxMoves = 8

// move is the key for looking up where a folder's files went or, if not forward, where they came from.
type move struct {
	folder  string
	forward bool
}

// folderAt returns a component's folder at a commit, following moves.
func (l *locator) folderAt(c *history.Component, commit string) (location, error) {
	home, err := l.lastKnownFolder(c)
	if err != nil || !home.found() {
		return home, err
	}
	for _, forward := range []bool{false, true} {
		if forward && home.commit == head {
			break
		}
		if at, err := l.follow(home, commit, forward); err != nil || at.found() {
			return at, err
		}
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

// follow goes from a folder along its moves until it is at one that the commit has.
func (l *locator) follow(home location, commit string, forward bool) (location, error) {
	at := home
	for range maxMoves {
		own, err := l.trees.list(commit + ":" + at.folder)
		if err != nil || own.exists {
			return location{commit, at.folder, home.declaredBy}, err
		}
		if at, err = l.moved(move{at.folder, forward}, home.commit, commit); err != nil || !at.found() {
			return location{}, err
		}
	}
	return location{}, nil
}

// moved returns where a folder moved to or from. It reads the commit that removed or created the folder, between a
// commit that has it and one that lacks it.
func (l *locator) moved(m move, has, lacks string) (location, error) {
	if at, known := l.moves[m]; known {
		return at, nil
	}
	between := lacks + ".." + has
	if m.forward {
		between = has + ".." + lacks
	}
	out, err := l.git.Output(l.ctx, "rev-list", "--topo-order", "--no-merges", between, "--", ":(literal)"+m.folder)
	commits := strings.Fields(out)
	if err != nil || len(commits) == 0 {
		return location{}, err
	}
	commit, ownStatus := commits[len(commits)-1], git.Added
	if m.forward {
		commit, ownStatus = commits[0], git.Deleted
	}
	own, others := map[string]bool{}, []string(nil)
	err = l.git.Changes(l.ctx, []*git.Commit{{ID: commit}}, func(_ string, file git.File) {
		name, inside := strings.CutPrefix(file.Path, m.folder+"/")
		if inside && file.Status == ownStatus {
			own[name] = true
		} else if !inside && file.Status != ownStatus && (file.Status == git.Added || file.Status == git.Deleted) {
			others = append(others, file.Path)
		}
	})
	l.moves[m] = location{}
	if folder, ok := folderWithMost(own, others); ok {
		l.moves[m] = location{commit: commit, folder: folder}
	}
	return l.moves[m], err
}

// folderWithMost finds the folder under which paths has at least half of names. It compares
// no contents, as git's own detection of renames would, since a blobless clone has none.
func folderWithMost(names map[string]bool, paths []string) (best string, ok bool) {
	counts := map[string]int{}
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

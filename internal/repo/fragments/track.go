package fragments

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// tracked is one fragment, followed through a range.
type tracked struct {
	path string
	tool *tool
	// owner is the change that added it, or nil if it is older than the range.
	owner *history.Change
	// writer is the last change that wrote it, and deleter the one that deleted it, if any.
	writer, deleter *history.Change
	// id is its last contents, and inTree says that the end of the range has them.
	id     string
	inTree bool
}

// tracker replays what changes did to fragments.
type tracker struct {
	*Reader
	tools []*tool
	all   []*tracked
	alive map[string]*tracked
	joint map[*history.Change]*jointBackport
	// releases has, for each change that deletes fragments, whether it also writes release notes.
	releases map[*history.Change]bool
}

// track returns the fragments that the range wrote and did not withdraw, oldest first.
func (t *tracker) track(q Query, byNumber map[int]*history.Change) ([]*tracked, error) {
	for _, change := range q.Changes {
		// A merge repeats the files of the changes that it carries, and a revert cancels its target.
		if change.Excluded == nil || change.Excluded.Reason == history.AlreadyReleased {
			if err := t.apply(change); err != nil {
				return nil, err
			}
		}
	}
	if err := t.addNumbered(q.Commit, byNumber); err != nil {
		return nil, err
	}
	var found []*tracked
	for _, file := range t.all {
		if file.deleter != nil && !t.isRelease(file.deleter, q) || file.writer == nil {
			continue
		}
		if err := t.locate(file, q.Commit); err != nil {
			return nil, err
		}
		if file.id != "" {
			found = append(found, file)
		}
	}
	return found, nil
}

// isRelease reports whether a change that deletes fragments publishes them. Any other withdraws them.
func (t *tracker) isRelease(change *history.Change, q Query) bool {
	if _, known := t.releases[change]; !known {
		t.releases[change] = slices.ContainsFunc(change.Files, func(f git.File) bool {
			name := strings.ToLower(f.Path)
			named := classify.IsReleaseNotes(name) || strings.Contains(name, "changelog") ||
				strings.Contains(path.Base(name), "release")
			return f.Status != git.Deleted && t.toolOf(f.Path) == nil &&
				(named && classify.IsProse(name) || q.IsChangelog(f.Path))
		})
	}
	return t.releases[change] || q.Tagged && change == q.Changes[len(q.Changes)-1]
}

func (t *tracker) toolOf(file string) *tool {
	for _, tool := range t.tools {
		if tool.has(file) {
			return tool
		}
	}
	return nil
}

func (t *tracker) apply(change *history.Change) error {
	var added, deleted []*tracked
	files := change.Files
	if joint := t.joint[change]; joint != nil {
		files = slices.Concat(files, joint.files)
	}
	for _, f := range files {
		tool := t.toolOf(f.Path)
		if tool == nil {
			continue
		}
		file, known := t.alive[f.Path]
		if !known {
			file = &tracked{path: f.Path, tool: tool}
			t.all, t.alive[f.Path] = append(t.all, file), file
		}
		if f.Status == git.Deleted {
			file.deleter, deleted = change, append(deleted, file)
			delete(t.alive, f.Path)
			continue
		}
		if file.writer = change; f.Status == git.Added && !known {
			file.owner, added = change, append(added, file)
		}
	}
	if len(added) == 0 || len(deleted) == 0 {
		return nil
	}
	return t.followRenames(change, added, deleted)
}

// followRenames gives an added fragment the owner of a deleted one with the same name
// or contents, or of the one that a change does nothing but replace.
func (t *tracker) followRenames(change *history.Change, added, deleted []*tracked) error {
	sources := map[string]*tracked{}
	for _, old := range deleted {
		entry, err := t.entry(parentCommit(change), old.path)
		if err != nil {
			return err
		}
		sources["name "+path.Base(old.path)], sources["id "+entry.ID] = old, old
	}
	for _, file := range added {
		entry, err := t.entry(change.Landing.ID, file.path)
		if err != nil {
			return err
		}
		old := sources["name "+path.Base(file.path)]
		if old == nil && entry.ID != "" {
			old = sources["id "+entry.ID]
		}
		if old == nil && len(change.Files) == 2 {
			old = deleted[0]
		}
		if old != nil {
			file.owner, old.writer = old.owner, nil
		}
	}
	return nil
}

// addNumbered gives each fragment that is named for a pull request of the range to it, whoever added it.
func (t *tracker) addNumbered(commit string, byNumber map[int]*history.Change) error {
	for _, tool := range t.tools {
		if tool.numbered == "" {
			continue
		}
		listing, err := t.list(commit, tool.numbered)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(listing)) {
			change, file := byNumber[numberOf(name)], path.Join(tool.numbered, name)
			if change == nil || t.toolOf(file) != tool {
				continue
			}
			if t.alive[file] == nil {
				t.alive[file] = &tracked{path: file, tool: tool, writer: change}
				t.all = append(t.all, t.alive[file])
			}
			t.alive[file].owner = change
		}
	}
	return nil
}

// locate finds a fragment's last contents, which may have been corrected in a merge.
func (t *tracker) locate(file *tracked, end string) error {
	last := end
	if file.deleter != nil {
		last = parentCommit(file.deleter)
	}
	for _, commit := range []string{last, file.writer.Landing.ID} {
		entry, err := t.entry(commit, file.path)
		if err != nil || entry.File {
			file.id, file.inTree = entry.ID, commit == end
			return err
		}
	}
	return nil
}

// parentCommit returns the commit that a change was applied to, or the change's own if it is the root.
func parentCommit(change *history.Change) string {
	first := change.Landing
	if len(first.Parents) < 2 && len(change.Commits) > 0 {
		first = change.Commits[0]
	}
	if len(first.Parents) == 0 {
		return first.ID
	}
	return first.Parents[0]
}

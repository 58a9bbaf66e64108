package apidiff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// blame gives each break the newest commit that breaks the same name against its own parent.
func (s *source) blame(from, to string, breaks []Break) error {
	if len(breaks) == 0 {
		return nil
	}
	editors, err := s.editors(from, to)
	if err != nil {
		return err
	}
	open := map[string][]*Break{}
	for i, b := range breaks {
		open[b.Package] = append(open[b.Package], &breaks[i])
	}
	s.prefetch(func(need func(commit, dir string)) {
		for dir := range open {
			for _, commit := range editors[dir] {
				need(commit.Parents[0], dir)
				need(commit.ID, dir)
			}
		}
	})
	for _, dir := range slices.Sorted(maps.Keys(open)) {
		s.blamePackage(from, to, dir, open[dir], editors[dir])
	}
	return nil
}

func (s *source) blamePackage(from, to, dir string, open []*Break, suspects []*git.Commit) {
	was, is := s.at(from).blobs(dir), s.at(to).blobs(dir)
	for _, commit := range suspects {
		older, newer := s.at(commit.Parents[0]), s.at(commit.ID)
		if slices.Equal(older.blobs(dir), was) && slices.Equal(newer.blobs(dir), is) {
			for _, b := range open { // it made the whole difference, so there is nothing to parse
				b.Commit = commit.ID
			}
			return
		}
		older.preload(newer, []string{dir})
		if open = attribute(open, comparison{older, newer, dir}.breaks(), commit.ID); len(open) == 0 {
			return
		}
	}
}

// editors returns, by folder, the commits of the range that changed or deleted Go
// files there, newest first. Merges come last: each repeats what its branch did.
func (s *source) editors(from, to string) (map[string][]*git.Commit, error) {
	commits, err := s.repo.Log(s.ctx, git.Walk{Include: []string{to}, Exclude: []string{from}})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(commits, func(a, b *git.Commit) int { return cmp.Compare(len(a.Parents), len(b.Parents)) })
	byID := map[string]*git.Commit{}
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	editors := map[string][]*git.Commit{}
	err = s.repo.Changes(s.ctx, commits, func(id string, file git.File) {
		dir := path.Dir(file.Path)
		if file.Status != git.Added && isSource(path.Base(file.Path)) && !slices.Contains(editors[dir], byID[id]) {
			editors[dir] = append(editors[dir], byID[id])
		}
	})
	return editors, err
}

// attribute gives the commit those of open that it made, and returns the others.
func attribute(open []*Break, made []Break, commit string) []*Break {
	changes, addedMethods := map[string]Change{}, map[string]bool{}
	for _, b := range made {
		changes[b.Name] = b.Change
		if b.Change == Added {
			addedMethods[path.Ext(b.Name)] = true
		}
	}
	return slices.DeleteFunc(open, func(b *Break) bool {
		// What was removed, alone or with its type or package, may have come back in another form.
		typeName, _, _ := strings.Cut(b.Name, ".")
		if changes[b.Name] == b.Change || changes[typeName] == Removed || changes[b.Name] == Removed || !b.Flag && changes[""] == Removed {
			b.Commit = commit
			return true
		}
		// Failing better: the method may have come by way of an interface that is itself new.
		if b.Commit == "" && b.Change == Added && addedMethods[path.Ext(b.Name)] {
			b.Commit = commit
		}
		return false
	})
}

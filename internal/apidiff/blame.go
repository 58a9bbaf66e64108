package apidiff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// blamer finds the commits of a range that made its breaks.
type blamer struct {
	*source
	to      string
	commits map[string]*git.Commit
	// editors has, by folder, the commits that changed or deleted Go files there,
	// newest first. Merges come last: each repeats what its branch did.
	editors map[string][]*git.Commit
	// touched has, by commit, the folders in which it added, changed or deleted Go files.
	touched map[string][]string
}

// blame gives each break the newest commit that breaks the same name against its own parent.
func (s *source) blame(from, to string, breaks []Break) error {
	if len(breaks) == 0 {
		return nil
	}
	b, err := s.newBlamer(from, to)
	if err != nil {
		return err
	}
	byFolder := map[string][]*Break{}
	for i := range breaks {
		byFolder[breaks[i].Package] = append(byFolder[breaks[i].Package], &breaks[i])
	}
	s.prefetch(func(need func(commit, dir string)) {
		for dir := range byFolder {
			for _, commit := range b.editors[dir] {
				need(commit.Parents[0], dir)
				need(commit.ID, dir)
			}
		}
	})
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		b.search(from, dir, slices.Clone(byFolder[dir]))
		b.followMovedFlags(byFolder[dir])
		blameRemovedTypes(byFolder[dir])
	}
	return nil
}

func (s *source) newBlamer(from, to string) (*blamer, error) {
	commits, err := s.repo.Log(s.ctx, git.Walk{Include: []string{to}, Exclude: []string{from}})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(commits, func(a, b *git.Commit) int { return cmp.Compare(len(a.Parents), len(b.Parents)) })
	b := &blamer{s, to, map[string]*git.Commit{}, map[string][]*git.Commit{}, map[string][]string{}}
	for _, commit := range commits {
		b.commits[commit.ID] = commit
	}
	return b, s.repo.Changes(s.ctx, commits, func(id string, file git.File) {
		dir := path.Dir(file.Path)
		if !isSource(path.Base(file.Path)) || dir != "." && slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return !isProduct(name) }) {
			return
		}
		if !slices.Contains(b.touched[id], dir) {
			b.touched[id] = append(b.touched[id], dir)
		}
		if file.Status != git.Added && !slices.Contains(b.editors[dir], b.commits[id]) {
			b.editors[dir] = append(b.editors[dir], b.commits[id])
		}
	})
}

// search looks among a folder's editors for the breaks made there since from.
func (b *blamer) search(from, dir string, open []*Break) {
	was, is := b.at(from).blobs(dir), b.at(b.to).blobs(dir)
	for _, commit := range b.editors[dir] {
		older, newer := b.at(commit.Parents[0]), b.at(commit.ID)
		if slices.Equal(older.blobs(dir), was) && slices.Equal(newer.blobs(dir), is) {
			for _, found := range open { // it made the whole difference, so there is nothing to parse
				found.Commit = commit.ID
			}
			return
		}
		older.preload(newer, []string{dir})
		if open = attribute(open, comparison{older, newer, dir}.breaks(), commit.ID); len(open) == 0 {
			return
		}
	}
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

// followMovedFlags clears a commit that only moved a flag to the package that later lost it.
func (b *blamer) followMovedFlags(breaks []*Break) {
	byCommit := map[string][]*Break{}
	for _, lost := range breaks {
		if lost.Flag && lost.Commit != "" {
			byCommit[lost.Commit] = append(byCommit[lost.Commit], lost)
		}
	}
	for id, flags := range byCommit {
		older, newer := b.at(b.commits[id].Parents[0]), b.at(id)
		for _, dir := range b.touched[id] {
			if len(b.editors[dir]) == 0 || !newer.speaksOfFlags(dir) {
				continue
			}
			was, is := older.flagsOf(dir), newer.flagsOf(dir)
			moved := slices.DeleteFunc(slices.Clone(flags), func(lost *Break) bool { return was.has(lost.Name) || !is.has(lost.Name) })
			if len(moved) > 0 {
				b.search(id, dir, moved)
			}
		}
	}
}

// blameRemovedTypes settles signatures that no commit broke by itself: one renamed
// a type and left an alias, and a later one removed the alias.
func blameRemovedTypes(breaks []*Break) {
	for _, changed := range breaks {
		if changed.Commit != "" {
			continue
		}
		names := strings.FieldsFunc(changed.Before, func(r rune) bool { return strings.ContainsRune("()[]{}*, ", r) })
		if at := slices.IndexFunc(breaks, func(b *Break) bool { return b.Change == Removed && slices.Contains(names, b.Name) }); at >= 0 {
			changed.Commit = breaks[at].Commit
		}
	}
}

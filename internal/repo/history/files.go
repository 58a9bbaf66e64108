package history

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
)

// changedFiles holds what commits changed, by commit id.
type changedFiles map[string][]git.File

// Diffed returns the commits whose diffs against their first parents add up to the change.
func (c *Change) Diffed() []*git.Commit {
	switch {
	case c.sharesLanding && c.original != nil:
		return c.original.Diffed()
	case c.isPlainMerge():
		return nil
	case isMerge(c.Landing) && (!c.batched || len(c.Commits) == 0):
		return []*git.Commit{c.Landing}
	default:
		return c.Commits
	}
}

// fill sets the Files of each change.
func (f changedFiles) fill(ctx context.Context, repo *git.Repo, changes []*Change) error {
	err := f.load(ctx, repo, f.missing(changes))
	for _, change := range changes {
		change.Files = f.of(change)
	}
	return err
}

// missing reserves the commits of changes.
func (f changedFiles) missing(changes []*Change) (commits []*git.Commit) {
	for _, change := range changes {
		commits = append(commits, change.Diffed()...)
	}
	return f.reserve(commits)
}

// reserve returns those of commits that are not loaded yet, each once, and marks them as loaded.
func (f changedFiles) reserve(commits []*git.Commit) []*git.Commit {
	return slices.DeleteFunc(commits, func(commit *git.Commit) bool {
		_, loaded := f[commit.ID]
		if !loaded {
			f[commit.ID] = nil
		}
		return loaded
	})
}

func (f changedFiles) load(ctx context.Context, repo *git.Repo, commits []*git.Commit) error {
	return repo.Changes(ctx, commits, func(commit string, file git.File) {
		files := f[commit]
		// Vendoring changes thousands of files that say nothing more than the first.
		if folder, ok := classify.VendorFolder(file.Path); ok {
			if len(files) > 0 && strings.HasPrefix(files[len(files)-1].Path, folder) {
				return
			}
		}
		f[commit] = append(files, file)
	})
}

// loadAhead reserves commits and loads them in the background. Their files are there once await has returned.
func (f changedFiles) loadAhead(ctx context.Context, repo *git.Repo, commits []*git.Commit) (await func() error) {
	commits, loaded := f.reserve(commits), changedFiles{}
	var loading errgroup.Group
	loading.Go(func() error { return loaded.load(ctx, repo, commits) })
	return sync.OnceValue(func() error {
		err := loading.Wait()
		maps.Copy(f, loaded)
		return err
	})
}

// likelyDiffed returns tip and its first parents among commits, without the merges that name no pull request.
func likelyDiffed(commits []*git.Commit, tip string, links link.Links) (diffed []*git.Commit) {
	for _, commit := range commits { // a wrong clock may end the line early, and the rest is then loaded later
		if commit.ID != tip {
			continue
		}
		if !isMerge(commit) || pullRequestOf(commit, links).Number != 0 {
			diffed = append(diffed, commit)
		}
		if len(commit.Parents) > 0 {
			tip = commit.Parents[0]
		}
	}
	return diffed
}

func (f changedFiles) of(change *Change) []git.File {
	commits := change.Diffed()
	if len(commits) == 1 {
		return f[commits[0].ID]
	}
	var files []git.File
	for _, commit := range commits {
		files = append(files, f[commit.ID]...)
	}
	slices.SortStableFunc(files, func(a, b git.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b git.File) bool { return a.Path == b.Path })
}

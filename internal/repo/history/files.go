package history

import (
	"cmp"
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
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

// leastShare is how many commits are worth a process of their own.
const leastShare = 300

// sharesOf divides work among as many git processes as can run at once, if each gets the least.
func sharesOf[T any](all []T, least int) [][]T {
	const mostProcesses = 4
	count := max(1, min(len(all)/least, runtime.GOMAXPROCS(0), mostProcesses))
	return slices.Collect(slices.Chunk(all, len(all)/count+1))
}

// load shares many commits among several processes, since it is the longest step of reading history.
func (f changedFiles) load(ctx context.Context, repo *git.Repo, commits []*git.Commit, closed ...string) error {
	if len(commits) == 0 {
		return nil
	}
	// Git stores older trees as differences from newer ones, and is fastest in that order.
	slices.SortStableFunc(commits, func(a, b *git.Commit) int { return b.Date.Compare(a.Date) })
	parts := sharesOf(commits, leastShare)
	shares := make([]changedFiles, len(parts))
	group, ctx := errgroup.WithContext(ctx)
	for i, own := range parts {
		shares[i] = make(changedFiles, len(own))
		group.Go(func() error { return repo.Changes(ctx, own, shares[i].add, closed...) })
	}
	err := group.Wait()
	for _, share := range shares {
		maps.Copy(f, share)
	}
	return err
}

// closedFolders returns the vendored folders for git not to look into: the one at the top, and the one in the folder
// that has the component's name. Watching for those that commit lacks would only slow it down.
func (h *History) closedFolders(ctx context.Context, component *Component, commit string) []string {
	objects, err := h.Git.Objects(ctx)
	if err != nil {
		return nil // the next command says what is wrong
	}
	defer objects.Close()
	likely := slices.Compact([]string{"vendor/", path.Join(component.Name, "vendor") + "/"})
	return sliceutil.Filter(likely, func(folder string) bool { return objects.Exists(commit + ":" + folder) })
}

// add makes one file of a vendored folder. Vendoring changes thousands that say nothing more.
func (f changedFiles) add(commit string, file git.File) {
	files := f[commit]
	if folder, vendored := classify.VendorFolder(file.Path); vendored {
		if len(files) > 0 && strings.HasPrefix(files[len(files)-1].Path, folder) {
			return
		}
		file = git.File{Path: folder + "...", Status: 'M'}
	}
	f[commit] = append(files, file)
}

// loadFilesAhead has git list files, which takes it longest, before the changes are known.
// They are there once awaitFiles has returned.
func (h *History) loadFilesAhead(ctx context.Context, commits []*git.Commit, closed []string) {
	if h.files == nil {
		h.files = changedFiles{}
	}
	commits, loaded := h.files.reserve(commits), changedFiles{}
	var loading errgroup.Group
	loading.Go(func() error { return loaded.load(ctx, h.Git, commits, closed...) })
	h.loading = append(h.loading, func() error {
		err := loading.Wait()
		maps.Copy(h.files, loaded)
		return err
	})
}

func (h *History) awaitFiles() (err error) {
	for _, await := range h.loading {
		err = cmp.Or(err, await())
	}
	h.loading = nil
	return err
}

// ExpectAllChanges reads all history for a caller that will ask for the changes of every release of the components.
// Meanwhile git lists the files of the commits that lead to those releases by first parents.
func (h *History) ExpectAllChanges(ctx context.Context, components []*Component) error {
	leads := map[string]bool{}
	for _, component := range components {
		for _, tag := range component.Releases {
			leads[tag.Commit] = true
		}
	}
	if len(leads) == 0 {
		return nil
	}
	var batch []*git.Commit
	size, closed := leastShare/2, h.closedFolders(ctx, components[0], cmp.Or(components[0].Latest().Commit, "HEAD"))
	_, err := h.watchWhole(ctx, nil, func(commit *git.Commit) {
		if !leads[commit.ID] || len(commit.Parents) == 0 {
			return
		}
		if leads[commit.Parents[0]] = true; !isMerge(commit) || pullRequestOf(commit, h.Links).Number != 0 {
			batch = append(batch, commit)
		}
		if len(batch) == size { // ever larger batches keep the processes few
			h.loadFilesAhead(ctx, batch, closed)
			batch, size = nil, 2*size
		}
	})
	return err
}

// likelyDiffed returns the commits of which landings are most likely made, and those that foldSubtrees looks at.
func likelyDiffed(landings []*landing) (diffed []*git.Commit) {
	visitLandings(landings, nil, func(l, _ *landing) {
		if l.mayBeSubtree() {
			diffed = append(diffed, l.Commit, l.inner[len(l.inner)-1].Commit)
		}
	})
	return appendParts(diffed, landings)
}

func appendParts(parts []*git.Commit, landings []*landing) []*git.Commit {
	for _, l := range landings {
		if !isMerge(l.Commit) || l.pr.Number != 0 && !l.batched || l.single {
			parts = append(parts, l.Commit)
		}
		// A pull request that has merges in it may carry others.
		carries := slices.ContainsFunc(l.inner, func(inner *landing) bool { return inner.pr.Number != 0 })
		if l.pr.Number == 0 && !l.single || carries {
			parts = appendParts(parts, l.inner)
		}
	}
	return parts
}

// of joins the edits that several commits of a change made to one file.
func (f changedFiles) of(change *Change) (files []git.File) {
	commits := change.Diffed()
	if len(commits) == 1 {
		return f[commits[0].ID]
	}
	at := map[string]int{}
	for _, commit := range commits {
		for _, file := range f[commit.ID] {
			if first, seen := at[file.Path]; seen {
				files[first].After = file.After
			} else {
				at[file.Path], files = len(files), append(files, file)
			}
		}
	}
	slices.SortFunc(files, func(a, b git.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

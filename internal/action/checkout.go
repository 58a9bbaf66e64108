package action

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
)

// completeCheckout fetches the history, branches and tags that actions/checkout leaves
// out by default. It must run before anything reads the tags.
func completeCheckout(ctx context.Context, dir string, log report.Log) error {
	repo, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) {
		return errors.New("there is no clone here; put actions/checkout before this step, " +
			"and in a container install git before that")
	}
	if err != nil {
		return err
	}
	gitDir, err := repo.Dir(ctx)
	if err != nil {
		return err
	}
	if repo.Shallow {
		log.Notice("fetching the history that the checkout lacks")
	} else if modTime(gitDir, "FETCH_HEAD").IsZero() {
		return nil // `git clone` made it, with its tags
	}
	// A fetch-depth beyond the first commit leaves a clone that is not shallow, but has no tags.
	err = fetchAll(ctx, repo, gitDir, log)
	switch failed, ok := errors.AsType[*git.Error](err); {
	case !ok:
		return err
	case repo.Shallow:
		return fmt.Errorf("fetching the history failed (%s); give actions/checkout `fetch-depth: 0`", failed.Stderr)
	default:
		log.Warnf("using the checkout's own tags, since fetching them failed (%s)", failed.Stderr)
		return nil
	}
}

func fetchAll(ctx context.Context, repo *git.Repo, gitDir string, log report.Log) error {
	if repo.Shallow {
		if err := deleteStaleTags(ctx, repo, gitDir, log); err != nil {
			return err
		}
	}
	if err := repo.FetchAll(ctx, "origin"); err != nil {
		return err
	}
	repo, err := git.Open(ctx, repo.Root)
	if err != nil || !repo.Shallow {
		return err
	}
	// What earlier jobs checked out and origin no longer has, such as a pull request's
	// test merge, can't be deepened, so it keeps the clone shallow.
	return repo.PruneUnmerged(ctx, "refs/remotes/pull")
}

// deleteStaleTags deletes the tags that a kept workspace has from earlier jobs, and that have
// since been deleted on origin. A tag that this job made after its checkout is not one.
func deleteStaleTags(ctx context.Context, repo *git.Repo, gitDir string, log report.Log) error {
	local, err := repo.Refs(ctx)
	if err != nil || len(local.Tags) == 0 {
		return err
	}
	onOrigin, err := repo.RemoteTags(ctx, "origin")
	if err != nil {
		return err
	}
	// A checkout of the same commit as the last job's leaves HEAD alone, but still fetches.
	started := slices.MaxFunc([]time.Time{modTime(gitDir, "HEAD"), modTime(gitDir, "FETCH_HEAD")}, time.Time.Compare)
	var stale []string
	for _, tag := range local.Tags {
		if ref := "refs/tags/" + tag.Name; onOrigin[tag.Name] == "" && !isMadeSince(ctx, repo, gitDir, tag, started) {
			stale = append(stale, ref)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	log.Notice("removing tags that an earlier job left and origin no longer has: " +
		strings.ReplaceAll(strings.Join(stale, ", "), "refs/tags/", ""))
	return repo.DeleteRefs(ctx, stale)
}

// isMadeSince goes by a tag's file. With packed refs or reftable it has none: an annotated tag then tells its own time,
// and a plain one counts as new if it is on the job's commit and the refs have been written since.
func isMadeSince(ctx context.Context, repo *git.Repo, gitDir string, tag git.Tag, started time.Time) bool {
	if written := modTime(gitDir, "refs/tags/"+tag.Name); !written.IsZero() {
		return !written.Before(started)
	}
	if repo.IsAnnotated(ctx, tag.Name) {
		return !tag.Date.Before(started.Truncate(time.Second))
	}
	head, _ := repo.Resolve(ctx, "HEAD")
	return tag.Commit == head &&
		(modTime(gitDir, "packed-refs").After(started) || modTime(gitDir, "reftable/tables.list").After(started))
}

// modTime returns when one of git's files was written, or the zero time if there is none.
func modTime(gitDir, name string) time.Time {
	file, err := os.Stat(filepath.Join(gitDir, name))
	if err != nil {
		return time.Time{}
	}
	return file.ModTime()
}

package prepare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// findCommit fills in the commit that merged a prepared release, and the one before the merge.
func (r *repository) findCommit(ctx context.Context, t *Tagged) error {
	first, err := r.commitThatPrepared(ctx, t.component, t.Changelog)
	if err != nil {
		return err
	}
	t.base, _ = r.Git.Resolve(ctx, first+"^") // a root commit has none
	if r.mergeEnds[first] == "" {
		r.mergeEnds[first], err = r.endOfMerge(ctx, first, t.base)
	}
	t.Commit = r.mergeEnds[first]
	return err
}

// commitThatPrepared finds the commit of this branch that brought the prepared section, or its last entries.
func (r *repository) commitThatPrepared(ctx context.Context, c *next.Component, name string) (string, error) {
	if name == "" {
		name, _ = c.OwnVersion()
	}
	if from := c.Unreleased.From; from.Commit != "" {
		if _, had := r.listedAt(from.Commit, name, c); had {
			return "", report.Refusef("%s already had %s in %s, so no commit prepared it; "+
				"tag it yourself with `git tag`", name, c.Prepared.Text, from.Name)
		}
	}
	// One at a time and without a lower end, since git would first search all of a range.
	for start := c.Unreleased.To.Commit; ; {
		commit, err := r.Git.Output(ctx, "rev-list", "--first-parent", "--max-count=1", start, "--", ":(literal)"+name)
		if err != nil || commit == "" {
			return "", cmp.Or(err, fmt.Errorf("no commit has added %s", name))
		}
		start = commit + "^"
		before, had := r.listedAt(start, name, c)
		now, _ := r.listedAt(commit, name, c)
		if !had || slices.ContainsFunc(now, func(listed string) bool { return !slices.Contains(before, listed) }) {
			return commit, nil
		}
	}
}

// listedAt returns the changes and raised dependencies that the newest version's section has
// at a commit, and whether it is there as a finished section.
func (r *repository) listedAt(commit, name string, c *next.Component) (listed []string, ok bool) {
	newest := versionOf(c.Section)
	if c.Markup != nil {
		data, _ := r.Objects.File(commit + ":" + name) // a file that is missing or unreadable has no version
		value, _ := manifest.Assigned(data)
		if m, err := manifest.Parse(name, data); err == nil {
			value = cmp.Or(m.Version, m.SharedVersion)
		}
		return nil, version.Parse(value.Text).Same(newest)
	}
	section := r.sectionAt(commit, name, c)
	listed = citations(section)
	for _, item := range section.Items {
		if strings.HasPrefix(item.Text, raisePrefix+"`") && citationsOf(item.Refs) == nil {
			listed = append(listed, item.Text)
		}
	}
	return listed, versionOf(section).Same(newest)
}

// endOfMerge returns the last commit that was merged together with first: a later one after a rebase merge.
func (r *repository) endOfMerge(ctx context.Context, first, base string) (string, error) {
	out, err := r.Git.Output(ctx, "rev-list", "--first-parent", "--reverse", "HEAD", "^"+first, "--")
	later := strings.Fields(out)
	if err != nil || len(later) == 0 || base == "" {
		return first, err
	}
	if merge, err := r.mergeCommitOf(ctx, first); err != nil || merge == first || slices.Contains(later, merge) {
		return merge, err
	}
	commits, err := commitsByID(ctx, r.Git, "HEAD", base)
	if err != nil {
		return "", err
	}
	generated := commits[first]
	if squashed := strings.HasSuffix(generated.Subject, ")"); squashed || trailers(generated, preparedTrailer) == nil {
		return first, nil
	}
	end := first
	for _, next := range later {
		if !rebasedTogether(generated, commits[next]) {
			changed, err := r.Git.DiffTrees(ctx, end, next)
			if err != nil || len(changed) == 0 || len(slices.DeleteFunc(changed, isRewording)) > 0 {
				return end, err
			}
		}
		end = next
	}
	return end, nil
}

// rebasedTogether reports whether next was written before first landed, and landed by the same hand at the same time.
func rebasedTogether(first, next *git.Commit) bool {
	const longestRebase = 3 * time.Second
	return len(next.Parents) == 1 && next.CommitterEmail == first.CommitterEmail &&
		next.AuthorDate.Before(first.Date) && next.Date.Sub(first.Date).Abs() <= longestRebase
}

func isRewording(d git.Difference) bool {
	return isOverrides(d.Name) || classify.IsReleaseNotes(d.Name) && d.Before != git.Blob{}
}

// mergeCommitOf asks the forge which commit merged the pull request of another. Without a token it returns "".
func (r *repository) mergeCommitOf(ctx context.Context, commit string) (string, error) {
	source := r.History.Source
	if source == nil {
		return "", nil
	}
	numbers, err := source.PullRequestsOfCommits(ctx, []string{commit})
	if err != nil || numbers[commit] == 0 {
		return "", err
	}
	found, err := source.PullRequests(ctx, []int{numbers[commit]})
	return found[numbers[commit]].MergeCommit, err
}

package git

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// mostArguments keeps within Windows' limit on a command line.
const mostArguments = 400

// DropExcluded corrects a walk's result. Git goes by dates to end the search for excluded
// commits, so after a run of commits from a wrong clock it lists some that it should not.
// Log and Graph call it themselves, unless the walk is Loose.
func (r *Repo) DropExcluded(ctx context.Context, walk Walk, commits []*Commit) ([]*Commit, error) {
	if len(walk.Exclude) == 0 || walk.Loose {
		return commits, nil
	}
	if right, err := r.noneExcluded(ctx, walk.Exclude, commits); right || err != nil {
		return commits, err
	}
	excluded, err := r.Graph(ctx, Walk{Include: walk.Exclude})
	ids := idSet(excluded)
	return slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return ids[c.ID] }), err
}

// noneExcluded reports true only if it is certain that exclude contains none of commits.
// If it contains one, it also contains one of those with which their branches start.
func (r *Repo) noneExcluded(ctx context.Context, exclude []string, commits []*Commit) (bool, error) {
	listed := idSet(commits)
	var starts []string
	for _, commit := range commits {
		followsOn := func(parent string) bool { return listed[parent] || len(exclude) == 1 && parent == exclude[0] }
		if !slices.ContainsFunc(commit.Parents, followsOn) {
			starts = append(starts, commit.ID)
		}
	}
	if len(starts) == 0 || len(starts) > mostArguments {
		return len(starts) == 0, nil
	}
	// Unlike rev-list, merge-base is right whatever the dates. It prints those that none of the others contains.
	out, err := r.Output(ctx, slices.Concat([]string{"merge-base", "--independent"}, exclude, starts)...)
	return sliceutil.All(starts, func(id string) bool { return strings.Contains(out, id) }), err
}

// CommonAncestor returns a late commit that all of commits contain. It returns "" if there is none,
// or they are too many to ask about.
func (r *Repo) CommonAncestor(ctx context.Context, commits []string) (string, error) {
	if len(commits) > mostArguments {
		return "", nil
	}
	id, err := r.Output(ctx, append([]string{"merge-base", "--octopus"}, commits...)...)
	if foundNothing(err) {
		return "", nil
	}
	return id, err
}

func idSet(commits []*Commit) map[string]bool {
	ids := make(map[string]bool, len(commits))
	for _, commit := range commits {
		ids[commit.ID] = true
	}
	return ids
}

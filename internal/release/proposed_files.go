package release

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
)

// proposedNotes returns what the checked-out pull request has written, for each of its changes.
func (g *Generator) proposedNotes(ctx context.Context, changes []*history.Change) (set fragments.Set, err error) {
	pr := cmp.Or(changes[0].Backport, &changes[0].PullRequest)
	landing, err := g.proposedLanding(ctx, pr)
	if err != nil || landing == nil {
		return set, err
	}
	numbers := history.Numbers(changes...)
	for _, issue := range pr.Closes {
		numbers = append(numbers, issue.Number)
	}
	var files []git.File
	err = g.Git.Changes(ctx, []*git.Commit{landing}, func(_ string, file git.File) {
		// With nothing to compare with, every file looks new, and only its name can tell.
		if len(landing.Parents) > 0 || slices.Contains(numbers, leadingNumber(file.Path)) {
			files = append(files, file)
		}
	})
	if err != nil {
		return set, err
	}
	query := fragments.Query{
		Commit: landing.ID, IsOwn: func(string) bool { return true }, IsKnown: func(string) bool { return false },
	}
	reader := g.fragmentReader()
	var changelogs []func(string) bool
	for _, component := range g.Components.All {
		paths, err := g.Components.Paths(component, "HEAD")
		if err != nil {
			return set, err
		}
		query.Folders = append(query.Folders, config.Folders(paths)...)
		changelogs = append(changelogs, g.changelogOf(component, paths))
	}
	query.IsChangelog = func(file string) bool {
		return slices.ContainsFunc(changelogs, func(is func(string) bool) bool { return is(file) })
	}
	// Copies, since the rules would take the files for all that the pull request changes.
	for _, change := range changes {
		landed := *change
		landed.Landing, landed.Files = landing, files
		query.Changes = append(query.Changes, &landed)
	}
	if set, err = reader.Read(ctx, query); err != nil {
		return set, err
	}
	if set.Tool != "" && len(set.Notes) == 0 && len(landing.Parents) == 0 {
		g.Log.Warn("this clone doesn't show which files " + g.Remote.Links.Cite(pr.Number) +
			" adds, so only a fragment with its number counts; check out the pull request with fetch-depth: 2")
	}
	for i, change := range changes {
		set.Notes[change] = set.Notes[query.Changes[i]]
	}
	return set, nil
}

// proposedLanding returns the commit that has a pull request's files, with the commit to compare
// it with as its parent. It has no parent if the clone doesn't tell, and is nil if there is no commit.
func (g *Generator) proposedLanding(ctx context.Context, pr *forge.PullRequest) (*git.Commit, error) {
	resolve := func(revision string) string {
		id, _ := g.Git.Resolve(ctx, revision) // a shallow clone lacks most of them
		return id
	}
	if pr.Merged && pr.MergeCommit != "" {
		if parent := resolve(pr.MergeCommit + "^"); parent != "" {
			return &git.Commit{ID: resolve(pr.MergeCommit), Parents: []string{parent}}, nil
		}
	}
	head := &git.Commit{ID: resolve("HEAD")}
	if head.ID == "" {
		return nil, nil
	}
	bases := []string{"origin/HEAD", "main", "master"}
	if pr.BaseRef != "" {
		bases = []string{"origin/" + pr.BaseRef, pr.BaseRef}
	}
	for _, base := range bases {
		if base = resolve(base); base == "" {
			continue
		}
		if fork, err := g.Git.ForkPoint(ctx, base, head.ID); err == nil && fork != head.ID {
			head.Parents = []string{fork}
			return head, nil
		}
	}
	// CI checks out a trial merge into the base. The base itself ends in another pull request.
	newest, err := g.Git.Mainline(ctx, git.Mainline{Tip: head.ID, Limit: 1})
	if err != nil {
		return nil, err
	}
	named := cite.Reader{}.NumbersIn(newest[0].Subject)
	if parent := resolve("HEAD^"); parent != "" && (len(named) == 0 || slices.Contains(named, pr.Number)) {
		head.Parents = []string{parent}
	}
	return head, nil
}

// leadingNumber returns the number that a file's name starts with, or 0.
func leadingNumber(file string) int {
	name := path.Base(file)
	number, _ := strconv.Atoi(name[:len(name)-len(strings.TrimLeft(name, "0123456789"))])
	return number
}

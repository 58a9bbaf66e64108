package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// withIdentity supplies a name where git has none, as on a fresh runner.
func withIdentity(ctx context.Context, repo *git.Repo) *git.Repo {
	named := *repo
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		if _, err := repo.Output(ctx, "var", "GIT_"+role+"_IDENT"); err != nil {
			named.Env = append(slices.Clip(named.Env), "GIT_"+role+"_NAME=relnotes",
				"GIT_"+role+"_EMAIL=relnotes@invalid")
		}
	}
	return &named
}

// commitsByID returns the commits that tip has and base lacks.
func commitsByID(ctx context.Context, repo *git.Repo, tip, base string) (map[string]*git.Commit, error) {
	commits, err := repo.Log(ctx, git.Range(base, tip))
	byID := map[string]*git.Commit{}
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	return byID, err
}

// filesChangedBy returns the files that each commit has differently from all its parents.
func filesChangedBy(ctx context.Context, repo *git.Repo, commits []*git.Commit) ([]string, error) {
	var ids strings.Builder
	for _, commit := range commits {
		ids.WriteString(commit.ID + "\n")
	}
	out, err := repo.Pipe(ctx, ids.String(),
		"diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames")
	return git.SplitNames(out), err
}

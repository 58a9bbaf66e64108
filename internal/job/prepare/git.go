package prepare

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// run gives git an input, and returns what it printed.
func run(ctx context.Context, repo *git.Repo, stdin string, args ...string) (string, error) {
	var out []byte
	err := repo.Stream(ctx, stdin, args, func(stdout io.Reader) (err error) {
		out, err = io.ReadAll(stdout)
		return err
	})
	return string(out), err
}

// isEnabled reads one of git's settings.
func isEnabled(ctx context.Context, repo *git.Repo, key string) bool {
	value, _ := repo.Output(ctx, "config", "--type=bool", key) // unset is an error
	return value == "true"
}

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

// difference is a file that two trees have differently.
type difference struct {
	name          string
	before, after entry
}

func differences(ctx context.Context, repo *git.Repo, from, to string) (found []difference, err error) {
	out, err := repo.Output(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	side := func(mode, id string) entry {
		if strings.Trim(id, "0") == "" {
			return entry{}
		}
		return entry{mode, id}
	}
	for records := strings.Split(out, "\x00"); len(records) >= 2; records = records[2:] {
		if f := strings.Fields(strings.TrimPrefix(records[0], ":")); len(f) >= 4 {
			found = append(found, difference{records[1], side(f[0], f[2]), side(f[1], f[3])})
		}
	}
	return found, err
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
	out, err := run(ctx, repo, ids.String(),
		"diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames")
	return splitNames(out), err
}

// splitNames reads the output of git's -z.
func splitNames(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

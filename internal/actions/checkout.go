package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/relnotes/relnotes/internal/git"
)

// tokenHelper serves a checkout that kept no credentials. It reads the token from
// the environment, so that it is on no command line.
const tokenHelper = `!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f`

// Unshallow fetches the history, branches and tags that actions/checkout leaves out.
func Unshallow(ctx context.Context, repo *git.Repo) error {
	helper := "credential." + cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com") + ".helper="
	// The empty helper keeps others from storing the token. --force restores the
	// annotated tag that some versions of actions/checkout make lightweight.
	_, err := repo.Output(ctx, "-c", helper, "-c", helper+tokenHelper,
		"fetch", "--quiet", "--unshallow", "--tags", "--force", "--no-recurse-submodules", "origin", "+refs/heads/*:refs/remotes/origin/*")
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return fmt.Errorf("fetching the history failed (%s); give actions/checkout `fetch-depth: 0`", failed.Stderr)
	}
	return err
}

package remote

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
)

// Clone makes a clone without file contents of options.Repo in dir, with the forge's token if there is one.
func (options Options) Clone(ctx context.Context, dir string, notice func(string)) (*git.Repo, error) {
	l, err := options.locator("")
	if err != nil {
		return nil, err
	}
	address, found := options.Repo, l.named(options.Repo)
	if found.path != "" && !strings.Contains(address, ":") {
		address = found.links().URL + ".git"
	}
	notice("cloning " + cmp.Or(found.path, "the repository") + " without file contents")
	token := found.gitToken(options.Forge != "")
	clone, err := git.Clone(ctx, address, dir, token)
	if err != nil && token.Secret != "" && ctx.Err() == nil {
		clone, err = git.Clone(ctx, address, dir, git.Token{}) // git's own credentials may reach further
	}
	if err != nil {
		return nil, report.Hint(err, options.cloneAdvice(found))
	}
	return clone, nil
}

// cloneAdvice says what a failed clone may have lacked.
func (options Options) cloneAdvice(r repository) string {
	const check = "check --repo, and that git can clone it"
	switch {
	case r.path == "" && options.Forge.IsGitea() && forge.IsRepositoryPath(options.Repo):
		return "give --repo a URL, or set " + hostVariable(options.Forge)
	case r.path == "":
		return check
	case r.kind == "":
		return check + "; to use a token, say with --forge what the host runs"
	}
	if _, err := r.token(options.Forge != ""); err != nil {
		return fmt.Sprintf("%s; if it is private: %v", check, err)
	}
	return check + "; the " + r.kind.Name() + " token did not work either"
}

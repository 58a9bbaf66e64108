package prepare

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
)

// remote is where the checked-out branch comes from.
type remote struct {
	git  *git.Repo
	name string
	// branch is the checked-out one as the remote names it. It is empty for a detached HEAD.
	branch string
}

func openRemote(ctx context.Context, g *release.Generator) (remote, error) {
	if g.Offline {
		return remote{}, errors.New("this needs the remote; leave out --offline")
	}
	repo := *g.Git
	repo.Token = g.Remote.GitToken()
	r := remote{git: &repo}
	if ref, err := repo.Output(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
		r.branch = strings.TrimPrefix(ref, "refs/heads/")
		r.name, _ = repo.Output(ctx, "config", "branch."+r.branch+".remote") // it may have no upstream
	}
	remotes, err := repo.Remotes(ctx)
	for _, name := range []string{r.name, "origin"} {
		if slices.ContainsFunc(remotes, func(known git.Remote) bool { return known.Name == name }) {
			r.name = name
			return r, nil
		}
	}
	if len(remotes) != 1 {
		return r, cmp.Or(err,
			errors.New("nothing says which remote to push to; add one named origin, or give the branch an upstream"))
	}
	r.name = remotes[0].Name
	return r, nil
}

// refs returns the commit of each of the remote's branches or tags.
func (r remote) refs(ctx context.Context, kind string) (map[string]string, error) {
	out, err := r.git.Output(ctx, "ls-remote", "--"+kind, "--", r.name)
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		// An annotated tag is followed by its commit.
		commits[strings.TrimSuffix(strings.TrimPrefix(ref, "refs/"+kind+"/"), "^{}")] = id
	}
	return commits, err
}

func (r remote) fetch(ctx context.Context, refspecs ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--refmap=", "--", r.name}
	_, err := r.git.Output(ctx, append(args, refspecs...)...)
	return err
}

func (r remote) push(ctx context.Context, option string, refspecs ...string) error {
	args := []string{"push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", option, "--", r.name}
	_, err := r.git.Output(ctx, append(args, refspecs...)...)
	return err
}

// missingTags returns the tags that the remote lacks. One that only the remote has is fetched, not made again.
func (r remote) missingTags(ctx context.Context, all []Tagged, dryRun bool) (missing []string, err error) {
	theirs, err := r.refs(ctx, "tags")
	if err != nil {
		return nil, err
	}
	var toFetch []string
	for i, t := range all {
		switch commit, has := theirs[t.Tag]; {
		case !has:
			missing, all[i].New = append(missing, t.Tag), true
		case commit != t.Commit:
			return nil, report.Refusef(
				"%s has %s on %.7s, not on %.7s, and a tag is never moved; "+
					"run `git fetch --tags` and see which is right",
				r.name, t.Tag, commit, t.Commit)
		case !t.existed:
			toFetch, all[i].New, all[i].existed = append(toFetch, "refs/tags/"+t.Tag+":refs/tags/"+t.Tag), false, true
		}
	}
	if toFetch != nil && !dryRun {
		err = r.fetch(ctx, toFetch...)
	}
	return missing, err
}

// pushTags pushes all or none, where the server can.
func (r remote) pushTags(ctx context.Context, tags []string) error {
	refs := make([]string, len(tags))
	for i, tag := range tags {
		refs[i] = "refs/tags/" + tag
	}
	err := r.push(ctx, "--atomic", refs...)
	if failed, ok := errors.AsType[*git.Error](err); ok &&
		strings.Contains(failed.Stderr, "does not support --atomic") {
		return r.push(ctx, "--no-atomic", refs...)
	}
	return err
}

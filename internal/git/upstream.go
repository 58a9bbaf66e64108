package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// ErrQueued means that a branch takes no push while its pull request is in a merge queue.
var ErrQueued = errors.New("its pull request is in the merge queue")

// Upstream is the remote that the checked-out branch comes from.
type Upstream struct {
	Name string
	// Branch is the checked-out one. It is empty for a detached HEAD.
	Branch string

	repo *Repo
	// address is what git is given: the name, or a URL.
	address string
}

// CurrentBranch returns "" for a detached HEAD.
func (r *Repo) CurrentBranch(ctx context.Context) string {
	ref, _ := r.Output(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// BranchNamed returns the branch that a revision names, "HEAD" for a detached one, or else "".
func (r *Repo) BranchNamed(ctx context.Context, revision string) string {
	name, _ := r.Output(ctx, "rev-parse", "--verify", "--abbrev-ref", "--end-of-options", revision)
	return name
}

// Upstream finds the remote to push to, with a token that may be zero.
func (r *Repo) Upstream(ctx context.Context, token Token) (Upstream, error) {
	u := Upstream{repo: r.with(), Branch: r.CurrentBranch(ctx)}
	if u.repo.Token = token; u.Branch != "" {
		u.Name, _ = r.Output(ctx, "config", "branch."+u.Branch+".remote") // it may have no upstream
	}
	remotes, err := r.Remotes(ctx)
	named := func(name string) int {
		return slices.IndexFunc(remotes, func(known Remote) bool { return known.Name == name })
	}
	at := named(u.Name)
	if at < 0 {
		at = named("origin")
	}
	if at < 0 && len(remotes) != 1 {
		return u, cmp.Or(err,
			errors.New("nothing says which remote to push to; add one named origin, or give the branch an upstream"))
	}
	chosen := remotes[max(at, 0)]
	u.Name, u.address = chosen.Name, cmp.Or(token.inPlaceOfJobToken(chosen.URL), chosen.Name)
	return u, nil
}

// inPlaceOfJobToken returns an address for the token, if git would send that of a GitLab job, which may only read.
// The runner rewrites the project's URL to have it, but its rules match no URL with a user name.
func (t Token) inPlaceOfJobToken(rewritten string) string {
	address, err := url.Parse(rewritten)
	if err != nil || t.Secret == "" || address.User.Username() != "gitlab-ci-token" {
		return ""
	}
	if server, err := url.Parse(t.Server); err != nil || server.Scheme != address.Scheme || server.Host != address.Host {
		return ""
	}
	address.User = url.User("relnotes")
	return address.String()
}

// Branches returns the commit of each of the remote's branches.
func (u Upstream) Branches(ctx context.Context) (map[string]string, error) {
	return u.refs(ctx, "heads")
}

// Tags returns the commit of each of the remote's tags.
func (u Upstream) Tags(ctx context.Context) (map[string]string, error) { return u.refs(ctx, "tags") }

func (u Upstream) refs(ctx context.Context, kind string) (map[string]string, error) {
	out, err := u.repo.Output(ctx, "ls-remote", "--"+kind, "--", u.address)
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		// An annotated tag is followed by its commit.
		commits[strings.TrimSuffix(strings.TrimPrefix(ref, "refs/"+kind+"/"), "^{}")] = id
	}
	return commits, err
}

// FetchBranch gets a branch's commits, and changes no ref.
func (u Upstream) FetchBranch(ctx context.Context, name string) error {
	return u.fetch(ctx, []string{"refs/heads/" + name})
}

// FetchCommit gets a commit that is on no branch.
func (u Upstream) FetchCommit(ctx context.Context, id string) error {
	return u.fetch(ctx, []string{id})
}

// FetchTags gets tags that the clone lacks.
func (u Upstream) FetchTags(ctx context.Context, names []string) error {
	return u.fetch(ctx, tagRefspecs(names))
}

func tagRefspecs(names []string) (refspecs []string) {
	for _, name := range names {
		refspecs = append(refspecs, "refs/tags/"+name+":refs/tags/"+name)
	}
	return refspecs
}

func (u Upstream) fetch(ctx context.Context, refspecs []string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--refmap=", "--", u.address}
	_, err := u.repo.Output(ctx, append(args, refspecs...)...)
	return err
}

// ReplaceBranch sets a branch to a commit, unless it has moved from the one expected, which is empty for no branch.
func (u Upstream) ReplaceBranch(ctx context.Context, name, expected, commit string) error {
	ref := "refs/heads/" + name
	return withNextStep(u.push(ctx, "--force-with-lease="+ref+":"+expected, commit+":"+ref))
}

// PushTags pushes all or none, where the server can.
func (u Upstream) PushTags(ctx context.Context, names []string) error {
	err := u.push(ctx, "--atomic", tagRefspecs(names)...)
	if complains(err, "does not support --atomic") {
		err = u.push(ctx, "--no-atomic", tagRefspecs(names)...)
	}
	return withNextStep(err)
}

func (u Upstream) push(ctx context.Context, option string, refspecs ...string) error {
	args := []string{"push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", option, "--", u.address}
	_, err := u.repo.Output(ctx, append(args, refspecs...)...)
	return err
}

// withNextStep tells a push that failed by chance from one that would be refused again.
func withNextStep(err error) error {
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	says := func(texts ...string) bool {
		complaint := strings.ToLower(failed.Stderr)
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(complaint, text) })
	}
	switch {
	case says("gh006") && says("merge queue", "queued for merging"):
		return ErrQueued
	case says("(stale info)", "but expected", "incorrect old value"):
		return fmt.Errorf("%w; somebody has pushed meanwhile, so run the command again", err)
	case says("could not resolve", "timed out", "failed to connect", "connection reset", "hung up", "early eof",
		"error: 50", "http 50", "internal server error") && !says("error: 40", "http 40"):
		return fmt.Errorf("%w; run the command again", err)
	case says("[remote rejected]"):
		return fmt.Errorf("%w; change the rule or hook that refuses it, or use a token that it allows", err)
	}
	return fmt.Errorf("%w; check the remote's address, and that the token may push", err)
}

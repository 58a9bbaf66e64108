package git

import (
	"context"
	"strings"
)

// FetchAll brings a remote's branches and tags, and the history that a shallow clone lacks.
func (r *Repo) FetchAll(ctx context.Context, remote string) error {
	// --force restores the annotated tag that some versions of actions/checkout make lightweight.
	args := []string{
		"fetch", "--quiet", "--tags", "--force", "--prune", "--no-recurse-submodules", "--no-write-fetch-head",
	}
	if r.Shallow {
		args = append(args, "--unshallow")
	}
	_, err := r.Output(ctx, append(args, remote, "+refs/heads/*:refs/remotes/"+remote+"/*")...)
	return err
}

// RemoteTags returns the commit of each of a remote's tags.
func (r *Repo) RemoteTags(ctx context.Context, remote string) (map[string]string, error) {
	return Upstream{repo: r, address: remote}.Tags(ctx)
}

// IsAnnotated reports whether a tag has an object of its own.
func (r *Repo) IsAnnotated(ctx context.Context, tag string) bool {
	kind, _ := r.Output(ctx, "cat-file", "-t", "refs/tags/"+tag) // a missing one has none
	return kind == "tag"
}

// DeleteRefs deletes all of them or none.
func (r *Repo) DeleteRefs(ctx context.Context, refs []string) error {
	var commands strings.Builder
	for _, ref := range refs {
		commands.WriteString("delete " + ref + "\n")
	}
	_, err := r.Pipe(ctx, commands.String(), "update-ref", "--stdin")
	return err
}

// PruneUnmerged deletes the refs under a prefix that don't contain HEAD, and then every commit that no ref reaches.
func (r *Repo) PruneUnmerged(ctx context.Context, prefix string) error {
	refs, err := r.Output(ctx, "for-each-ref", "--format=%(refname)", "--no-contains=HEAD", prefix)
	if err == nil {
		err = r.DeleteRefs(ctx, strings.Fields(refs))
	}
	if err == nil {
		_, err = r.Output(ctx, "reflog", "expire", "--expire-unreachable=now", "--all")
	}
	if err == nil {
		_, err = r.Output(ctx, "prune")
	}
	return err
}

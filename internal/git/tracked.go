package git

import (
	"context"
	"path"
	"strings"
)

// Tracked returns the files at or under a path that the index has, or HEAD where there is no work tree.
func (r *Repo) Tracked(ctx context.Context, under string) ([]string, error) {
	args := []string{"ls-files", "-z"}
	if r.Bare {
		args = []string{"ls-tree", "-r", "-z", "--name-only", "HEAD"}
	}
	out, err := r.Output(ctx, append(args, "--", ":(literal)"+path.Join(".", under))...)
	return splitNames(out), err
}

// FilesWith returns the text files that have one of the strings: those of a commit or, for "", the tracked ones
// of the work tree.
func (r *Repo) FilesWith(ctx context.Context, commit string, texts ...string) ([]string, error) {
	args := []string{"grep", "-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules"}
	for _, text := range texts {
		args = append(args, "-e", text)
	}
	if commit != "" {
		args = append(args, commit, "--")
	}
	out, err := r.Output(ctx, args...)
	if foundNothing(err) {
		return nil, nil
	}
	names := splitNames(out)
	for i := 0; i < len(names) && commit != ""; i++ {
		names[i] = strings.TrimPrefix(names[i], commit+":")
	}
	return names, err
}

// NotCheckedOut returns the files at or under a path that a sparse checkout leaves out.
func (r *Repo) NotCheckedOut(ctx context.Context, under string) (map[string]bool, error) {
	out, err := r.Output(ctx, "ls-files", "-t", "-z", "--", ":(literal)"+path.Clean(under))
	sparse := map[string]bool{}
	for _, record := range splitNames(out) {
		if file, ok := strings.CutPrefix(record, "S "); ok {
			sparse[file] = true
		}
	}
	return sparse, err
}

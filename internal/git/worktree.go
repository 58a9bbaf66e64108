package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Uncommitted returns the files of the work tree that HEAD lacks, and those that it has otherwise, staged or not.
func (r *Repo) Uncommitted(ctx context.Context) (added, modified []string, err error) {
	status, err := r.Pipe(ctx, "", "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall")
	for _, record := range splitNames(status) {
		if strings.HasPrefix(record, "??") || strings.HasPrefix(record, "A") {
			added = append(added, record[len("?? "):])
		} else if strings.Contains(record[:2], "M") {
			modified = append(modified, record[len("?? "):])
		}
	}
	return added, modified, err
}

// HasUncommitted reports whether the work tree differs from HEAD.
func (r *Repo) HasUncommitted(ctx context.Context) (bool, error) {
	changes, err := r.Output(ctx, "status", "--porcelain")
	return changes != "", err
}

// Target returns the path from the top of the file that a name leads to in the work tree, through any symbolic links.
func (r *Repo) Target(name string) string {
	if target, err := filepath.EvalSymlinks(filepath.Join(r.Root, name)); err == nil && !r.Bare {
		if relative, err := filepath.Rel(r.Root, target); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return name
}

// Dir returns the absolute path of the git directory, which is the work tree's own.
func (r *Repo) Dir(ctx context.Context) (string, error) {
	return r.Output(ctx, "rev-parse", "--absolute-git-dir")
}

// PrivatePath returns where a file of that name belongs among the checkout's own, beside HEAD.
func (r *Repo) PrivatePath(ctx context.Context, name string) (string, error) {
	dir, err := r.Dir(ctx)
	return filepath.Join(dir, name), err
}

package prepare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
)

// index builds commits beside the checkout, whose own index and files stay as they are.
type index struct {
	git *git.Repo
	dir string
}

const plainFile = "100644"

func newIndex(ctx context.Context, repo *git.Repo, commit string) (*index, error) {
	dir, err := os.MkdirTemp("", "relnotes-")
	if err != nil {
		return nil, err
	}
	x := &index{withIdentity(ctx, repo), dir}
	x.git.Env = append(slices.Clip(x.git.Env), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	if _, err := x.git.Output(ctx, "read-tree", "--no-sparse-checkout", commit); err != nil {
		x.close()
		return nil, err
	}
	return x, nil
}

func (x *index) close() { _ = os.RemoveAll(x.dir) } // the system clears its temporary folder in the end

func (x *index) get(ctx context.Context, name string) (git.Blob, error) {
	out, err := x.git.Output(ctx, "ls-files", "--stage", "-z", "--", ":(literal)"+name)
	if fields := strings.Fields(out); len(fields) > 2 && strings.HasSuffix(out, "\t"+name+"\x00") {
		return git.Blob{fields[0], fields[1]}, err
	}
	return git.Blob{}, err
}

func (x *index) set(ctx context.Context, name string, e git.Blob) error {
	args := []string{"update-index", "--add", "--replace", "--cacheinfo", e.Mode, e.ID, name}
	if e == (git.Blob{}) {
		args = []string{"update-index", "--force-remove", "--", name}
	}
	_, err := x.git.Output(ctx, args...)
	return err
}

// write replaces a file's contents, and keeps its mode.
func (x *index) write(ctx context.Context, name string, data []byte) error {
	e, err := x.get(ctx, name)
	if err != nil {
		return err
	}
	if e.Mode == "" {
		e.Mode = plainFile
	} else if !strings.HasPrefix(e.Mode, "100") {
		return fmt.Errorf(
			"%s is a symbolic link, which a release pull request can't edit; name its target in the config", name)
	}
	if e.ID, err = x.git.Pipe(ctx, string(data), "hash-object", "-w", "--stdin"); err != nil {
		return err
	}
	return x.set(ctx, name, git.Blob{e.Mode, strings.TrimSpace(e.ID)})
}

func (x *index) tree(ctx context.Context) (string, error) { return x.git.Output(ctx, "write-tree") }

// commit signs as commit.gpgSign says, which the plumbing does not read. env may name the author.
func (x *index) commit(ctx context.Context, tree, parent, message string, env ...string) (string, error) {
	args := []string{"commit-tree", "-p", parent}
	if x.git.IsEnabled(ctx, "commit.gpgSign") {
		args = append(args, "-S")
	}
	repo := *x.git
	repo.Env = slices.Concat(repo.Env, env)
	id, err := repo.Pipe(ctx, message, append(args, tree)...)
	return strings.TrimSpace(id), err
}

// errConflict means that two changes to a file can't both be kept.
var errConflict = errors.New("conflict")

// apply makes a change to the index's version of the file, merging as git does if that differs too.
func (x *index) apply(ctx context.Context, d git.Difference) error {
	switch current, err := x.get(ctx, d.Name); {
	case err != nil || current == d.After:
		return err
	case current == d.Before:
		return x.set(ctx, d.Name, d.After)
	case current.Mode != d.Before.Mode || current.Mode != d.After.Mode:
		return errConflict
	default:
		return x.merge(ctx, d.Name, current, d.Before, d.After)
	}
}

func (x *index) merge(ctx context.Context, name string, sides ...git.Blob) error {
	args := []string{"merge-file", "--stdout"}
	for i, side := range sides {
		data, err := x.git.Pipe(ctx, "", "cat-file", "blob", side.ID)
		path := filepath.Join(x.dir, fmt.Sprint(i))
		if err == nil {
			err = os.WriteFile(path, []byte(data), 0o600)
		}
		if err != nil {
			return err
		}
		args = append(args, path)
	}
	merged, err := x.git.Pipe(ctx, "", args...)
	if errors.As(err, new(*git.Error)) {
		return errConflict
	} else if err != nil {
		return err
	}
	return x.write(ctx, name, []byte(merged))
}

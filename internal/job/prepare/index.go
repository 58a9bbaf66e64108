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

// entry is a file in a tree. The zero value is no file.
type entry struct{ mode, id string }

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

func (x *index) get(ctx context.Context, name string) (entry, error) {
	out, err := x.git.Output(ctx, "ls-files", "--stage", "-z", "--", ":(literal)"+name)
	if fields := strings.Fields(out); len(fields) > 2 && strings.HasSuffix(out, "\t"+name+"\x00") {
		return entry{fields[0], fields[1]}, err
	}
	return entry{}, err
}

func (x *index) set(ctx context.Context, name string, e entry) error {
	args := []string{"update-index", "--add", "--replace", "--cacheinfo", e.mode, e.id, name}
	if e == (entry{}) {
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
	if e.mode == "" {
		e.mode = plainFile
	} else if !strings.HasPrefix(e.mode, "100") {
		return fmt.Errorf(
			"%s is a symbolic link, which a release pull request can't edit; name its target in the config", name)
	}
	if e.id, err = run(ctx, x.git, string(data), "hash-object", "-w", "--stdin"); err != nil {
		return err
	}
	return x.set(ctx, name, entry{e.mode, strings.TrimSpace(e.id)})
}

func (x *index) tree(ctx context.Context) (string, error) { return x.git.Output(ctx, "write-tree") }

// commit signs as commit.gpgSign says, which the plumbing does not read. env may name the author.
func (x *index) commit(ctx context.Context, tree, parent, message string, env ...string) (string, error) {
	args := []string{"commit-tree", "-p", parent}
	if isEnabled(ctx, x.git, "commit.gpgSign") {
		args = append(args, "-S")
	}
	repo := *x.git
	repo.Env = slices.Concat(repo.Env, env)
	id, err := run(ctx, &repo, message, append(args, tree)...)
	return strings.TrimSpace(id), err
}

// errConflict means that two changes to a file can't both be kept.
var errConflict = errors.New("conflict")

// apply makes a change to the index's version of the file, merging as git does if that differs too.
func (x *index) apply(ctx context.Context, d difference) error {
	switch current, err := x.get(ctx, d.name); {
	case err != nil || current == d.after:
		return err
	case current == d.before:
		return x.set(ctx, d.name, d.after)
	case current.mode != d.before.mode || current.mode != d.after.mode:
		return errConflict
	default:
		return x.merge(ctx, d.name, current, d.before, d.after)
	}
}

func (x *index) merge(ctx context.Context, name string, sides ...entry) error {
	args := []string{"merge-file", "--stdout"}
	for i, side := range sides {
		data, err := run(ctx, x.git, "", "cat-file", "blob", side.id)
		path := filepath.Join(x.dir, fmt.Sprint(i))
		if err == nil {
			err = os.WriteFile(path, []byte(data), 0o600)
		}
		if err != nil {
			return err
		}
		args = append(args, path)
	}
	merged, err := run(ctx, x.git, "", args...)
	if errors.As(err, new(*git.Error)) {
		return errConflict
	} else if err != nil {
		return err
	}
	return x.write(ctx, name, []byte(merged))
}

package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Index builds trees beside the checkout, whose own index and files stay as they are. The caller closes it.
type Index struct {
	repo    *Repo
	dir     string
	entries map[string]Blob
	// changed has the files that git has not been told of, and written the contents of those that have no id yet.
	changed map[string]bool
	written map[string][]byte
	tree    string
	// idLength is that of the repository's object ids.
	idLength int
}

// NewIndex returns an index with the files of a commit, given by its id.
func (r *Repo) NewIndex(ctx context.Context, commit string) (*Index, error) {
	dir, err := os.MkdirTemp("", "relnotes-")
	if err != nil {
		return nil, err
	}
	x := &Index{
		repo: r.with("GIT_INDEX_FILE=" + filepath.Join(dir, "index")), dir: dir, idLength: len(commit),
		entries: map[string]Blob{}, changed: map[string]bool{}, written: map[string][]byte{},
	}
	out, err := x.repo.Output(ctx, "read-tree", "--no-sparse-checkout", commit)
	if err == nil {
		out, err = x.repo.Output(ctx, "ls-files", "--stage", "-z")
	}
	if err != nil {
		x.Close()
		return nil, err
	}
	for _, record := range splitNames(out) {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		x.entries[name] = Blob{fields[0], fields[1]}
	}
	return x, nil
}

// Close removes the index's files.
func (x *Index) Close() { _ = os.RemoveAll(x.dir) } // the system clears its temporary folder in the end

// Blob returns a file as the index has it. One that was written since the last call of Tree has no ID.
func (x *Index) Blob(name string) Blob { return x.entries[name] }

// Put sets a file. The zero Blob deletes it.
func (x *Index) Put(name string, blob Blob) {
	x.entries[name], x.changed[name] = blob, true
	delete(x.written, name)
}

// Write replaces a file's contents, and keeps its mode.
func (x *Index) Write(name string, data []byte) error {
	blob := Blob{Mode: cmp.Or(x.entries[name].Mode, "100644")}
	if !blob.IsFile() {
		return fmt.Errorf("%s is a symbolic link or a submodule, which can't be edited; name a file in the config", name)
	}
	x.Put(name, blob)
	x.written[name] = data
	return nil
}

// Tree stores what the index has, and returns its id. However many files have changed, it starts three processes.
func (x *Index) Tree(ctx context.Context) (tree string, err error) {
	if len(x.changed) == 0 && x.tree != "" {
		return x.tree, nil
	}
	if err := x.storeWritten(ctx); err != nil {
		return "", err
	}
	var info strings.Builder
	for name := range x.changed {
		blob := x.entries[name]
		fmt.Fprintf(&info, "%s %s\t%s\x00", cmp.Or(blob.Mode, "0"), cmp.Or(blob.ID, strings.Repeat("0", x.idLength)), name)
	}
	if clear(x.changed); info.Len() > 0 {
		if _, err := x.repo.Pipe(ctx, info.String(), "update-index", "-z", "--index-info"); err != nil {
			return "", err
		}
	}
	x.tree, err = x.repo.Output(ctx, "write-tree")
	return x.tree, err
}

func (x *Index) storeWritten(ctx context.Context) error {
	var names, paths []string
	for name, data := range x.written {
		path := filepath.Join(x.dir, strconv.Itoa(len(names)))
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
		names, paths = append(names, name), append(paths, path+"\n")
	}
	if clear(x.written); names == nil {
		return nil
	}
	out, err := x.repo.Pipe(ctx, strings.Join(paths, ""), "hash-object", "-w", "--no-filters", "--stdin-paths")
	for i, id := range strings.Fields(out) {
		x.entries[names[i]] = Blob{x.entries[names[i]].Mode, id}
	}
	return err
}

// InWorkTree checks out a commit in a temporary folder, lets change work there, and returns the tree that it left.
func (r *Repo) InWorkTree(ctx context.Context, commit string, change func(dir string) error) (tree string, err error) {
	dir, err := os.MkdirTemp("", "relnotes-")
	if err != nil {
		return "", err
	}
	defer func() {
		_, _ = r.Output(context.WithoutCancel(ctx), "worktree", "remove", "--force", dir) // else git gc prunes it
		_ = os.RemoveAll(dir)
	}()
	if _, err := r.Output(ctx, "worktree", "add", "--quiet", "--detach", "--no-checkout", dir, commit); err != nil {
		return "", err
	}
	inside := *r
	inside.Root = dir
	if _, err := inside.Output(ctx, "read-tree", "--reset", "-u", "--no-sparse-checkout", commit); err != nil {
		return "", err
	}
	if err := change(dir); err != nil {
		return "", err
	}
	if _, err := inside.Output(ctx, "add", "--all"); err != nil {
		return "", err
	}
	return inside.Output(ctx, "write-tree")
}

package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

const head = "HEAD"

// Files are the repository's own, by slash-separated paths from its top. They come
// from the work tree, and from HEAD where there is none or a sparse checkout leaves them out.
type Files struct {
	ctx     context.Context
	repo    *git.Repo
	objects *git.Objects
	// tree, if set, is read in place of the work tree.
	tree string
	// Changelogs has where among them each component's was found.
	Changelogs map[*history.Component]string
}

// At returns the files of a commit or a tree, which can't be written, or for "" those of the work tree.
func (f Files) At(tree string) Files {
	f.tree, f.Changelogs = tree, map[*history.Component]string{}
	return f
}

func (f Files) onDisk() bool { return !f.repo.Bare && f.tree == "" }

// Read refuses a path that leads outside. A missing file is fs.ErrNotExist.
func (f Files) Read(name string) (textfile.File, error) {
	if !f.onDisk() {
		return f.readCommitted(name)
	}
	file, err := Dir{Path: f.repo.Root}.ReadWithin(name)
	if errors.Is(err, fs.ErrNotExist) && f.objects.Exists("HEAD:"+path.Clean(name)) {
		if sparse, err := f.repo.NotCheckedOut(f.ctx, name); err != nil {
			return textfile.File{}, err
		} else if len(sparse) > 0 {
			return f.readCommitted(name)
		}
	}
	if relative, err := filepath.Rel(filepath.Join(f.repo.Root, f.repo.Prefix), file.Path); err == nil {
		file.Name = relative
	}
	return file, err
}

// Bytes is Read for callers that want only the contents.
func (f Files) Bytes(name string) ([]byte, error) {
	file, err := f.Read(name)
	return file.Data, err
}

func (f Files) readCommitted(name string) (textfile.File, error) {
	if !filepath.IsLocal(name) {
		return textfile.File{}, fmt.Errorf("%s leads outside the repository's files; use a path inside it", name)
	}
	data, err := f.objects.File(cmp.Or(f.tree, head) + ":" + filepath.ToSlash(filepath.Clean(name)))
	return textfile.File{Name: name, Data: data, Exists: err == nil}, err
}

// List returns the sorted names of the files in a folder. A missing folder has none.
func (f Files) List(folder string) (names []string, err error) {
	if f.onDisk() {
		if err := textfile.Within(f.repo.Root, folder); err != nil {
			return nil, err
		}
		if names, err = (Dir{Path: f.repo.Root}).List(filepath.FromSlash(folder)); err != nil {
			return nil, err
		}
	}
	entries, err := f.objects.Folder(cmp.Or(f.tree, head), folder)
	if err != nil {
		return nil, err
	}
	var absent []string
	for _, entry := range entries {
		if _, listed := slices.BinarySearch(names, entry.Name); !entry.Folder && !listed {
			absent = append(absent, entry.Name)
		}
	}
	if f.onDisk() && len(absent) > 0 {
		sparse, err := f.repo.NotCheckedOut(f.ctx, folder)
		if err != nil {
			return nil, err
		}
		absent = slices.DeleteFunc(absent, func(name string) bool { return !sparse[path.Join(folder, name)] })
	}
	return slices.Sorted(slices.Values(append(names, absent...))), nil
}

package fragments

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// list returns a folder's entries by name. A missing folder has none.
func (r *Reader) list(commit, folder string) (map[string]git.TreeEntry, error) {
	name := commit + ":" + strings.TrimPrefix(path.Clean("/"+folder), "/")
	if listing, ok := r.listings[name]; ok {
		return listing, nil
	}
	entries, err := r.Objects.Tree(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listing := make(map[string]git.TreeEntry, len(entries))
	for _, entry := range entries {
		listing[entry.Name] = entry
	}
	r.listings[name] = listing
	return listing, nil
}

// entry returns the zero entry for a missing file.
func (r *Reader) entry(commit, file string) (git.TreeEntry, error) {
	listing, err := r.list(commit, path.Dir(file))
	return listing[path.Base(file)], err
}

func (r *Reader) text(file, id string) (string, error) {
	data, err := r.Objects.File(id)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", file, err)
	}
	return textfile.Text(data)
}

package fragments

import (
	"fmt"
	"path"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// list returns a folder's entries by name. A missing folder has none.
func (r *Reader) list(commit, folder string) (map[string]git.TreeEntry, error) {
	entries, err := r.Objects.Folder(commit, folder)
	listing := make(map[string]git.TreeEntry, len(entries))
	for _, entry := range entries {
		listing[entry.Name] = entry
	}
	return listing, err
}

// entry returns the zero entry for a missing file.
func (r *Reader) entry(commit, file string) (git.TreeEntry, error) {
	return r.Objects.Entry(commit, path.Clean(file))
}

func (r *Reader) text(file, id string) (string, error) {
	data, err := r.Objects.File(id)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", file, err)
	}
	return textfile.Text(data)
}

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Dir is the working directory, where the paths that the user types start.
type Dir struct {
	// Path is empty for the process's own.
	Path string
	// Stdin, if set, is what the name "-" reads.
	Stdin func() ([]byte, error)
	// work, if set, has the files that a sparse checkout leaves out.
	work *Files
}

// Join returns where a typed path is on disk.
func (d Dir) Join(typed string) string {
	if d.Path == "" || filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(d.Path, typed)
}

// Read reads a file that the user named. A missing one is fs.ErrNotExist.
func (d Dir) Read(typed string) (textfile.File, error) {
	if typed == "-" && d.Stdin != nil {
		data, err := d.Stdin()
		return textfile.File{Name: textfile.StandardInput, Data: data, Exists: true}, err
	}
	data, err := textfile.Read(d.Join(typed))
	if errors.Is(err, fs.ErrNotExist) && d.work != nil && !filepath.IsAbs(typed) {
		if file, err := d.work.Read(path.Join(d.work.repo.Prefix, filepath.ToSlash(typed))); err == nil {
			file.Name = typed
			return file, nil
		}
	}
	return textfile.File{Name: typed, Path: d.Join(typed), Data: data, Exists: err == nil}, err
}

// Optional takes the result of a read, and lets the file be missing.
func Optional(file textfile.File, err error) (textfile.File, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	return file, err
}

// List returns the names of the files in a folder. A missing folder has none.
func (d Dir) List(typed string) (names []string, err error) {
	if info, err := os.Stat(d.Join(typed)); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	entries, err := os.ReadDir(d.Join(typed))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// ReadWithin is Read for a name that the user did not type, and that must not lead outside the folder.
func (d Dir) ReadWithin(name string) (textfile.File, error) {
	if err := textfile.Within(d.Join("."), name); err != nil {
		return textfile.File{}, err
	}
	return Dir{Path: d.Path}.Read(filepath.FromSlash(name))
}

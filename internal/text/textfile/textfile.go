// Package textfile reads users' files within a size limit and replaces them safely.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// MaxSize is the largest file that relnotes reads.
const MaxSize = 64 << 20

// Read returns the file's bytes unchanged. A missing file is fs.ErrNotExist.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), MaxSize)) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB; split it, or name another file", path, MaxSize>>20)
	}
	return slices.Clip(data.Bytes()), nil
}

// Within refuses a path that the repository itself supplied (through its config, or as a default name) if it leads
// outside root or into .git, also by way of a symbolic link. The file need not exist. os.Root would refuse an
// absolute link that stays inside, and does not tell where a link leads, which the test for .git needs.
func Within(root, name string) error {
	realRoot, err := resolve(root)
	if err != nil {
		return err
	}
	target, err := resolve(filepath.Join(root, filepath.FromSlash(name)))
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(realRoot, target)
	if err != nil || filepath.IsAbs(name) || !filepath.IsLocal(relative) || inGitDir(relative) {
		return fmt.Errorf("%s leads outside the repository's files; use a path inside it", name)
	}
	return nil
}

func inGitDir(relative string) bool {
	for ; relative != "."; relative = filepath.Dir(relative) {
		if bytes.EqualFold([]byte(filepath.Base(relative)), []byte(".git")) {
			return true
		}
	}
	return false
}

// resolve follows symbolic links, also where the last parts of path don't exist yet.
func resolve(path string) (string, error) {
	const maxLinks = 40
	links := maxLinks
	return follow(path, &links)
}

func follow(path string, linksLeft *int) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	dir, err := follow(filepath.Dir(path), linksLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		if *linksLeft--; *linksLeft < 0 {
			return "", fmt.Errorf("%s is a loop of symbolic links; remove it", path)
		}
		return follow(target, linksLeft)
	}
	return path, nil
}

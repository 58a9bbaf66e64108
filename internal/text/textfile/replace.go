package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The reasons for which Replace refuses a file.
var (
	ErrChanged  = errors.New("it changed after relnotes read it; run the command again")
	ErrReadOnly = errors.New("it is read-only; make it writable, or use --dry-run to see the change")
)

const (
	tempSuffix = ".relnotes-tmp"
	// abandonedAfter is the age at which a temporary file is taken for a killed run's.
	abandonedAfter = 10 * time.Second
)

// Change is a file's new contents, and what the caller read there. Before is empty for a new file.
type Change struct {
	Path          string
	Before, After []byte
	// Delete removes the file instead.
	Delete bool
}

// Replace makes all of the changes or none. It refuses a file that is read-only or no longer
// holds Before, and writes nothing once ctx is cancelled. Each file is replaced in one step,
// so a kill or a full disk leaves it whole. Modes are kept, symbolic links are written
// through, and missing folders are created.
func Replace(ctx context.Context, changes ...Change) error {
	var files []*staged
	for _, change := range changes {
		target, err := resolve(change.Path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(files, func(f *staged) bool { return f.target == target }) {
			return fmt.Errorf("%s would be written twice, perhaps through a symbolic link; give each use its own file",
				change.Path)
		}
		files = append(files, &staged{Change: change, target: target})
	}
	// In one order, so that two runs can't each wait for the other.
	slices.SortFunc(files, func(a, b *staged) int { return strings.Compare(a.target, b.target) })
	for _, file := range files {
		defer file.discard()
		if err := file.stage(ctx); err != nil {
			return fmt.Errorf("%s is unchanged: %w", file.Path, err)
		}
	}
	// As late as can be, since editors and other programs take no lock.
	for _, file := range files {
		if err := file.verify(); err != nil {
			return fmt.Errorf("%s was not written: %w", file.Path, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for done, file := range files {
		if err := file.commit(); err != nil {
			return errors.Join(fmt.Errorf("%s is unchanged: %w", file.Path, err), restore(files[:done]))
		}
	}
	return nil
}

// staged is a change whose new contents are in a temporary file beside its target. That file has
// a fixed name and is created exclusively, so it is also the lock that keeps other runs waiting.
type staged struct {
	Change
	target, temp string
	// lock identifies the temporary file, and existing is the target's, or nil for a new file.
	lock, existing fs.FileInfo
}

func (s *staged) stage(ctx context.Context) (err error) {
	if s.existing, err = writable(s.target); err != nil {
		return err
	}
	folder := filepath.Dir(s.target)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	s.temp = filepath.Join(folder, "."+filepath.Base(s.target)+tempSuffix)
	file, err := createLocked(ctx, s.temp)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if s.lock, err = file.Stat(); err != nil || s.Delete {
		return err
	}
	if s.existing != nil {
		if err := file.Chmod(s.existing.Mode().Perm()); err != nil {
			return err
		}
	}
	if _, err := file.Write(s.After); err != nil {
		return err
	}
	return file.Sync()
}

// writable returns nil, and no error, for a missing file. Renaming over a file ignores its permissions.
func writable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; name one that is")
	case info.Mode().Perm()&0o222 == 0: // which would not stop root
		return nil, ErrReadOnly
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, ErrReadOnly
	} else if err != nil {
		return nil, err
	}
	return info, file.Close()
}

// createLocked waits until no other run has the temporary file.
func createLocked(ctx context.Context, temp string) (*os.File, error) {
	for ctx.Err() == nil {
		if err := removeAbandoned(filepath.Dir(temp)); err != nil {
			return nil, err
		}
		file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return nil, ctx.Err()
}

func removeAbandoned(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()).Abs() < abandonedAfter {
			continue
		}
		if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return err
}

// holdsLock is false after a run was suspended for so long that another took its place.
func (s *staged) holdsLock() bool {
	info, err := os.Lstat(s.temp)
	return err == nil && s.lock != nil && os.SameFile(info, s.lock)
}

func (s *staged) verify() error {
	current, err := Read(s.target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(current, s.Before) || !s.holdsLock() {
		return ErrChanged
	}
	return nil
}

func (s *staged) commit() error {
	if s.Delete {
		return os.Remove(s.Path)
	}
	err := os.Rename(s.temp, s.target)
	if err == nil {
		s.lock = nil
	}
	return err
}

func (s *staged) discard() {
	if s.holdsLock() {
		_ = os.Remove(s.temp) // the next run clears it otherwise
	}
}

// restore undoes changes that were made before a later one failed.
func restore(files []*staged) (err error) {
	for _, file := range files {
		if file.existing == nil {
			err = errors.Join(err, os.Remove(file.target))
		} else {
			err = errors.Join(err, os.WriteFile(file.target, file.Before, file.existing.Mode().Perm()))
		}
	}
	return err
}

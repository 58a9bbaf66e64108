package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// The reasons for which Replace refuses a file.
var (
	ErrChanged  = errors.New("it changed after relnotes read it; run the command again")
	ErrReadOnly = errors.New("it is read-only; make it writable, or use --dry-run to see the change")
)

const tempSuffix = ".relnotes-tmp"

// Replace makes all of the changes or none. It refuses a file that is read-only or no longer
// holds what was read, and writes nothing once ctx is cancelled. Each file is replaced in one step,
// so a kill or a full disk leaves it whole. Modes are kept, symbolic links are written
// through, and missing folders are created.
func Replace(ctx context.Context, changes ...Change) error {
	files, err := targetsOf(changes)
	if err != nil {
		return err
	}
	folders := map[string]bool{}
	for _, file := range files {
		folders[filepath.Dir(file.target)] = true
	}
	// In one order, so that two runs can't each wait for the other.
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		unlock, err := lockFolder(ctx, folder)
		if err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
		defer unlock()
	}
	for _, file := range files {
		defer file.discard()
		if err := file.stage(); err != nil {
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

// targetsOf puts deletions last, so that a kill can't take a file's text before another file has it.
func targetsOf(changes []Change) ([]*staged, error) {
	var writes, deletions []*staged
	seen := map[string]bool{}
	for _, change := range changes {
		if err := change.Writable(); err != nil {
			return nil, err
		}
		target, err := resolve(change.Path)
		if err != nil {
			return nil, err
		}
		if seen[target] {
			return nil, fmt.Errorf(
				"%s would be written twice, perhaps through a symbolic link; give each use its own file", change.Path)
		}
		seen[target] = true
		if file := (&staged{Change: change, target: target}); change.Delete {
			deletions = append(deletions, file)
		} else {
			writes = append(writes, file)
		}
	}
	return append(writes, deletions...), nil
}

// staged is a change whose new contents are in a temporary file beside its target.
type staged struct {
	Change
	target, temp string
	// existing is nil for a new file.
	existing fs.FileInfo
}

func (s *staged) stage() (err error) {
	if s.existing, err = writable(s.target); err != nil || s.Delete {
		return err
	}
	s.temp = filepath.Join(filepath.Dir(s.target), "."+filepath.Base(s.target)+tempSuffix)
	file, err := os.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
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

func (s *staged) verify() error {
	current, err := Read(s.target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(current, s.Data) {
		return ErrChanged
	}
	return nil
}

func (s *staged) commit() error {
	if s.Delete {
		return os.Remove(s.Path)
	}
	return os.Rename(s.temp, s.target)
}

func (s *staged) discard() {
	if s.temp != "" {
		_ = os.Remove(s.temp) // gone if it was committed, and else the next run clears it
	}
}

// restore undoes changes that were made before a later one failed.
func restore(files []*staged) (err error) {
	for _, file := range files {
		if file.existing == nil {
			err = errors.Join(err, os.Remove(file.target))
		} else {
			err = errors.Join(err, os.WriteFile(file.target, file.Data, file.existing.Mode().Perm()))
		}
	}
	return err
}

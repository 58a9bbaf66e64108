package textfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const lockName = ".relnotes-lock"

// lockFolder keeps other runs from writing in a folder, which it creates if need be. The system releases a
// killed run's lock, so any temporary file that is found under the lock is such a run's, and is deleted.
func lockFolder(ctx context.Context, folder string) (unlock func(), err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, lockName), flock.SetPermissions(0o666))
	for held := false; !held; {
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return nil, err
		}
		// The run before may have deleted the file between this one's opening and locking it.
		locked, _ := lock.Stat()
		named, _ := os.Stat(lock.Path())
		if held = os.SameFile(locked, named); !held {
			_ = lock.Unlock()
		}
	}
	unlock = func() {
		err := os.Remove(lock.Path())
		_ = lock.Unlock()
		if err != nil { // Windows deletes no file that is open
			_ = os.Remove(lock.Path())
		}
	}
	if err := removeTemporaryFiles(folder); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func removeTemporaryFiles(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return err
}

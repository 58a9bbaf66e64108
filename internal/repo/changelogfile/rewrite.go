package changelogfile

import (
	"context"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Change is a file and what it is to become.
type Change struct {
	File workspace.File
	Data []byte
	// Summary says what changes, for the log.
	Summary string
}

// Rewrite replaces all of the files or none, and says so. A dry run returns the diff instead.
func Rewrite(ctx context.Context, log report.Log, changes []Change, dryRun bool) (diff string, err error) {
	var writes []textfile.Change
	for _, change := range changes {
		file := change.File
		if dryRun {
			name := filepath.ToSlash(file.Name)
			log.Noticef("%s: %s (dry run: nothing was written)", file.Name, change.Summary)
			diff += udiff.Unified(name, name, string(file.Data), string(change.Data))
		} else if err := file.Writable(); err != nil {
			return "", err
		}
		writes = append(writes, textfile.Change{Path: file.Path, Before: file.Data, After: change.Data})
	}
	if dryRun {
		return diff, nil
	}
	if err := textfile.Replace(ctx, writes...); err != nil {
		return "", err
	}
	for _, change := range changes {
		log.Noticef("%s: %s", change.File.Name, change.Summary)
	}
	return "", nil
}

package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/internal/base/report"
)

// StandardInput is the Name of a File that was read from there.
const StandardInput = "standard input"

// File is a file as it was read. It need not exist.
type File struct {
	// Name stands for it in messages: its path from the working directory.
	Name string
	// Path is where it is on disk. It is empty for one read from git or standard input, which can't be written.
	Path   string
	Data   []byte
	Exists bool
}

// Writable refuses a file that is not on disk.
func (f File) Writable() error {
	if f.Name == StandardInput {
		return errors.New("standard input can't be written to; name a file, or use --dry-run to see the change")
	}
	if f.Path == "" {
		return fmt.Errorf("there is no work tree to hold %s; run relnotes in a checkout that has it, or use --dry-run",
			f.Name)
	}
	return nil
}

// Change is a pending write: a file as it was read, and what it is to become.
type Change struct {
	File
	After []byte
	// Delete removes the file instead.
	Delete bool
	// Summary says what changes, for the log. It may be empty.
	Summary string
}

// Changes reports whether the file would differ.
func (c Change) Changes() bool { return c.Delete || !bytes.Equal(c.Data, c.After) }

// Diff returns the changes as a unified diff.
func Diff(changes []Change) string {
	var diff strings.Builder
	for _, change := range changes {
		name := filepath.ToSlash(change.Name)
		diff.WriteString(udiff.Unified(name, name, string(change.Data), string(change.After)))
	}
	return diff.String()
}

// Write makes all of the changes or none, and logs their summaries. A dry run returns their diff instead.
func Write(ctx context.Context, log report.Log, dryRun bool, changes ...Change) (diff string, err error) {
	remark := ""
	if dryRun {
		diff, remark = Diff(changes), " (dry run: nothing was written)"
	} else if err := Replace(ctx, changes...); err != nil {
		return "", err
	}
	for _, change := range changes {
		if change.Summary != "" {
			log.Noticef("%s: %s%s", change.Name, change.Summary, remark)
		}
	}
	return diff, nil
}

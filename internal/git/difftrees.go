package git

import (
	"context"
	"strings"
)

// Blob is a file as a tree has it. The zero value is a missing file.
type Blob struct{ Mode, ID string }

// Difference is a file that two trees have differently.
type Difference struct {
	Name          string
	Before, After Blob
}

// DiffTrees compares two trees or commits.
func (r *Repo) DiffTrees(ctx context.Context, from, to string) (found []Difference, err error) {
	out, err := r.Output(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	for records := strings.Split(out, "\x00"); len(records) >= 2; records = records[2:] {
		found = append(found, parseDifference(records[0], records[1]))
	}
	return found, err
}

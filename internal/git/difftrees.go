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
	side := func(mode, id string) Blob {
		if strings.Trim(id, "0") == "" {
			return Blob{}
		}
		return Blob{mode, id}
	}
	for records := strings.Split(out, "\x00"); len(records) >= 2; records = records[2:] {
		if f := strings.Fields(strings.TrimPrefix(records[0], ":")); len(f) >= 4 {
			found = append(found, Difference{records[1], side(f[0], f[2]), side(f[1], f[3])})
		}
	}
	return found, err
}

package git

import (
	"context"
	"io"
	"strings"
)

// Pipe gives git an input, and returns all that it printed.
func (r *Repo) Pipe(ctx context.Context, stdin string, args ...string) (string, error) {
	var out []byte
	err := r.Stream(ctx, stdin, args, func(stdout io.Reader) (err error) {
		out, err = io.ReadAll(stdout)
		return err
	})
	return string(out), err
}

// SplitNames reads the output of git's -z.
func SplitNames(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// IsEnabled reads one of git's settings.
func (r *Repo) IsEnabled(ctx context.Context, key string) bool {
	value, _ := r.Output(ctx, "config", "--type=bool", key) // unset is an error
	return value == "true"
}

// Uncommitted returns the files of the work tree that HEAD lacks, and those that it has otherwise, staged or not.
func (r *Repo) Uncommitted(ctx context.Context) (added, modified []string, err error) {
	status, err := r.Pipe(ctx, "", "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall")
	for _, record := range SplitNames(status) {
		if strings.HasPrefix(record, "??") || strings.HasPrefix(record, "A") {
			added = append(added, record[len("?? "):])
		} else if strings.Contains(record[:2], "M") {
			modified = append(modified, record[len("?? "):])
		}
	}
	return added, modified, err
}

package git

import (
	"context"
	"strings"
)

// splitNames reads the output of git's -z.
func splitNames(out string) []string {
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
	for _, record := range splitNames(status) {
		if strings.HasPrefix(record, "??") || strings.HasPrefix(record, "A") {
			added = append(added, record[len("?? "):])
		} else if strings.Contains(record[:2], "M") {
			modified = append(modified, record[len("?? "):])
		}
	}
	return added, modified, err
}

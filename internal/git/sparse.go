package git

import (
	"context"
	"path"
	"strings"
)

// NotCheckedOut returns the files at or under a path that a sparse checkout leaves out.
func (r *Repo) NotCheckedOut(ctx context.Context, under string) (map[string]bool, error) {
	out, err := r.Output(ctx, "ls-files", "-t", "-z", "--", ":(literal)"+path.Clean(under))
	sparse := map[string]bool{}
	for _, record := range splitNames(out) {
		if file, ok := strings.CutPrefix(record, "S "); ok {
			sparse[file] = true
		}
	}
	return sparse, err
}

package git

import (
	"context"
	"strings"
)

// LastToTouch returns the last commit in from..to, other than a merge, that changed a path, or "" if none did.
func (r *Repo) LastToTouch(ctx context.Context, from, to, path string) (string, error) {
	return r.Output(ctx, "rev-list", "--topo-order", "--no-merges", "-n1", from+".."+to, "--", ":(literal)"+path)
}

// FirstToTouch returns the first commit in from..to that changed a path, or "" if none did.
func (r *Repo) FirstToTouch(ctx context.Context, from, to, path string) (string, error) {
	all, err := r.Output(ctx, "rev-list", "--reverse", from+".."+to, "--", ":(literal)"+path)
	first, _, _ := strings.Cut(all, "\n")
	return first, err
}

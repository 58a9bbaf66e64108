package git

import "context"

// LastToTouch returns the last commit in from..to, other than a merge, that changed a path, or "" if none did.
func (r *Repo) LastToTouch(ctx context.Context, from, to, path string) (string, error) {
	return r.Output(ctx, "rev-list", "--topo-order", "--no-merges", "-n1", from+".."+to, "--", ":(literal)"+path)
}

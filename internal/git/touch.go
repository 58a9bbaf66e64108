package git

import "context"

// LastToTouch returns the last commit in from..to, other than a merge, that changed a path, or "" if none did.
func (r *Repo) LastToTouch(ctx context.Context, from, to, path string) (string, error) {
	return r.Output(ctx, "rev-list", "--topo-order", "--no-merges", "-n1", from+".."+to, "--", ":(literal)"+path)
}

// HasFolder reports whether a revision exists and has a folder. Unlike Tree it keeps nothing,
// and so suits a revision that is asked about only once.
func (o *Objects) HasFolder(revision, folder string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, _, err := o.read(revision+":"+folder, "tree")
	return err == nil
}

package git

import (
	"context"
	"io"
	"strings"
)

// Prefetch downloads those of the objects that a partial clone lacks in one
// request. Reading them one by one would cost a request each.
func (r *Repo) Prefetch(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if partial, err := r.IsPartial(ctx); !partial {
		return err
	}
	// Git has no command for this, but packing objects first fetches all that are missing.
	args := []string{"pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0"}
	return r.Stream(ctx, strings.Join(ids, "\n")+"\n", args, func(io.Reader) error { return nil })
}

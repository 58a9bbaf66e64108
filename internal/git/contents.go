package git

import (
	"context"
	"io"
	"strings"
)

// EachFile calls visit with the path and the id of each file in a commit.
func (r *Repo) EachFile(ctx context.Context, commit string, visit func(path, id string)) error {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit}
	return r.Stream(ctx, "", args, func(out io.Reader) error {
		return eachRecord(out, func(record string) error {
			about, path, _ := strings.Cut(record, "\t")
			if _, id, isFile := strings.Cut(about, " blob "); isFile {
				visit(path, id)
			}
			return nil
		})
	})
}

// ContentsMark is the line before each file in the stream of Contents.
const ContentsMark = "blob"

// Contents hands read the contents of the files with these ids as one stream.
func (r *Repo) Contents(ctx context.Context, ids []string, read func(io.Reader) error) error {
	if err := r.Prefetch(ctx, ids); err != nil {
		return err
	}
	var stdin strings.Builder
	for _, id := range ids {
		stdin.WriteString(id + "\n")
	}
	return r.Stream(ctx, stdin.String(), []string{"cat-file", "--batch=%(objecttype)", "--buffer"}, read)
}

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

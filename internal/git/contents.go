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

// Dir returns the absolute path of the git directory, which is the work tree's own.
func (r *Repo) Dir(ctx context.Context) (string, error) {
	return r.Output(ctx, "rev-parse", "--absolute-git-dir")
}

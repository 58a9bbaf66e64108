package fragments

import (
	"cmp"
	"context"
	"fmt"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// fragmentKey is one version of a fragment, as one version of its tool's settings reads it.
type fragmentKey struct {
	tool     *tool
	path, id string
}

func (t *tracked) key() fragmentKey { return fragmentKey{t.tool, t.path, t.id} }

type parsedFragment struct {
	fragment
	err error
}

// parseAll adds to r.parsed the files that it lacks.
func (r *Reader) parseAll(ctx context.Context, files []*tracked) error {
	files = sliceutil.Filter(files, func(file *tracked) bool {
		_, known := r.parsed[file.key()]
		return !known
	})
	ids := sliceutil.Map(files, func(file *tracked) string { return file.id })
	if err := r.Repo.Prefetch(ctx, ids); err != nil {
		return err
	}
	var failure error
	err := r.Objects.EachFile(ids, func(at int, data []byte, err error) {
		file := files[at]
		text, decodeErr := textfile.Text(data)
		if err = cmp.Or(err, decodeErr); err != nil {
			failure = cmp.Or(failure, fmt.Errorf("reading %s: %w", file.path, err))
			return
		}
		parsed, err := file.tool.parse(file.path, text)
		r.parsed[file.key()] = parsedFragment{parsed, err}
	})
	return cmp.Or(err, failure)
}

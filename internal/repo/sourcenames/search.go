package sourcenames

import (
	"bufio"
	"context"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Read returns the words of a commit's source files and of their paths. paths, if any, limit the files.
func Read(ctx context.Context, repo *git.Repo, commit string, paths []config.Glob) (v *Vocabulary, err error) {
	err = stream(ctx, repo, commit, paths, func(source io.Reader) (err error) {
		v, err = readVocabulary(source)
		return err
	})
	return v, err
}

// EachLine visits the lines that Read takes the words from. A line is valid until visit returns.
func EachLine(ctx context.Context, repo *git.Repo, commit string, paths []config.Glob, visit func(line []byte)) error {
	return stream(ctx, repo, commit, paths, func(source io.Reader) error { return eachLine(source, visit) })
}

func eachLine(source io.Reader, visit func(line []byte)) error {
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		visit(lines.Bytes())
	}
	return lines.Err()
}

func stream(ctx context.Context, repo *git.Repo, commit string, paths []config.Glob, read func(io.Reader) error) error {
	var ids []string
	var names strings.Builder
	seen := map[string]bool{}
	err := repo.EachFile(ctx, commit, func(name, id string) {
		if len(paths) > 0 && !config.MatchesAny(paths, name) {
			return
		}
		if names.WriteString(name + "\n"); IsSource(name) && !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	})
	if err != nil {
		return err
	}
	return repo.Contents(ctx, ids, func(contents io.Reader) error {
		return read(io.MultiReader(strings.NewReader(names.String()), contents))
	})
}

// IsSource leaves out other projects' code, and prose: that is where notes get
// their wrong names from, and the notes themselves are among it.
func IsSource(file string) bool {
	_, vendored := classify.VendorFolder(file)
	binary := slices.Contains([]string{".png", ".jpg", ".gif", ".pdf", ".gz", ".zip", ".jar"},
		strings.ToLower(path.Ext(file)))
	return !vendored && !binary && !classify.IsProse(file) && !classify.IsReleaseNotes(file) &&
		!strings.HasPrefix(file, ".relnotes/")
}

package sourcenames

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Read returns the words of a commit's source files and of their paths. paths, if any, limit the files.
func Read(ctx context.Context, repo *git.Repo, commit string, paths []config.Glob) (*Vocabulary, error) {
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
		return nil, err
	}
	var v *Vocabulary
	err = repo.Contents(ctx, ids, func(contents io.Reader) (err error) {
		v, err = readVocabulary(io.MultiReader(strings.NewReader(names.String()), contents))
		return err
	})
	return v, err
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

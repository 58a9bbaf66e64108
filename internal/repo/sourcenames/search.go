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

// Missing returns those of the names that no source file of the commit has,
// each with the nearest name that one has, or "". paths, if any, limit the files.
// One git process reads them all.
func Missing(
	ctx context.Context, repo *git.Repo, commit string, paths []config.Glob, names []string,
) (map[string]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	ids, fileNames, err := sourceFiles(ctx, repo, commit, paths)
	if err != nil {
		return nil, err
	}
	partial, err := repo.IsPartial(ctx)
	if partial {
		err = repo.Prefetch(ctx, ids)
	}
	if err != nil {
		return nil, err
	}
	var v *vocabulary
	err = repo.Stream(ctx, strings.Join(append(ids, ""), "\n"), []string{"cat-file", "--batch", "--buffer"},
		func(contents io.Reader) (err error) {
			v, err = readVocabulary(io.MultiReader(strings.NewReader(fileNames), contents))
			return err
		})
	if err != nil {
		return nil, err
	}
	missing := map[string]string{}
	for _, name := range names {
		if !v.has(name) {
			missing[name] = v.nearest(name)
		}
	}
	return missing, nil
}

// sourceFiles returns the files' ids, each once, and their paths, one to a line.
func sourceFiles(
	ctx context.Context, repo *git.Repo, commit string, paths []config.Glob,
) (ids []string, names string, err error) {
	out, err := repo.Output(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	var all strings.Builder
	seen := map[string]bool{}
	for record := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		_, id, isFile := strings.Cut(about, " blob ")
		if !isFile || len(paths) > 0 && !config.MatchesAny(paths, name) {
			continue
		}
		all.WriteString(name + "\n")
		if isSource(name) && !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	return ids, all.String(), err
}

// isSource leaves out other projects' code, and prose: that is where notes get
// their wrong names from, and the notes themselves are among it.
func isSource(file string) bool {
	_, vendored := classify.VendorFolder(file)
	binary := slices.Contains([]string{".png", ".jpg", ".gif", ".pdf", ".gz", ".zip", ".jar"},
		strings.ToLower(path.Ext(file)))
	return !vendored && !binary && !classify.IsProse(file) && !classify.IsReleaseNotes(file) &&
		!strings.HasPrefix(file, ".relnotes/")
}

package surface

import (
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/surface/gosource"
)

// prefetch has a partial clone download, in one request, all that the comparison will read.
func (w *walker) prefetch(whole span, steps []step) {
	var ids []string
	spans := []span{whole}
	for _, step := range steps {
		spans = append(spans, step.span)
	}
	for _, s := range spans {
		for _, dir := range foldersOf(s.files) {
			for _, entry := range slices.Concat(w.Folder(s.from, dir), w.Folder(s.to, dir)) {
				if entry.File && isRead(entry.Name) {
					ids = append(ids, entry.ID)
				}
			}
		}
	}
	unchanged := w.manifests
	if slices.ContainsFunc(whole.files, mayHoldCRDs) {
		unchanged = slices.Concat(unchanged, w.crdFiles(whole.to))
	}
	if slices.ContainsFunc(whole.files, isCatalog) {
		unchanged = slices.Concat(unchanged, w.npmManifests(whole.to))
	}
	// A flag can take its name or default from any package, and only its source says from which.
	if slices.ContainsFunc(whole.files, gosource.IsSource) {
		unchanged = slices.Concat(unchanged, sliceutil.Filter(w.allFiles(whole.to), gosource.IsSource))
	}
	ids = append(ids, w.idsOf(span{whole.from, whole.to, unchanged})...)
	if w.AlsoFetch != nil {
		for _, step := range w.steps(w.AlsoFetch) {
			ids = append(ids, w.idsOf(step.span)...)
		}
	}
	w.Prefetch(ids)
}

// idsOf returns the ids of a span's files at both its ends.
func (s *store) idsOf(files span) (ids []string) {
	for _, file := range files.files {
		for _, commit := range []string{files.from, files.to} {
			if entry := s.entry(commit, file); entry.File {
				ids = append(ids, entry.ID)
			}
		}
	}
	return ids
}

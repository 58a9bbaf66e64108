package surface

import (
	"path"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

func isCatalog(file string) bool { return path.Base(file) == manifest.PNPMWorkspace }

// catalogReader finds the versions that the packages of a pnpm workspace write as "catalog:".
type catalogReader struct {
	parser[manifest.Catalogs]
	manifests func(commit string) []string
}

func (w *walker) catalogReader() catalogReader {
	return catalogReader{newParser(w.store, manifest.ParseCatalogs), w.npmManifests}
}

func (w *walker) npmManifests(commit string) []string {
	return sliceutil.Filter(w.allFiles(commit), func(file string) bool {
		return manifest.FormatOf(file) == manifest.NPM && w.isShipped(file)
	})
}

// withManifests replaces the catalogs of a span with the manifests that may use them, and names those that don't parse.
func (r catalogReader) withManifests(s span) (_ span, unparsed []string) {
	revisions, unparsed := r.across(s.only(isCatalog))
	s = s.only(isManifest)
	if slices.ContainsFunc(revisions, func(r revision[manifest.Catalogs]) bool { return len(r.was)+len(r.is) > 0 }) {
		s.files = sliceutil.SortedSet(append(s.files, r.manifests(s.to)...))
	}
	return s, unparsed
}

// resolve gives a package the versions in the catalogs of the nearest workspace.
func (r catalogReader) resolve(commit, file string, m *manifest.Manifest) *manifest.Manifest {
	if m == nil || m.Format != manifest.NPM {
		return m
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if name := path.Join(dir, manifest.PNPMWorkspace); dir == "." || r.entry(commit, name).File {
			return r.at(commit, name)[0].value.Resolve(m)
		}
	}
}

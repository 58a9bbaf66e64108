package surface

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

func isManifest(file string) bool { return manifest.FormatOf(file) != "" }

func declaresDependencies(file string) bool { return isManifest(file) || isCatalog(file) }

type manifestRevision = revision[*manifest.Manifest]

type manifestReader struct {
	parser[*manifest.Manifest]
	catalogs  catalogReader
	all       bool
	isTooling func(file string) bool
}

func (w *walker) dependencySource(manifests parser[*manifest.Manifest]) source {
	reader := manifestReader{manifests, w.catalogReader(), w.AllDependencies, w.isTooling}
	s := source{reads: declaresDependencies, compare: reader.compare, refine: listNamed, movable: true}
	s.expect = func(spans []span) {
		manifests.expect(sliceutil.Map(spans, func(s span) span { return s.only(isManifest) }))
	}
	// A bump that a later change takes back must not keep a line that the manifest contradicts.
	s.undone = func(net []Item, steps []step) (items []Item) {
		credited := Report{Items: net}.ByChange()
		for _, step := range steps {
			if credited[step.change] != nil {
				continue
			}
			if made, _ := s.compare(step.only(declaresDependencies).only(w.isShipped)); made != nil {
				made[0].unlisted, made[0].From, made[0].To, made[0].By = true, "", "", []*history.Change{step.change}
				items = append(items, made[0])
			}
		}
		return items
	}
	return s
}

// listNamed lists an indirect dependency that a person set out to update, as the title of their change shows.
func listNamed(items []Item) []Item {
	for i, item := range items {
		items[i].unlisted = item.unlisted && (!item.indirect || !slices.ContainsFunc(item.By, func(c *history.Change) bool {
			return !c.Bot && (hasWord(c.Title, item.Name) || hasWord(classify.ParseBump(c.Title).Name, path.Base(item.Name)))
		}))
	}
	return items
}

func (r manifestReader) compare(s span) (items []Item, unparsed []string) {
	s, damaged := r.catalogs.withManifests(s)
	revisions, unparsed := r.across(s)
	for i, each := range revisions {
		revisions[i].was = r.catalogs.resolve(s.from, each.file, each.was)
		revisions[i].is = r.catalogs.resolve(s.to, each.file, each.is)
	}
	// The packages of a workspace raise each other's versions with every release.
	own := map[string]bool{}
	for _, revision := range revisions {
		if m := cmp.Or(revision.is, revision.was); m != nil {
			own[path.Base(revision.file)+" "+m.Name] = true
		}
	}
	for _, revision := range followMoves(revisions) {
		for _, item := range r.compareRevision(s, revision) {
			isOwn := own[path.Base(revision.file)+" "+item.Name] || isPlatformPackage(item, revision)
			if item.Change != changelog.Changed || !isOwn {
				items = append(items, item)
			}
		}
	}
	return items, append(unparsed, damaged...)
}

// isPlatformPackage recognises a package such as "kiln-linux-x64", which each release of "kiln" builds and pins.
func isPlatformPackage(item Item, r manifestRevision) bool {
	return r.was != nil && r.is != nil && strings.HasPrefix(item.Name, r.is.Name+"-") &&
		item.From == r.was.Version.Text && item.To == r.is.Version.Text
}

// compareRevision sets a package that is split off, or folded back, against the one around
// it, and keeps what only that package brings or takes away.
func (r manifestReader) compareRevision(s span, revision manifestRevision) []Item {
	file := revision.file
	switch {
	case revision.was == nil:
		around := dependenciesOf(r.enclosing(s.to, file))
		items := r.compareManifests(file, r.enclosing(s.from, file), revision.is)
		return slices.DeleteFunc(items, func(item Item) bool {
			return item.Change == changelog.Removed || slices.ContainsFunc(around[item.Name],
				func(d manifest.Dependency) bool { return d.Version.Text == item.To })
		})
	case revision.is == nil:
		return slices.DeleteFunc(r.compareManifests(file, revision.was, r.enclosing(s.to, file)), func(item Item) bool {
			return item.Change != changelog.Removed
		})
	default:
		return r.compareManifests(file, revision.was, revision.is)
	}
}

// followMoves joins a new manifest with a deleted one of the same package.
func followMoves(revisions []manifestRevision) []manifestRevision {
	for i, added := range revisions {
		at := slices.IndexFunc(revisions, func(deleted manifestRevision) bool {
			return added.was == nil && added.is != nil && deleted.is == nil && deleted.was != nil &&
				deleted.was.Format == added.is.Format && deleted.was.Name == added.is.Name
		})
		if at >= 0 {
			revisions[i].was, revisions[at].was = revisions[at].was, nil
		}
	}
	return slices.DeleteFunc(revisions, func(r manifestRevision) bool { return r.was == nil && r.is == nil })
}

// enclosing returns the nearest manifest of the same format above the file, or an empty one.
func (r manifestReader) enclosing(commit, file string) *manifest.Manifest {
	for dir := path.Dir(file); dir != "."; {
		dir = path.Dir(dir)
		if found := r.at(commit, path.Join(dir, path.Base(file)))[0]; found.value != nil && found.err == nil {
			return r.catalogs.resolve(commit, file, found.value)
		}
	}
	return &manifest.Manifest{}
}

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

package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

func (r manifestReader) compareManifests(file string, older, newer *manifest.Manifest) (items []Item) {
	was, is := dependenciesOf(older), dependenciesOf(newer)
	for name, old := range was { // most are as they were
		if slices.EqualFunc(old, is[name], sameDeclaration) {
			delete(was, name)
			delete(is, name)
		}
	}
	for _, name := range keysOfBoth(was, is) {
		from, to := changedVersions(was[name], is[name])
		if from.Path != "" || to.Path != "" || from.Inherited || to.Inherited {
			continue // its version is the repository's own, or stands in the workspace's manifest
		}
		// To users, a dependency that was only for development is new once the product needs it.
		if from.Kind == manifest.Development && to.Kind == manifest.Direct {
			from = manifest.Dependency{}
		} else if from.Kind == manifest.Direct && to.Kind == manifest.Development {
			to = manifest.Dependency{}
		}
		direct := (from.Kind == manifest.Direct || to.Kind == manifest.Direct) && !r.isTooling(file)
		item := Item{File: file, unlisted: !direct && !r.all}
		item.indirect = to.Kind == manifest.Indirect && !r.isTooling(file)
		item.Type, item.Source, item.Name, item.Change = Dependency, file, name, changelog.Changed
		item.From, item.To = versionOf(from, to), versionOf(to, from)
		switch {
		case item.From == "" && item.To != "":
			item.Change = changelog.Added
		case item.To == "" && item.From != "":
			item.Change = changelog.Removed
		case sameRange(item.From, item.To):
			continue
		case from.Source == to.Source:
			item.url = comparisonURL(manifest.FormatOf(file), from, to)
		}
		items = append(items, item)
	}
	return items
}

func sameDeclaration(a, b manifest.Dependency) bool {
	return a.Version.Text == b.Version.Text && a.Source == b.Source && a.Kind == b.Kind
}

// dependenciesOf includes the language or platform, such as "go". A name may have several versions, as for two
// platforms. Of those it keeps the ones that say most: direct before development, and written before inherited.
func dependenciesOf(m *manifest.Manifest) map[string][]manifest.Dependency {
	rank := func(d manifest.Dependency) int {
		switch {
		case d.Inherited:
			return 2
		case d.Kind != manifest.Direct:
			return 1
		default:
			return 0
		}
	}
	named := make(map[string][]manifest.Dependency, len(m.Dependencies))
	for i, d := range m.Dependencies {
		if known := named[d.Name]; known == nil || rank(d) < rank(known[0]) {
			named[d.Name] = m.Dependencies[i : i+1 : i+1]
		} else if rank(d) == rank(known[0]) {
			named[d.Name] = append(known, d)
		}
	}
	if m.Requires != "" {
		name := map[manifest.Format]string{
			manifest.GoMod: "go", manifest.NPM: "node", manifest.Cargo: "rust",
			manifest.PyProject: "python", manifest.Chart: "kubernetes",
		}[m.Format]
		version := manifest.Value{Text: m.Requires}
		named[name] = []manifest.Dependency{{Name: name, Version: version, Kind: manifest.Direct}}
	}
	return named
}

// changedVersions returns, of each end's versions of one dependency, the first that the other lacks, else its first.
func changedVersions(was, is []manifest.Dependency) (from, to manifest.Dependency) {
	pick := func(own, others []manifest.Dependency) manifest.Dependency {
		if own == nil {
			return manifest.Dependency{}
		}
		return own[max(0, slices.IndexFunc(own, func(d manifest.Dependency) bool {
			return !slices.ContainsFunc(others, func(other manifest.Dependency) bool {
				return sameRange(d.Version.Text, other.Version.Text)
			})
		}))]
	}
	return pick(was, is), pick(is, was)
}

// sameRange ignores the spaces and the order in a range such as ">= 1.0, < 2", which formatters change.
func sameRange(a, b string) bool {
	clauses := func(text string) []string {
		return slices.Sorted(strings.SplitSeq(strings.ReplaceAll(text, " ", ""), ","))
	}
	return a == b || slices.Equal(clauses(a), clauses(b))
}

// versionOf is "" for no dependency. It names the source where the other end has a different one.
func versionOf(d, other manifest.Dependency) string {
	switch {
	case d.Name == "":
		return ""
	case d.Source != "" && other.Name != "" && d.Source != other.Source:
		return strings.TrimSpace(d.Source + " " + d.Version.Text)
	default:
		return cmp.Or(d.Version.Text, "*")
	}
}

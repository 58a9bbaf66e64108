package release

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// fewComponents is how many components' releases can each list all the others' changes as
// omitted. For more, that list would grow with components times commits.
const fewComponents = 10

// hasManyComponents reports whether ranges are of more than fewComponents.
func hasManyComponents(ranges []history.Range) bool {
	components := map[*history.Component]bool{}
	for _, r := range ranges {
		components[r.Component] = true
	}
	return len(components) > fewComponents
}

// router gives a change to each component that its files, labels or fragments may make it part of.
type router struct {
	// components are those whose every release has paths.
	components []*history.Component
	// byPath has the components of each folder, and of each fragment that names some.
	byPath, byLabel map[string][]*history.Component
}

// routedChanges returns, for each of the notes, the changes that may concern its component. The scopes are filled in.
func (g *Generator) routedChanges(ctx context.Context, all []*Notes) ([][]*history.Change, error) {
	r := router{byPath: map[string][]*history.Component{}, byLabel: map[string][]*history.Component{}}
	ranges, unlimited := make([]history.Range, len(all)), map[*history.Component]bool{}
	for i, n := range all {
		ranges[i] = n.Range
		for _, folder := range workspace.Folders(n.Scope.Component.Paths) {
			unlimited[n.Range.Component] = unlimited[n.Range.Component] || folder == ""
			r.add(folder, n.Range.Component)
		}
	}
	for component, whole := range unlimited {
		if !whole {
			r.components = append(r.components, component)
		}
	}
	route := func(changes []*history.Change) (map[*history.Change][]*history.Component, error) {
		err := g.routeFragments(ctx, r, all, changes)
		concerned := make(map[*history.Change][]*history.Component, len(changes))
		for _, change := range changes {
			concerned[change] = r.concerned(change)
		}
		return concerned, err
	}
	return g.History.RoutedChanges(ctx, ranges, r.components, route)
}

func (r router) add(name string, component *history.Component) {
	r.byPath[name] = sliceutil.AppendNew(r.byPath[name], component)
}

// routeFragments gives each fragment's file to the components that it names.
func (g *Generator) routeFragments(ctx context.Context, r router, all []*Notes, changes []*history.Change) error {
	never := func(string) bool { return false }
	set, err := g.fragmentReader().Read(ctx, fragments.Query{
		Changes: changes, Commit: all[0].Range.To.Commit, Tagged: true, IsOwn: never, IsKnown: never, IsChangelog: never,
	})
	if err != nil || len(set.Names) == 0 {
		return err
	}
	// A component that sees a fragment added must also see it corrected or withdrawn.
	for _, change := range changes {
		for _, file := range change.Files {
			if _, isFragment := set.Names[file.Path]; isFragment && file.Status == git.Added {
				for _, component := range r.concerned(change) {
					r.add(file.Path, component)
				}
			}
		}
	}
	byName, named := map[string][]*history.Component{}, map[*history.Component]bool{}
	for _, n := range all {
		if component := n.Range.Component; !named[component] {
			names, err := g.namesOf(n.Scope.Component)
			if err != nil {
				return err
			}
			for _, name := range names {
				byName[strings.ToLower(name)] = append(byName[strings.ToLower(name)], component)
			}
			named[component] = true
		}
	}
	for file, names := range set.Names {
		for _, name := range names {
			for _, component := range byName[strings.ToLower(name)] {
				r.add(file, component)
			}
		}
	}
	return nil
}

func (r router) concerned(change *history.Change) []*history.Component {
	found := map[*history.Component]bool{}
	add := func(components []*history.Component) {
		for _, component := range components {
			found[component] = true
		}
	}
	for _, file := range change.Files {
		for name := file.Path; name != "."; name = path.Dir(name) {
			add(r.byPath[name])
		}
	}
	for _, label := range change.Labels {
		if _, known := r.byLabel[label]; !known {
			r.byLabel[label] = sliceutil.Filter(r.components, func(c *history.Component) bool {
				return notes.NamesComponent(c.Component, label)
			})
		}
		add(r.byLabel[label])
	}
	return slices.Collect(maps.Keys(found))
}

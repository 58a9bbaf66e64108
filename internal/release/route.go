package release

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// isOfOneComponent reports whether the ranges' notes account for every change, also for those that are other
// components'. For several components that list would grow with components times commits.
func isOfOneComponent(ranges []history.Range) bool {
	return !slices.ContainsFunc(ranges, func(r history.Range) bool { return r.Component != ranges[0].Component })
}

// router gives a change to each component that its files, labels or fragments may make it part of.
type router struct {
	// routed has the components whose every release has paths, and that have no edits, which can bring in any change.
	routed map[*history.Component]bool
	// byPath has the components of each folder, and of each fragment that names some.
	byPath, byLabel map[string][]*history.Component
	byName          func() (map[string][]*history.Component, error)
	fragmentsOf     func([]*history.Change) (fragments.Set, error)
}

// newRouter takes notes whose scopes are filled in.
func (g *Generator) newRouter(ctx context.Context, all []*Notes, edits editFiles) router {
	r := router{
		routed: map[*history.Component]bool{},
		byPath: map[string][]*history.Component{}, byLabel: map[string][]*history.Component{},
		byName: sync.OnceValues(func() (map[string][]*history.Component, error) { return g.componentsByName(all) }),
	}
	unlimited := map[*history.Component]bool{}
	for _, n := range all {
		own := n.Range.Component
		for _, folder := range config.Folders(n.Scope.Component.Paths) {
			unlimited[own] = unlimited[own] || folder == "" || len(edits.of[own.Flag()]) > 0
			r.add(folder, own)
		}
		if file := n.Scope.Inherited.File; file != "" {
			r.add(file, own)
		}
	}
	for own, whole := range unlimited {
		if !whole {
			r.routed[own] = true
		}
	}
	reader, never := g.fragmentReader(), func(string) bool { return false }
	r.fragmentsOf = func(changes []*history.Change) (fragments.Set, error) {
		return reader.Read(ctx, fragments.Query{
			Changes: changes, Commit: all[0].Range.To.Commit, Tagged: true, IsOwn: never, IsKnown: never, IsChangelog: never,
		})
	}
	return r
}

// componentsByName returns the components by what fragments may call them, in lower case.
func (g *Generator) componentsByName(all []*Notes) (map[string][]*history.Component, error) {
	byName, named := map[string][]*history.Component{}, map[*history.Component]bool{}
	for _, n := range all {
		if own := n.Range.Component; !named[own] {
			names, err := g.namesOf(n.Scope.Component)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				byName[strings.ToLower(name)] = append(byName[strings.ToLower(name)], own)
			}
			named[own] = true
		}
	}
	return byName, nil
}

func (r router) Routes(component *history.Component) bool { return r.routed[component] }

func (r router) add(name string, component *history.Component) {
	r.byPath[name] = sliceutil.AppendNew(r.byPath[name], component)
}

// Learn gives each fragment's file to the components that it names.
func (r router) Learn(changes []*history.Change) error {
	set, err := r.fragmentsOf(changes)
	if err != nil || len(set.Names) == 0 {
		return err
	}
	// A component that sees a fragment added must also see it corrected or withdrawn.
	for _, change := range changes {
		for _, file := range change.Files {
			if _, isFragment := set.Names[file.Path]; isFragment && file.Status == git.Added {
				for _, component := range r.Concerned(change) {
					r.add(file.Path, component)
				}
			}
		}
	}
	byName, err := r.byName()
	for file, names := range set.Names {
		for _, name := range names {
			for _, component := range byName[strings.ToLower(name)] {
				r.add(file, component)
			}
		}
	}
	return err
}

func (r router) Concerned(change *history.Change) []*history.Component {
	if len(change.Files) == 0 && change.Excluded == nil { // an empty commit may ask for a version
		return slices.Collect(maps.Keys(r.routed))
	}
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
			r.byLabel[label] = sliceutil.Filter(slices.Collect(maps.Keys(r.routed)), func(c *history.Component) bool {
				return notes.NamesComponent(c.Component, label)
			})
		}
		add(r.byLabel[label])
	}
	return slices.Collect(maps.Keys(found))
}

package release

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

func (g *Generator) fragmentReader() *fragments.Reader {
	return &fragments.Reader{Repo: g.Git, Objects: g.Objects, Globs: g.Config.Fragments}
}

// readWrittenNotes sets the fragments and changelog lines that each release's changes wrote, and then calls done.
func (g *Generator) readWrittenNotes(ctx context.Context, reader *fragments.Reader, all []*Notes,
	changes [][]*history.Change, done func(at int)) error {
	var failure error
	// Names are looked up only once a fragment has one, since that reads every manifest.
	among := func(list func() ([]string, error)) func(string) bool {
		list = sync.OnceValues(list)
		return func(name string) bool {
			names, err := list()
			failure = cmp.Or(failure, err)
			return sliceutil.ContainsFold(names, name)
		}
	}
	queries, isKnown := make([]fragments.Query, len(all)), among(g.allNames)
	for i, n := range all {
		queries[i] = g.fragmentQuery(n, changes[i])
		queries[i].IsOwn = among(func() ([]string, error) { return g.namesOf(n.Scope.Component) })
		queries[i].IsKnown = isKnown
	}
	err := reader.ReadEach(ctx, queries, func(at int, set fragments.Set) {
		for _, warning := range set.Warnings {
			g.Log.Warn(warning)
		}
		all[at].Scope.Written = set
		done(at)
	})
	return cmp.Or(err, failure)
}

// fragmentQuery leaves out the tests for names.
func (g *Generator) fragmentQuery(n *Notes, changes []*history.Change) fragments.Query {
	query := fragments.Query{
		Changes: changes, Commit: n.Range.To.Commit, Tagged: n.Range.Tagged(), From: n.Range.From.Commit,
		IsChangelog: g.changelogOf(n.Range.Component, n.Scope.Component.Paths),
	}
	if folders := config.Folders(n.Scope.Component.Paths); !slices.Contains(folders, "") {
		query.Folders = folders
	}
	return query
}

// namesOf returns what a fragment may call a component: its name, and those of its packages.
func (g *Generator) namesOf(component config.Component) ([]string, error) {
	names, err := g.Components.PackageNames(component)
	return append(names, component.Name), err
}

// allNames returns the names of every package, and of the components that have releases.
func (g *Generator) allNames() ([]string, error) {
	names, err := g.Components.PackageNames(config.Component{})
	for _, component := range g.Components.All {
		if len(component.Releases) > 0 {
			names = append(names, component.Name)
		}
	}
	return names, err
}

// changelogOf returns a test for the path of a component's changelog. Beside the one at HEAD it accepts the usual
// names in its folders, since the changelog may have moved.
func (g *Generator) changelogOf(component *history.Component, paths []config.Glob) func(file string) bool {
	folders := config.Folders(paths)
	if component.Main {
		folders = append(folders, "")
	}
	atHead := sync.OnceValue(func() config.Glob {
		pattern, _ := changelogfile.Locate(g.Workspace, component) // what writes or shows the file reports this
		return config.Glob(placeholders.Replace(string(pattern)))
	})
	return func(file string) bool {
		if !classify.IsProse(file) {
			return false
		}
		folder, name := path.Split(file)
		usual := component.Changelog == "" && slices.Contains(folders, strings.TrimSuffix(folder, "/")) &&
			classify.IsReleaseNotes(name)
		return usual || atHead() != "" && atHead().Matches(file)
	}
}

var placeholders = strings.NewReplacer("{version}", "*", "{major}", "*", "{minor}", "*")

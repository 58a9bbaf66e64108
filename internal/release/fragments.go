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
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// fragmentReader reads the fragments of many ranges.
type fragmentReader struct {
	*fragments.Reader
	workspace *workspace.Workspace
	// changelogs has each component's, since finding one runs git.
	changelogs map[*history.Component]config.Glob
}

func (g *Generator) fragmentReader() fragmentReader {
	reader := &fragments.Reader{Repo: g.Git, Objects: g.Objects, Globs: g.Config.Fragments}
	return fragmentReader{reader, g.Workspace, map[*history.Component]config.Glob{}}
}

// writtenNotes returns the fragments and changelog lines that a release's changes wrote.
func (g *Generator) writtenNotes(
	ctx context.Context, reader fragmentReader, n *Notes, changes []*history.Change,
) (fragments.Set, error) {
	// Names are looked up only once a fragment has one, since that reads every manifest.
	own := sync.OnceValues(func() ([]string, error) { return g.namesOf(n.Scope.Component) })
	all := sync.OnceValues(g.allNames)
	var failure error
	among := func(names func() ([]string, error)) func(string) bool {
		return func(name string) bool {
			list, err := names()
			failure = cmp.Or(failure, err)
			return sliceutil.ContainsFold(list, name)
		}
	}
	query := fragments.Query{
		Changes: changes, Commit: n.Range.To.Commit, Tagged: n.Range.Tagged(),
		IsOwn: among(own), IsKnown: among(all),
		IsChangelog: reader.changelogOf(n.Range.Component, n.Scope.Component.Paths),
	}
	if folders := config.Folders(n.Scope.Component.Paths); !slices.Contains(folders, "") {
		query.Folders = folders
	}
	set, err := reader.Read(ctx, query)
	for _, warning := range set.Warnings {
		g.Log.Warn(warning)
	}
	return set, cmp.Or(err, failure)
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
func (r fragmentReader) changelogOf(component *history.Component, paths []config.Glob) func(file string) bool {
	folders := config.Folders(paths)
	if component.Main {
		folders = append(folders, "")
	}
	return func(file string) bool {
		if !classify.IsProse(file) {
			return false
		}
		folder, name := path.Split(file)
		usual := component.Changelog == "" && slices.Contains(folders, strings.TrimSuffix(folder, "/")) &&
			classify.IsReleaseNotes(name)
		return usual || r.changelogAtHead(component) != "" && r.changelogAtHead(component).Matches(file)
	}
}

func (r fragmentReader) changelogAtHead(component *history.Component) config.Glob {
	if _, known := r.changelogs[component]; !known {
		pattern, _ := changelogfile.Locate(r.workspace, component) // what writes or shows the file reports this
		wildcards := strings.NewReplacer("{version}", "*", "{major}", "*", "{minor}", "*")
		r.changelogs[component] = config.Glob(wildcards.Replace(string(pattern)))
	}
	return r.changelogs[component]
}

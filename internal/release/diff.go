package release

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/guide"
)

// WantsDiff reports whether to read file contents. Unless the user says otherwise, many releases go without.
func (g *Generator) WantsDiff(many bool) bool {
	return *cmp.Or(g.options.Diff, g.Config.Diff, new(!many))
}

// DiffRequest asks for the comparison of a component's files at two commits.
func (g *Generator) DiffRequest(scope notes.Scope, from, to string, changes []*history.Change) surface.Request {
	files := scope.Component.Files()
	limit, skipped := config.NewPathSet(scope.Limit), config.NewPathSet(g.Config.Skip.Paths)
	fragments := config.NewPathSet(g.Config.Fragments)
	return surface.Request{
		From: from, To: to, AllDependencies: g.Config.AllDependencies,
		Changes: changes, Names: append(g.ownNames(scope.Component), path.Base(path.Dir(g.Remote.Links.URL))),
		Folders: config.Folders(scope.Component.Paths),
		// Written notes are read next, and would cost a second download.
		AlsoFetch: func(file string) bool { return classify.IsReleaseNotes(file) || fragments.Has(file) },
		Include: func(file string) bool {
			return files.Has(file) && (limit.Empty() || limit.Has(file)) && !skipped.Has(file)
		},
	}
}

// CompareRange returns the net differences across a range of several releases, or nil if the diff is turned off.
func (g *Generator) CompareRange(ctx context.Context, r history.Range, changes []*history.Change) (*surface.Report, error) {
	scope, err := g.Scope(r)
	if err != nil || !g.WantsDiff(false) {
		return nil, err
	}
	found, err := surface.Compare(ctx, g.Git, g.rangeRequest(scope, r, changes))
	if err != nil {
		return nil, report.Hint(err, "give --diff=false to go without upgrade notes, flags, CRDs, chart values and dependencies")
	}
	g.NoticeUnparsed(found.Unparsed)
	return &found, nil
}

// rangeRequest is DiffRequest with the upgrade guides.
func (g *Generator) rangeRequest(scope notes.Scope, r history.Range, changes []*history.Change) surface.Request {
	request := g.DiffRequest(scope, r.From.Commit, r.To.Commit, changes)
	request.Versions = guide.Range{From: r.Previous.Version, To: r.Tag.Version}
	links, ref := g.Remote.Links, r.Tag.Name
	if r.Unreleased() {
		ref = r.To.Commit
	}
	request.FileURL = func(file string) string {
		return links.File(ref, file)
	}
	request.OwnsGuide = func(file string) bool {
		// Of "kiln" and "kiln-core", the longer name is the one that a path with both is about.
		owner := ""
		for _, c := range append([]config.Component{scope.Component}, scope.Others...) {
			if name := classify.NameOf(path.Base(c.Name)); len(name) > len(owner) &&
				strings.Contains(" "+classify.NameOf(file)+" ", " "+name+" ") {
				owner = name
			}
		}
		return len(scope.Limit) == 0 && (owner == "" && r.Component.Main ||
			owner != "" && owner == classify.NameOf(path.Base(scope.Component.Name)))
	}
	return request
}

// ownNames returns the repository's name and the component's, which may be empty.
func (g *Generator) ownNames(component config.Component) []string {
	_, repository := path.Split(g.Remote.Links.URL)
	return []string{cmp.Or(repository, filepath.Base(g.Git.Root)), component.Name}
}

// takeDiff puts what a comparison, if any, found into the notes.
func (g *Generator) takeDiff(ctx context.Context, n *Notes, compared func() (*surface.Report, error)) {
	switch found, err := compared(); {
	case found == nil:
	case err == nil:
		n.Scope.Diff, n.Unparsed = found.ByChange(), found.Unparsed
		n.Release.Interface, n.Release.Dependencies = found.Interface(), found.Dependencies()
		n.Release.UpgradeNotes = found.UpgradeNotes
		g.NoticeUnparsed(n.Unparsed)
	case ctx.Err() == nil: // a clone without contents may be cut off from its remote
		g.Log.Warn("the notes leave out upgrade notes, flags, CRDs, chart values and dependencies, " +
			"as files could not be read: " + report.Message(err))
	}
}

// diffOfChanges returns what one release's changes did, out of a wider comparison.
// That one's versions of dependencies are not this release's, so they are blanked.
func diffOfChanges(wider surface.Report, changes []*history.Change) notes.Diff {
	byName := map[string][]surface.Item{}
	for change, items := range wider.ByChange() {
		for i := range items {
			if items[i].Type == surface.Dependency {
				items[i].From, items[i].To = "", ""
			}
		}
		byName[change.Name()] = items
	}
	share := notes.Diff{}
	for _, change := range changes {
		share[change] = byName[change.Name()]
	}
	return share
}

// NoticeUnparsed counts the files that a comparison skipped, and names the first.
func (g *Generator) NoticeUnparsed(files []string) {
	const named = 3
	if len(files) == 0 {
		return
	}
	names := strings.Join(files[:min(named, len(files))], ", ")
	if len(files) > named {
		names += " and others"
	}
	g.Log.Noticef("%s could not be parsed and compared: %s", report.Count(len(files), "file", "files"), names)
}

// compareURL names the ends as the forge knows them: by tag, else by commit.
func (g *Generator) compareURL(r history.Range) string {
	from, to := r.From.Commit, r.To.Commit
	if slices.ContainsFunc(r.Component.Releases, func(tag history.Tag) bool { return tag.Name == r.From.Name }) {
		from = r.From.Name
	}
	if !r.Unreleased() {
		to = r.Tag.Name
	} else if r.To.Name == "HEAD" {
		to = r.To.Name
	}
	if from == "" {
		return ""
	}
	return g.Remote.Links.Compare(from, to)
}

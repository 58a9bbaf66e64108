package release

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/classify"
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
		Changes: changes,
		Folders: workspace.Folders(scope.Component.Paths),
		// Written notes are read next, and would cost a second download.
		AlsoFetch: func(file string) bool { return classify.IsReleaseNotes(file) || fragments.Has(file) },
		Include: func(file string) bool {
			return files.Has(file) && (limit.Empty() || limit.Has(file)) && !skipped.Has(file)
		},
	}
}

// beginDiff compares the two ends of the release. It returns nil for a first release, which has only one.
func (g *Generator) beginDiff(ctx context.Context, n *Notes) *surface.Comparison {
	if n.Range.From.Commit == "" {
		return nil
	}
	return surface.Begin(ctx, g.Git, g.DiffRequest(n.Scope, n.Range.From.Commit, n.Range.To.Commit, nil))
}

// finishDiff puts what the comparison, if any, found into the notes.
func (g *Generator) finishDiff(ctx context.Context, n *Notes, begun *surface.Comparison, changes []*history.Change) {
	if begun == nil {
		return
	}
	switch found, err := begun.Finish(changes); {
	case err == nil:
		n.Scope.Diff, n.Unparsed = found.ByChange(), found.Unparsed
		n.Release.Interface, n.Release.Dependencies = found.Interface(), found.Dependencies()
		g.NoticeUnparsed(n.Unparsed)
	case ctx.Err() == nil: // a clone without contents may be cut off from its remote
		g.Log.Warn("the notes leave out flags, CRDs, chart values and dependencies, " +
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

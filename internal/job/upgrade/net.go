package upgrade

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
)

// compare reads the net change of the interface and the dependencies. It returns nil if that is turned off.
func compare(
	ctx context.Context, g *release.Generator, r history.Range, changes []*history.Change,
) (*surface.Report, error) {
	scope, err := g.Scope(r)
	if err != nil || !g.WantsDiff(false) {
		return nil, err
	}
	found, err := surface.Compare(ctx, g.Git, g.DiffRequest(scope, r.From.Commit, r.To.Commit, changes))
	if err != nil {
		return nil, report.Hint(err, "give --diff=false for a guide without flags, CRDs, chart values and dependencies")
	}
	g.NoticeUnparsed(found.Unparsed)
	return &found, nil
}

// setNetChanges keeps the differences that concern the user's areas.
func (g *Guide) setNetChanges(found surface.Report, areas areaFilter) {
	found.Items = slices.DeleteFunc(found.Items, func(item surface.Item) bool { return !areas.keepsAny(item.PRs) })
	g.Net.Interface, g.Net.Dependencies = found.Interface(), found.Dependencies()
	for _, item := range found.Items {
		if !item.Breaks {
			continue
		}
		entry := changelog.Entry{Text: item.Describe(), Kind: item.Change, Breaking: true, Refs: item.Refs}
		// Several programs may lose a flag of one name.
		if at := slices.IndexFunc(g.Breaks, func(e changelog.Entry) bool { return e.Text == entry.Text }); at >= 0 {
			g.Breaks[at].Refs = g.Breaks[at].Join(item.Refs)
		} else {
			g.Breaks = append(g.Breaks, entry)
		}
	}
}

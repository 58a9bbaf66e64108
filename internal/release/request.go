package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
)

// Request names one release.
type Request struct {
	// Version is "1.2.3", "v1.2.3", a whole tag, or empty for Unreleased.
	Version string
	// From and To replace the ends of the range.
	From, To string
	// Paths limit the notes to files or folders.
	Paths []string
	// All asks Requested for every tagged release.
	All bool
	// Narrow, if set, leaves out those that changelogs already have.
	Narrow func([]history.Range) ([]history.Range, error)
	// Contributors lists them, whatever the config says.
	Contributors bool
	// Compared, if set, is a comparison across all the releases, which spares each its own.
	Compared *surface.Report
}

// rangeOf finds where the requested release starts and ends.
func (g *Generator) rangeOf(ctx context.Context, request Request) (history.Range, error) {
	if g.Git.Shallow { // before a missing tag can cause a less helpful error
		return history.Range{}, history.ErrShallow
	}
	if from, to, isRange := strings.Cut(request.Version, ".."); isRange {
		return history.Range{}, report.Hint(fmt.Errorf("%s is a range, %w", request.Version, history.ErrNotAVersion),
			fmt.Sprintf("give its ends as --from %s --to %s", cmp.Or(from, "REV"),
				cmp.Or(strings.TrimPrefix(to, "."), "HEAD")))
	}
	target, err := g.Components.Target(request.Version)
	if request.Version == "" && request.To != "" { // what ends at a release's tag is that release
		if named, unknown := g.Components.Target(request.To); unknown == nil && named.Tag.Commit != "" {
			target, err = named, nil
		}
	}
	if err != nil {
		return history.Range{}, err
	}
	var preloading sync.WaitGroup
	preloading.Go(g.Components.Preload)
	r, err := g.History.Range(ctx, target, request.From, request.To)
	preloading.Wait()
	switch {
	case err != nil:
		return r, err
	case request.From != "":
		return r, g.refuseIfBackwards(ctx, r)
	default:
		return r, g.warnIfOutOfOrder(ctx, r)
	}
}

// refuseIfBackwards keeps swapped ends from passing for a release without changes.
func (g *Generator) refuseIfBackwards(ctx context.Context, r history.Range) error {
	backwards, err := g.Git.IsAncestor(ctx, r.To.Commit, r.From.Commit)
	if backwards && r.From.Commit != r.To.Commit {
		return report.Hint(fmt.Errorf("%s comes after %s", r.From.Name, r.To.Name), "give --from the older end")
	}
	return err
}

// warnIfOutOfOrder catches a mistyped version, whose notes would repeat later releases.
func (g *Generator) warnIfOutOfOrder(ctx context.Context, r history.Range) error {
	isHigher := func(tag history.Tag) bool { return tag.Version.Compare(r.Tag.Version) > 0 }
	if r.Unreleased() || r.Tagged() || !slices.ContainsFunc(r.Component.Releases, isHigher) {
		return nil
	}
	unreleased, err := g.History.Range(ctx, history.Target{Component: r.Component}, "", r.To.Commit)
	if last := unreleased.Previous; err == nil && last.Name != "" && isHigher(last) {
		g.Log.Warnf("%s comes after %s, which is higher than %s; check the version, or switch to its release branch",
			r.To.Name, last.Name, r.Tag.Name)
	}
	return err
}

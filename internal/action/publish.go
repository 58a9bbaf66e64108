package action

import (
	"cmp"
	"context"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
)

func (s step) generate(ctx context.Context, g *release.Generator) error {
	n, err := g.Notes(ctx, s.Request)
	if err != nil {
		return err
	}
	s.Generated = true
	shipment, err := publish.Prepare(ctx, g, n, s.Options)
	if err != nil {
		return err
	}
	return writeResults(shipment)
}

func (s step) publish(ctx context.Context, g *release.Generator) error {
	if _, err := g.Remote.Client(); err != nil {
		return err
	}
	n, err := publish.TaggedNotes(ctx, g, s.Request, s.DryRun)
	if err != nil {
		return err
	}
	checked, err := gate.Checker{Generator: g, File: s.File}.Check(ctx, n, "", false)
	if err == nil {
		err = s.print.Findings(g.Git.Root, checked.Findings)
	}
	switch refused := report.IsRefusal(err); {
	case refused && !s.Force:
		return report.Refusal("nothing was published; fix the errors above, or set the input force")
	case !refused && err != nil:
		return err
	}
	shipment, err := publish.Save(ctx, g, n, s.Options)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.print.Shipment(shipment), writeResults(shipment)); err != nil || !s.announce || s.Draft {
		return err
	}
	return publish.AnnounceNotes(ctx, g.Workspace, n, s.DryRun, s.print.Text)
}

func (s step) rollingDraft(ctx context.Context, g *release.Generator) error {
	shipment, err := publish.Publish(ctx, g, s.Options)
	if err != nil || shipment.Notes == nil { // there may be nothing to release
		return err
	}
	return cmp.Or(s.print.Shipment(shipment), writeResults(shipment))
}

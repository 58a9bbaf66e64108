package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// draftMarker is stored in drafts, at the start of the region, so every later version must find it.
var draftMarker = lazyre.New(
	`<!-- relnotes:begin v\d+[^>\n]*-->\s*<!-- relnotes:draft v\d+ ([^\s/]*)/(\S+) ([0-9a-f]+) -->`)

// draftMark says what a rolling draft follows, and how far it has come. The names are escaped as in a URL.
type draftMark struct{ component, branch, commit string }

func (m draftMark) String() string {
	return fmt.Sprintf("<!-- relnotes:draft v1 %s/%s %s -->", m.component, m.branch, m.commit)
}

func draftMarkIn(body string) (draftMark, bool) {
	match := draftMarker().FindStringSubmatch(body)
	if match == nil {
		return draftMark{}, false
	}
	return draftMark{match[1], match[2], match[3]}, true
}

// publishRollingDraft saves the unreleased changes as the draft of the version that they call for.
func publishRollingDraft(ctx context.Context, g *release.Generator, options Options) (Shipment, error) {
	client, err := clientUnlessOffline(g, options.DryRun)
	if err != nil {
		return Shipment{}, err
	}
	options.Request.To = cmp.Or(options.Request.To, "HEAD")
	due, err := next.One(ctx, g, options.Request, next.Options{File: options.File})
	if errors.Is(err, next.ErrNothingToRelease) {
		g.Log.Notice("there is nothing to release")
		if client == nil {
			return Shipment{}, nil
		}
		return Shipment{}, clearDraft(ctx, g, client, options)
	} else if err != nil {
		return Shipment{}, err
	}
	options.Request.Version = due.Tag
	n, err := g.Notes(ctx, options.Request)
	if err != nil {
		return Shipment{}, err
	}
	return Save(ctx, g, n, options)
}

// clearDraft takes the notes out of a rolling draft whose changes were since reverted or skipped.
func clearDraft(ctx context.Context, g *release.Generator, releases forge.Releases, options Options) error {
	target, err := g.Components.Target("Unreleased")
	if err != nil {
		return err
	}
	r, err := g.History.Range(ctx, target, options.Request.From, options.Request.To)
	if err != nil {
		return err
	}
	p := publication{forge: g.Remote.Links.Kind, draft: true}
	p.followDrafts(ctx, g, r)
	recent, err := releases.RecentReleases(ctx, p.nearbyTags)
	if err != nil {
		return err
	}
	drafts, err := p.existingAmong(ctx, releases, recent)
	if err != nil {
		return err
	}
	for _, draft := range drafts {
		mark, _ := draftMarkIn(draft.Body)
		if !p.isContinued(draft) || r.Previous.Commit != "" && g.Contains(ctx, r.Previous.Commit, mark.commit) {
			continue // its changes are tagged, and the tag's run publishes it
		}
		written, err := forge.FrameOf(draft.Body)
		if err != nil {
			return fmt.Errorf("the draft %s: %w", draft.Tag, err)
		}
		change := plan{forge: p.forge, before: draft, after: draft}
		written.Mark, change.after.Target = p.rolling.String(), p.rolling.commit
		change.after.Body = written.Around("There is nothing to release yet.")
		if options.DryRun {
			g.Log.Notice("dry run: " + change.String())
			continue
		}
		if _, err := change.apply(ctx, releases); err != nil {
			return err
		}
		g.Log.Notice("done: " + change.String())
	}
	return nil
}

// followDrafts sets which rolling draft the publication continues: before the tag, that of the same branch, and for
// a stable tag, one whose commit the tag contains. A prerelease continues none.
func (p *publication) followDrafts(ctx context.Context, g *release.Generator, r history.Range) {
	component := url.QueryEscape(r.Component.Name)
	switch {
	case !r.Tagged() && p.draft:
		p.rolling = &draftMark{component, url.QueryEscape(cmp.Or(g.Git.BranchNamed(ctx, r.To.Name), detached)), r.To.Commit}
		p.continues = func(m draftMark) bool {
			eitherIsDetached := m.branch == detached || p.rolling.branch == detached
			return m.component == component &&
				(m.branch == p.rolling.branch || eitherIsDetached && g.Contains(ctx, r.To.Commit, m.commit))
		}
	case r.Tag.Version.Stable():
		p.continues = func(m draftMark) bool {
			return m.component == component && g.Contains(ctx, r.To.Commit, m.commit)
		}
	}
	if r.Previous.Name != "" {
		for _, part := range []version.Part{version.Patch, version.Minor, version.Major} {
			next := r.Component.Scheme().Next(r.Previous.Version, part, g.Now())
			p.nearbyTags = append(p.nearbyTags, r.Component.TagFor(next.Text))
		}
	}
}

// detached stands for the branch of a revision that names none.
const detached = "HEAD"

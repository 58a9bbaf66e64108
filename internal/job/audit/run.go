package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/claims"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Options say which notes to audit. With neither File nor Published, they are the
// changelog's section, else the release on the forge.
type Options struct {
	File      string
	Published bool
}

// Run returns what is wrong with a release's written notes.
func Run(
	ctx context.Context, w *workspace.Workspace, h *history.History, n *release.Notes, options Options,
) ([]finding.Finding, error) {
	severities, err := workspace.Severities(w.Config)
	if err != nil {
		return nil, err
	}
	written, err := notesToAudit(ctx, w, n, options)
	if err != nil {
		return nil, err
	}
	w.Log.Noticef("%s: %s to audit", written.Name, report.Count(len(written.Items), "entry", "entries"))
	a := newAudit(filepath.ToSlash(written.Name), written, n)
	var known lookups
	var asking errgroup.Group
	asking.Go(func() (err error) {
		known.problems, err = claims.New(w.Git, w.Remote.Links, n).Check(ctx, a.claims())
		return err
	})
	asking.Go(func() error { return known.locate(ctx, w, h, a.allUnknownNumbers()) })
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	findings, err := finding.Unsuppressed(written.Name, written.Source, a.findings(known))
	return severities.Apply(findings), err
}

var errNotPublished = errors.New("the forge has no release")

func notesToAudit(
	ctx context.Context, w *workspace.Workspace, n *release.Notes, options Options,
) (changelogfile.Written, error) {
	switch {
	case options.File != "":
		return changelogfile.ReadWritten(w.Dir, options.File, n.Release)
	case options.Published:
		return publishedNotes(ctx, w, n)
	}
	section, absent := changelogfile.Section(w, n.Range.Component, n.Release)
	switch _, otherMarkup := errors.AsType[*changelogfile.MarkupError](absent); {
	case otherMarkup, errors.Is(absent, changelog.ErrNoSection):
	case errors.Is(absent, changelogfile.ErrNone):
		absent = errors.New("there is no changelog")
	default:
		return section, absent
	}
	published, err := publishedNotes(ctx, w, n)
	if remote.Unavailable(err) || errors.Is(err, errNotPublished) {
		err = fmt.Errorf("no written notes to audit; name them with --file (%w; for the published release: %s)", absent,
			report.Message(err))
	}
	return published, err
}

// publishedNotes reads the forge's release of any of the release's tags.
func publishedNotes(
	ctx context.Context, w *workspace.Workspace, n *release.Notes,
) (written changelogfile.Written, err error) {
	client, err := w.Remote.Client()
	if err != nil {
		return written, err
	}
	releases, err := client.Releases(ctx)
	if err != nil {
		return written, err
	}
	for _, tag := range append([]history.Tag{n.Range.Tag}, n.Range.SameAs...) {
		if at := slices.IndexFunc(releases,
			func(r forge.Release) bool { return r.Tag == tag.Name && r.Tag != "" }); at >= 0 {
			return changelogfile.ParseWritten(releases[at].URL, releases[at].Body, n.Release)
		}
	}
	return written, fmt.Errorf("%w for %s", errNotPublished, cmp.Or(n.Release.Tag, "unreleased changes"))
}

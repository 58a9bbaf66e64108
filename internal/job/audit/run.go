package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Options say which notes to audit. With neither File nor Published, they are the
// changelog's section, else the release on the forge.
type Options struct {
	Request   release.Request
	File      string
	Published bool
}

// Run returns what is wrong with a release's written notes.
func Run(ctx context.Context, g *release.Generator, options Options) ([]finding.Finding, error) {
	severities, err := workspace.Severities(g.Config)
	if err != nil {
		return nil, err
	}
	n, err := g.Notes(ctx, options.Request)
	if err != nil {
		return nil, err
	}
	written, err := notesToAudit(ctx, g.Workspace, n, options)
	if err != nil {
		return nil, err
	}
	g.Log.Noticef("%s: %s to audit", written.Name, report.Count(len(written.Items), "entry", "entries"))
	findings, err := check(ctx, g, n, filepath.ToSlash(written.Name), written)
	if err != nil {
		return nil, err
	}
	findings, err = finding.Unsuppressed(written.Source, findings)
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
			found := releases[at]
			document, err := changelog.Parse([]byte(found.Body))
			if err != nil {
				return written, fmt.Errorf("%s: %w", found.URL, err)
			}
			whole := document.In(n.Release.RepositoryURL, n.Release.Forge).Whole()
			return changelogfile.Written{Notes: whole, Name: found.URL, Source: found.Body, Text: found.Body}, nil
		}
	}
	return written, fmt.Errorf("%w for %s", errNotPublished, cmp.Or(n.Release.Tag, "unreleased changes"))
}

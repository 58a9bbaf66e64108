package publish

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/render"
)

// Shipment is a release's notes as they are sent.
type Shipment struct {
	Notes    *release.Notes
	Text     Notes
	Breaking bool
	// URL is set once they are published, and Diff after a dry run.
	URL, Diff string
}

// Prepare verifies the images and renders the notes.
func Prepare(ctx context.Context, g *release.Generator, n *release.Notes, options PublishOptions) (Shipment, error) {
	s := Shipment{Notes: n, Breaking: hasBreaking(n.Release)}
	if options.File != "" {
		return prepareWritten(ctx, g, s, options)
	}
	look, err := g.RenderOptions(options.Look)
	if err == nil {
		err = g.VerifyImages(ctx, options.Images, n)
	}
	s.Text = Generated(n.Release, look)
	return s, err
}

func prepareWritten(ctx context.Context, g *release.Generator, s Shipment, options PublishOptions) (Shipment, error) {
	r := &s.Notes.Release
	section, err := changelogfile.ReadWritten(g.Dir, options.File, *r)
	if errors.Is(err, changelog.ErrNoSection) && !s.Notes.Range.Tagged() { // a draft of what is still unreleased
		pending := *r
		pending.Version, pending.SameAs = "", nil
		section, err = changelogfile.ReadWritten(g.Dir, options.File, pending)
	}
	switch found := section.Release.Version; {
	case err != nil:
		return s, err
	case found != "" && !isVersionOf(*r, found) && !isVersionOf(section.Release, r.Version):
		return s, fmt.Errorf("%s has the notes of %s, not of %s; add them with `relnotes update %s`",
			options.File, found, r.Version, r.Tag)
	case strings.TrimSpace(section.Body) == "":
		return s, fmt.Errorf("%s says nothing about %s; write its notes, or leave out --file", options.File, r.Version)
	case !utf8.ValidString(section.Body):
		return s, fmt.Errorf("%s is not UTF-8, which a release page needs; save it as UTF-8", options.File)
	}
	images := ""
	if options.Images.Wanted() {
		if err := g.VerifyImages(ctx, options.Images, s.Notes); err != nil {
			return s, err
		}
		if images, err = render.Markdown(*r, render.Options{Template: "\n\n" + `{{template "images" .}}`}); err != nil {
			return s, err
		}
	}
	s.Breaking = s.Breaking || hasBreaking(section.Release)
	path := filepath.Join(g.Git.Prefix, options.File)
	if !filepath.IsLocal(path) || filepath.IsAbs(options.File) || options.File == "-" {
		path = "" // the repository's top folder is the nearest page
	}
	url := g.Remote.Links.File(r.Tag, filepath.ToSlash(path))
	s.Text, err = Written(strings.TrimRight(section.Body, "\n")+images, url)
	return s, err
}

func isVersionOf(release changelog.Release, version string) bool {
	return version == release.Version || slices.Contains(release.SameAs, version)
}

func hasBreaking(release changelog.Release) bool {
	return slices.ContainsFunc(release.Entries, func(entry changelog.Entry) bool { return entry.Breaking })
}

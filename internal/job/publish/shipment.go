package publish

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
)

// Shipment is a release's notes as they are sent.
type Shipment struct {
	Notes    *release.Notes
	Text     Notes
	Breaking bool
	// URL is set once they are published, and Diff after a dry run.
	URL, Diff string
	// written is set if the text is a section of a file.
	written bool
}

// Prepare verifies the images and renders the notes: the release's section
// in the changelog if a person has had a hand in it, and else the generated ones.
func Prepare(ctx context.Context, g *release.Generator, n *release.Notes, options Options) (s Shipment, err error) {
	s = Shipment{Notes: n, Breaking: hasBreaking(n.Release)}
	var written *section
	switch {
	case options.File != "":
		written, err = namedSection(g, n, options.File)
	case !options.wantsGenerated():
		written, err = ownSection(g, n)
	}
	if err == nil {
		err = g.VerifyImages(ctx, options.Images, n)
	}
	if err != nil {
		return s, err
	}
	if written == nil {
		look, err := g.RenderOptions(options.Look)
		s.Text = Generated(n.Release, look)
		return s, err
	}
	if !utf8.ValidString(written.Body) {
		return s, fmt.Errorf("%s is not UTF-8, which a release page needs; save it as UTF-8", written.Name)
	}
	if options.File == "" {
		g.Log.Noticef("the text is the section in %s", written.Name)
	}
	text, err := written.text(n.Release, g.Remote.Links, n.Release.Tag, options.Images.Wanted())
	if err != nil {
		return s, err
	}
	s.Breaking, s.written = s.Breaking || hasBreaking(written.Release), true
	s.Text, err = Written(text, g.Remote.Links.File(n.Release.Tag, written.path))
	return s, err
}

// wantsGenerated is also true where the user has chosen the form or the changes, which a section can't follow.
func (o Options) wantsGenerated() bool {
	return o.Generated || o.Look != release.Look{} || o.Request.From != "" || o.Request.Paths != nil
}

func hasBreaking(release changelog.Release) bool {
	return slices.ContainsFunc(release.Entries, func(entry changelog.Entry) bool { return entry.Breaking })
}

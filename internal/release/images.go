package release

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/registry"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/images"
)

// ImageCheck is whether, and how patiently, to ask registries about a release's images.
type ImageCheck struct {
	Verify bool
	Wait   time.Duration
}

// Wanted reports whether registries are asked at all.
func (c ImageCheck) Wanted() bool { return c.Verify || c.Wait > 0 }

// VerifyImages adds what the registries say to each release's images, if that is wanted.
func (g *Generator) VerifyImages(ctx context.Context, check ImageCheck, all ...*Notes) (err error) {
	if !check.Wanted() {
		return nil
	}
	if g.Offline {
		return errors.New("verifying images needs their registry; leave out --offline")
	}
	verifier, verified := registry.Verifier{Wait: check.Wait, Pause: g.Log.Pause}, 0
	for _, n := range all {
		var twins []changelog.Image
		for _, tag := range n.Range.SameAs {
			twins = slices.Concat(twins, g.images(n.Range.Component, tag), expand(n.detected.Templates(), tag))
		}
		if n.Release.Images, err = verifier.Verify(ctx, n.Release.Images, twins); err != nil {
			return err
		}
		verified += len(n.Release.Images)
	}
	if verified == 0 {
		return errors.New("there is no image to verify; " +
			"give a VERSION, and name its images under `images` in " + config.FileName)
	}
	g.Log.Noticef("verified %s", report.Count(verified, "image", "images"))
	return nil
}

// images returns the configured images of one tag.
func (g *Generator) images(component *history.Component, tag history.Tag) []changelog.Image {
	templates, _ := images.Configured(g.Config, component)
	return expand(templates, tag)
}

func expand(templates []config.Image, tag history.Tag) (all []changelog.Image) {
	for _, template := range templates {
		all = append(all, template.For(tag.Version, tag.Name)...)
	}
	return all
}

// detectImages gives a release the images that its files name, unless the config has them.
func (g *Generator) detectImages(ctx context.Context, n *Notes) {
	query := images.Query{Range: n.Range, Settings: n.Scope.Component, Published: func(tag string) string {
		client, err := g.Remote.Client()
		if err != nil || g.options.PRFile != "" {
			return ""
		}
		published, err := client.PublishedRelease(ctx, tag)
		if err != nil && ctx.Err() == nil {
			g.Log.Warnf("the images in the notes of %s could not be read: %s", tag, report.Message(err))
		}
		return published.Body
	}}
	switch found, err := images.Detect(ctx, g.Workspace, query); {
	case err == nil:
		n.detected = found
		n.Release.Images = append(n.Release.Images, expand(found.Templates(), n.Range.Tag)...)
	case ctx.Err() == nil: // a clone without contents may be cut off from its remote
		g.Log.Warn("the notes leave out any images, as files could not be read: " + report.Message(err))
	}
}

// noticeImages says where each detected image was found.
func (g *Generator) noticeImages(n *Notes) {
	for i, image := range expand(n.detected.Templates(), n.Range.Tag) {
		if slices.ContainsFunc(n.Release.Images, func(listed changelog.Image) bool { return listed.Ref == image.Ref }) {
			g.Log.Noticef("image %s: %s", image.Ref, n.detected.Images[i].Why)
		}
	}
	if name := n.detected.Unspelled; name != "" && len(n.Release.Images) == 0 {
		g.Log.Noticef("%s may be this release's image, but nothing shows its tag; name it under `images` in %s",
			name, config.FileName)
	}
}

// ForChangelog returns the release of each without its detected images, unless the changelog has such lists.
func ForChangelog(all []*Notes) []changelog.Release {
	releases := Releases(all)
	for i, n := range all {
		detected := expand(n.detected.Templates(), n.Range.Tag)
		releases[i].Images = sliceutil.Filter(n.Release.Images, func(image changelog.Image) bool {
			return n.detected.InChangelog ||
				!slices.ContainsFunc(detected, func(other changelog.Image) bool { return other.Ref == image.Ref })
		})
	}
	return releases
}

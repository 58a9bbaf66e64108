package release

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/registry"
	"github.com/relnotes/relnotes/internal/repo/history"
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
			twins = append(twins, g.images(n.Range.Component, tag)...)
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
	templates := component.Images
	if component.Main {
		templates = slices.Concat(templates, g.Config.Images)
	}
	var images []changelog.Image
	for _, template := range templates {
		images = append(images, template.For(tag.Version, tag.Name)...)
	}
	return images
}

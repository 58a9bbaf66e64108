package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/project"
	"github.com/relnotes/relnotes/internal/registry"
)

// imageCheck is whether, and how patiently, to ask registries about a release's images.
type imageCheck struct {
	verify bool
	wait   time.Duration
}

func (c imageCheck) wanted() bool { return c.verify || c.wait > 0 }

// imageFlags adds --verify-images and --wait.
func imageFlags(cmd *cobra.Command, c *imageCheck) {
	cmd.Flags().BoolVar(&c.verify, "verify-images", false, "fail unless each image exists, and add its digest and platforms")
	cmd.Flags().DurationVar(&c.wait, "wait", 0, "verify images, waiting up to `DURATION` for those still being built")
}

// verifyImages adds what the registries say to each release's images, if that is wanted.
func (a *app) verifyImages(ctx context.Context, check imageCheck, all ...*project.Notes) (err error) {
	if !check.wanted() {
		return nil
	}
	if a.options.Offline {
		return errors.New("verifying images needs their registry; leave out --offline")
	}
	verifier, verified := registry.Verifier{Wait: check.wait, Pause: a.pause}, 0
	for _, notes := range all {
		var twins []changelog.Image
		for _, tag := range notes.Range.SameAs {
			twins = append(twins, a.opened.Images(notes.Range.Component, tag)...)
		}
		if notes.Release.Images, err = verifier.Verify(ctx, notes.Release.Images, twins); err != nil {
			return err
		}
		verified += len(notes.Release.Images)
	}
	if verified == 0 {
		return errors.New("there is no image to verify; give a VERSION, and name its images under `images` in " + config.FileName)
	}
	a.noticef("verified %s", count(verified, "image", "images"))
	return nil
}

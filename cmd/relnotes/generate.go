package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/ahead"
	"github.com/relnotes/relnotes/internal/htmlpage"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/render"
)

type generateOptions struct {
	request release.Request
	look    release.Look
	images  release.ImageCheck
	format  string
	strict  bool
}

func newGenerateCommand(a *app) *cobra.Command {
	options := generateOptions{format: formatMarkdown}
	cmd := &cobra.Command{
		Use:   "generate [VERSION]",
		Short: "Print the notes of a release",
		Long: `Print the notes of a release.

VERSION is v1.27.1, 1.27.1, a whole tag or "latest". One with no tag yet means HEAD,
and no VERSION means the changes since the last release. With a token for the forge,
labels and release-note blocks are read too.`,
		Example: `  relnotes generate v1.27.1
  relnotes generate --component addon-resizer --all
  relnotes generate --all --format html >index.html
  relnotes generate v0.27.0 --path kubernetes --layout flat
  relnotes generate v1.27.1 --repo kubernetes/autoscaler --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.request.Version = optionalArg(args)
			return a.generate(ctx, g, options)
		}),
	}
	rangeFlags(cmd, &options.request)
	lookFlags(cmd, &options.look)
	imageFlags(cmd, &options.images)
	choiceFlag(cmd, &options.format, "format", "print in this `FORMAT`", formatMarkdown, formatJSON, formatHTML)
	cmd.Flags().BoolVar(&options.request.All, "all", false, "print every release, newest first")
	cmd.Flags().BoolVar(&options.request.Contributors, "contributors", false,
		"list contributors, with first-timers marked")
	cmd.Flags().BoolVar(&options.strict, "strict", false, "exit 1 if the version is too small for its changes")
	return cmd
}

func (a *app) generate(ctx context.Context, g *release.Generator, options generateOptions) error {
	look, err := g.RenderOptions(options.look)
	if err != nil {
		return err
	}
	all, err := g.Requested(ctx, options.request)
	if err != nil {
		return err
	}
	if err := g.VerifyImages(ctx, options.images, all...); err != nil {
		return err
	}
	formatted := ahead.Start(func() (string, error) { return formatReleases(release.Releases(all), options, look) })
	var advice gate.Advice
	if !options.request.All || options.strict { // else the versions are history, and warnings about them only noise
		advice = gate.Checker{Generator: g}.Advise(ctx, all)
	}
	g.Close() // git ends meanwhile
	text, err := formatted()
	if err == nil {
		err = a.printAs(options.format, look, text)
	}
	if err != nil {
		return err
	}
	return advice.Give(a.options.Log, options.strict)
}

func formatReleases(releases []changelog.Release, options generateOptions, look render.Options) (string, error) {
	switch {
	case options.format == formatJSON:
		return releasesJSON(releases)
	case options.format == formatHTML:
		return htmlpage.OfGenerated(releases, look)
	case options.request.All:
		return render.Page(releases, look)
	default:
		return render.Markdown(releases[0], look)
	}
}

package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/job/publish"
	"github.com/relnotes/relnotes/internal/release"
)

func newPublishCommand(a *app) *cobra.Command {
	var options publish.Options
	cmd := &cobra.Command{
		Use:   "publish VERSION",
		Short: "Create or update the release on the forge",
		Long: `Create or update the release of a pushed tag, and print its address.

The text is the version's section in the changelog, followed by what only the
diff knows. If there is none, or nobody has edited it, it is generated.

The semver gate runs first. Only a marked part of the release's text is replaced,
so what people wrote around it stays. A draft is reused, a prerelease is marked,
and only the main component's highest stable version becomes Latest. It is safe
to run again. On GitHub the token needs "contents: write".

With --draft and no VERSION, it keeps one draft of the next release current. Run
that on each push; publishing the tag then publishes the same draft.`,
		Example: `  relnotes publish v1.4.0 --dry-run
  relnotes publish v1.4.0 --verify-images --wait 20m
  relnotes publish v1.4.0 --file CHANGELOG.md --draft
  relnotes publish --draft`,
		Args: func(cmd *cobra.Command, args []string) error {
			if options.Draft {
				return cobra.MaximumNArgs(1)(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, args []string) error {
			options.Request.Version = optionalArg(args)
			s, err := publish.Publish(ctx, g, options)
			if err != nil {
				return err
			}
			return a.printShipment(s)
		}),
	}
	rangeFlags(cmd, &options.Request)
	lookFlags(cmd, &options.Look)
	imageFlags(cmd, &options.Images)
	flags := cmd.Flags()
	flags.StringVar(&options.File, "file", "",
		"publish the notes in `FILE`, or its section for VERSION")
	flags.BoolVar(&options.Generated, "generated", false, "publish generated notes, whatever the changelog says")
	flags.BoolVar(&options.Draft, "draft", false,
		"save a draft, without VERSION of the next release; a published release stays published")
	flags.BoolVar(&options.Force, "force", false,
		"publish even if the version is too small for its changes, or a guessed folder empties the notes")
	flags.BoolVar(&options.Replace, "replace", false, "discard what people wrote in the release's text")
	flags.BoolVar(&options.DryRun, "dry-run", false, "print the change as a diff and write nothing; needs no token")
	cmd.MarkFlagsMutuallyExclusive("file", "layout", "template")
	cmd.MarkFlagsMutuallyExclusive("file", "generated")
	return cmd
}

// printShipment prints the release's address, or a dry run's diff.
func (a *app) printShipment(s publish.Shipment) error {
	if s.URL == "" {
		return a.printText(s.Diff)
	}
	return a.print(s.URL + "\n")
}

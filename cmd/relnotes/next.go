package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/release"
)

type nextOptions struct {
	release.Request
	file, pre, format string
}

func newNextCommand(a *app) *cobra.Command {
	var options nextOptions
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Print the tag that the unreleased changes call for",
		Long: `Print the next tag alone, and on standard error the changes that decide it.

A breaking change needs a major release, or a minor one under 0.x and under
check.policy: kubernetes. An addition, a deprecation or a removal needs a minor
release, and the rest a patch. The changelog's Unreleased entries count too.
A bump that a fragment or a label declares is taken as declared, and a commit's
Release-As footer names the version. Calendar versions follow today's date.
With nothing to release it prints no tag and exits 1.`,
		Example: `  relnotes next
  relnotes next --pre rc
  relnotes next --all --format json
  tag=$(relnotes next --component backend) && git tag "$tag"`,
		Args: cobra.NoArgs,
		RunE: a.withGenerator(func(ctx context.Context, g *release.Generator, _ []string) error {
			all, err := nextVersions(ctx, g, options)
			if err != nil && !errors.Is(err, next.ErrNothingToRelease) {
				return err
			}
			return cmp.Or(a.printNext(all, options.format), err)
		}),
	}
	rangeFlags(cmd, &options.Request)
	choiceFlag(cmd, &options.format, "format", "print in this `FORMAT`", formatText, formatJSON)
	cmd.Flags().BoolVar(&options.All, "all", false, "print a tag for every component that needs a release")
	cmd.Flags().StringVar(&options.pre, "pre", "", "print the next prerelease of this `NAME`, such as rc")
	cmd.Flags().StringVar(&options.file, "file", "", "read written entries from `FILE`, not the component's changelog")
	for _, flag := range []string{"from", "to", "path", "file"} {
		cmd.MarkFlagsMutuallyExclusive("all", flag)
	}
	return cmd
}

func nextVersions(ctx context.Context, g *release.Generator, options nextOptions) ([]next.Version, error) {
	if options.All {
		return next.All(ctx, g, options.pre)
	}
	one, err := next.One(ctx, g, options.Request, next.Options{Pre: options.pre, File: options.file})
	if err != nil {
		return nil, err
	}
	return []next.Version{one}, nil
}

func (a *app) printNext(all []next.Version, format string) (err error) {
	var text string
	for _, v := range all {
		text += v.Tag + "\n"
	}
	if format == formatJSON {
		if text, err = next.JSON(all); err != nil {
			return err
		}
	}
	return a.print(text)
}

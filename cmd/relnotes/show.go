package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/htmlpage"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

func newShowCommand(a *app) *cobra.Command {
	var options changelogfile.ShowOptions
	format := formatMarkdown
	cmd := &cobra.Command{
		Use:   "show [VERSION]",
		Short: "Print one release's section of the changelog",
		Long: `Print one release's section of the changelog, ready to be a release body:
without its heading, and with its reference links resolved.

VERSION is v1.2.3, 1.2.3, a whole tag, "unreleased" or "latest". With none, it is
the unreleased changes, or the latest release if there are none. The exit status
is 1 if the file has no such section. No repository is needed.`,
		Example: `  relnotes show v1.2.3 | gh release create v1.2.3 --notes-file -
  relnotes show latest --file docs/History.md
  relnotes show --all --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Version, options.FullLinks = optionalArg(args), format == formatHTML
			shown, err := changelogfile.Show(cmd.Context(), a.options.Options, options)
			// With no release, --all still prints its empty list.
			if err != nil && (!options.All || !report.IsRefusal(err)) {
				return err
			}
			return cmp.Or(a.printShown(shown, options.All, format), err)
		},
	}
	cmd.Flags().StringVar(&options.File, "file", "", "read this `FILE`, not the component's CHANGELOG.md")
	cmd.Flags().BoolVar(&options.All, "all", false, "print every release, in file order")
	choiceFlag(cmd, &format, "format", "print in this `FORMAT`", formatMarkdown, formatJSON, formatHTML)
	return cmd
}

func (a *app) printShown(shown []changelog.Notes, titled bool, format string) error {
	if format == formatHTML {
		page, err := htmlpage.OfWritten(shown)
		return cmp.Or(err, a.print(page))
	}
	var releases []changelog.Release
	var parts []string
	for _, section := range shown {
		r, text := section.Release, section.Body
		if titled {
			title := strings.TrimSpace(r.Component + " " + cmp.Or(r.Version, "Unreleased"))
			text = strings.TrimSuffix("## "+title+" - "+r.Date, " - ") + "\n\n" + text
		}
		if releases = append(releases, r); text != "" {
			parts = append(parts, strings.TrimRight(text, "\n")+"\n")
		}
	}
	if format == formatJSON {
		text, err := releasesJSON(releases)
		if err != nil {
			return err
		}
		return a.print(text)
	}
	return a.printNotes(markdown.Printable(strings.Join(parts, "\n")))
}

// Package plan works out what a release changes in the repository's files, and writes none of them.
package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// ChangelogOptions say what to write, and where.
type ChangelogOptions struct {
	Request release.Request
	// File is the user's own changelog, or empty for the component's.
	File string
	// Force writes even if the version is too small for its changes.
	Force, DryRun bool
	// AddMissing adds to a finished section even if that was written by hand.
	AddMissing bool
	// Extend adds to what people have written ahead of a release, even if that is a whole release's notes.
	Extend bool
	// Replaces is a version that was prepared and never tagged. Its section becomes the release's.
	Replaces string
	// keepUnreleased lets no release take over the unreleased entries.
	keepUnreleased bool
}

// Changelog is a changelog and what it is to become.
type Changelog struct {
	File textfile.File
	changelog.Updated
	// Source is set where File is new, and took its entries from another file's unreleased or replaced section.
	Source *Changelog
}

// ChangelogFor works out the changelog of one component with its releases in it, and passes the gate.
// Where the component has several files, the releases must all belong in one.
func ChangelogFor(ctx context.Context, g *release.Generator, all []*release.Notes, options ChangelogOptions) (plan Changelog, err error) {
	newest := all[0]
	if plan.File, err = fileFor(g, newest, options.File); err != nil {
		return plan, err
	}
	if err := changelogfile.CheckMarkup(plan.File); err != nil {
		return plan, err
	}
	if err := plan.File.Writable(); err != nil && !options.DryRun {
		return plan, err
	}
	pattern, err := changelogfile.Locate(g.Workspace, newest.Range.Component)
	switch {
	case err != nil:
	case options.File != "" || !pattern.Split():
		plan.Updated, err = apply(ctx, g, plan.File, all, options)
	case newest.Range.Unreleased() && (pattern.PerRelease() || !plan.File.Exists):
		err = fmt.Errorf("%s has no file for unreleased changes; name the version, as in "+
			"`relnotes update $(relnotes next)`", pattern)
	case plan.File.Exists:
		err = plan.extendFile(ctx, g, all, options)
	default:
		err = plan.startFile(ctx, g, all, options)
	}
	if err != nil || options.Request.All || !plan.Changes() {
		return plan, err
	}
	return plan, gate.Checker{Generator: g, File: options.File}.Enforce(ctx, newest, options.Force)
}

func fileFor(g *release.Generator, n *release.Notes, named string) (textfile.File, error) {
	if named != "" {
		return workspace.Optional(g.Dir.Read(named))
	}
	name, err := changelogfile.NameFor(g.Workspace, n.Range.Component, n.Release.Version)
	if err != nil {
		return textfile.File{}, err
	}
	return workspace.Optional(g.Files.Read(name))
}

func apply(
	ctx context.Context, g *release.Generator, file textfile.File, all []*release.Notes, options ChangelogOptions,
) (updated changelog.Updated, err error) {
	newest := all[0]
	document, err := changelogfile.Parse(file)
	if err != nil {
		return updated, err
	}
	finished, err := g.Finished(newest, options.File)
	if err != nil {
		return updated, err
	}
	how := changelog.UpdateOptions{
		OnlyMissing:     options.Request.All,
		KeepHandWritten: finished && !options.AddMissing,
		MergedAfter:     newest.MergedAfter,
		Replaces:        options.Replaces,

		KeepWrittenUp: !options.Extend && !options.AddMissing,
	}
	if how.Format, err = entryFormat(g.Config.ChangelogEntry); err != nil {
		return updated, err
	}
	unreleased, absent := document.Find(newest.Release.Component, "")
	if (absent == nil || document.ListsAboveReleases()) && !newest.Range.Unreleased() {
		if how.Earlier, err = g.EarlierChangelogs(newest, options.File); err != nil {
			return updated, err
		}
	}
	if options.keepUnreleased {
		how.Later = func(changelog.Item) bool { return true }
	} else if unreleased.Items != nil && !newest.Range.Unreleased() {
		if how.Later, err = staying(ctx, g, newest, options.File, unreleased.Items); err != nil {
			return updated, err
		}
	}
	if updated, err = document.Update(release.ForChangelog(all), how); err != nil {
		return updated, fmt.Errorf("%s is unchanged: %w", file.Name, err)
	}
	if updated.Withheld > 0 {
		g.Log.Noticef("%s: the section of %s was written by hand, so it is left alone; `relnotes update %[2]s "+
			"--add-missing` adds the %s that it doesn't cite: %s", file.Name, newest.Release.Tag,
			report.Count(updated.Withheld, "entry", "entries"), namesOf(updated.Lacking(), g.Remote.Links))
	}
	return updated, nil
}

// staying returns a test for the entries under Unreleased that belong to a later release or to an earlier one.
func staying(
	ctx context.Context, g *release.Generator, n *release.Notes, file string, items []changelog.Item,
) (func(changelog.Item) bool, error) {
	later, err := g.LaterEntries(ctx, n, file)
	if err != nil {
		return nil, err
	}
	shipped, err := g.ShippedEntries(ctx, n, file, items)
	return func(item changelog.Item) bool { return later(item) || shipped(item) }, err
}

func namesOf(entries []changelog.Entry, links link.Links) string {
	const most = 8
	return report.List(sliceutil.Map(entries, func(e changelog.Entry) string {
		return cmp.Or(cite.Style{}.Write(cite.Refs(e.Refs), link.Links{Kind: links.Kind}), e.Text)
	}), most)
}

// extendFile leaves alone a release's own file that has notes and no heading for the version.
func (p *Changelog) extendFile(
	ctx context.Context, g *release.Generator, all []*release.Notes, options ChangelogOptions,
) (err error) {
	if p.Document, err = changelogfile.Parse(p.File); err != nil {
		return err
	}
	if _, ok := changelogfile.WholeRelease(p.File, p.Document); !ok || options.AddMissing {
		p.Updated, err = apply(ctx, g, p.File, all, options)
	} else if !options.Request.All {
		g.Log.Warn(p.File.Name + " has notes but no heading with its version, so nothing is added; `relnotes audit` " +
			"says what it lacks")
	}
	return err
}

// startFile writes the releases into the newest file, for its style and its unreleased entries,
// and takes them out again.
func (p *Changelog) startFile(ctx context.Context, g *release.Generator, all []*release.Notes, options ChangelogOptions) error {
	model, err := changelogfile.For(g.Workspace, all[0].Range.Component, options.Replaces, "")
	if err != nil {
		return err
	}
	before, err := changelogfile.Parse(model)
	if err != nil {
		return err
	}
	sections := len(before.All())
	if sections == 0 {
		model = p.File
	}
	// Several new files can't all take the model's unreleased entries.
	options.keepUnreleased, options.Request.All = options.Request.All, false
	if p.Updated, err = apply(ctx, g, model, all, options); err != nil {
		return err
	}
	var rest *changelog.Document
	p.Document, rest, err = p.Document.Split(release.ForChangelog(all))
	if err == nil && (p.Moved > 0 || len(rest.All()) < sections) {
		p.Source = &Changelog{File: model, Updated: changelog.Updated{Document: rest}}
	}
	return err
}

// Changes reports whether the file would differ.
func (p Changelog) Changes() bool { return !bytes.Equal(p.File.Data, p.Document.Bytes()) }

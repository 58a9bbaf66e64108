// Package plan works out what a release changes in the repository's files, and writes none of them.
package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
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
	// read is the name of the file that the Document started from.
	read string
}

// ChangelogsFor works out each changelog with a group of one component's releases in it, and passes the gate.
// Where the component has several files, a group's releases must all belong in one.
func ChangelogsFor(
	ctx context.Context, g *release.Generator, groups [][]*release.Notes, options ChangelogOptions,
) (plans []Changelog, err error) {
	plans = make([]Changelog, len(groups))
	failures := make([]error, len(groups))
	var writing errgroup.Group
	writing.SetLimit(runtime.GOMAXPROCS(0))
	for i, all := range groups {
		var write writer
		if write, err = plans[i].prepare(ctx, g, all, options); err != nil {
			break
		}
		writing.Go(func() error {
			failures[i] = write()
			return nil
		})
	}
	if err = cmp.Or(writing.Wait(), cmp.Or(failures...), err); err != nil {
		return nil, err
	}
	for i, plan := range plans {
		newest := groups[i][0]
		plan.noticeWithheld(g, newest)
		if !options.Request.All && plan.Changes() {
			err = cmp.Or(err, gate.Checker{Generator: g, File: options.File}.Enforce(ctx, newest, options.Force))
		}
	}
	return plans, err
}

func (p Changelog) noticeWithheld(g *release.Generator, newest *release.Notes) {
	if p.Withheld > 0 {
		g.Log.Noticef("%s: the section of %s was written by hand, so it is left alone; `relnotes update %[2]s "+
			"--add-missing` adds the %s that it doesn't cite: %s", p.read, newest.Release.Tag,
			report.Count(p.Withheld, "entry", "entries"), namesOf(p.Lacking(), g.Remote.Links))
	}
}

// writer completes a Changelog. It no longer reads the repository, so several can run at once.
type writer func() error

func (p *Changelog) prepare(
	ctx context.Context, g *release.Generator, all []*release.Notes, options ChangelogOptions,
) (_ writer, err error) {
	newest := all[0]
	if p.File, err = fileFor(g, newest.Range, options.File); err != nil {
		return nil, err
	}
	if err := changelogfile.CheckMarkup(p.File); err != nil {
		return nil, err
	}
	if err := p.File.Writable(); err != nil && !options.DryRun {
		return nil, err
	}
	switch pattern, err := changelogfile.Locate(g.Workspace, newest.Range.Component); {
	case err != nil:
		return nil, err
	case options.File != "" || !pattern.Split():
		return p.updateFile(ctx, g, all, options)
	case newest.Range.Unreleased() && (pattern.PerRelease() || !p.File.Exists):
		return nil, fmt.Errorf("%s has no file for unreleased changes; name the version, as in "+
			"`relnotes update $(relnotes next)`", pattern)
	case p.File.Exists:
		return p.extendFile(ctx, g, all, options)
	default:
		return p.startFile(ctx, g, all, options)
	}
}

// Missing returns the headers of those of one file's releases that it lacks.
func Missing(g *release.Generator, ranges []history.Range, named string) ([]changelog.Release, error) {
	headers := sliceutil.Map(ranges, g.Header)
	file, err := fileFor(g, ranges[0], named)
	if err != nil || !file.Exists || len(ranges) == 1 {
		return headers, err
	}
	document, err := changelogfile.Parse(file)
	if err != nil {
		return nil, err
	}
	return document.Missing(headers)
}

func fileFor(g *release.Generator, r history.Range, named string) (textfile.File, error) {
	if named != "" {
		return workspace.Optional(g.Dir.Read(named))
	}
	name, err := changelogfile.NameFor(g.Workspace, r.Component, r.Tag.Version.Text)
	if err != nil {
		return textfile.File{}, err
	}
	return workspace.Optional(g.Files.Read(name))
}

func (p *Changelog) updateFile(
	ctx context.Context, g *release.Generator, all []*release.Notes, options ChangelogOptions,
) (_ writer, err error) {
	if p.Document, err = changelogfile.Parse(p.File); err != nil {
		return nil, err
	}
	return p.update(ctx, g, p.File.Name, all, options)
}

// update writes the releases into the Document, which is that of the named file.
func (p *Changelog) update(
	ctx context.Context, g *release.Generator, name string, all []*release.Notes, options ChangelogOptions,
) (writer, error) {
	newest, document := all[0], p.Document
	finished, err := g.Finished(newest, options.File)
	if err != nil {
		return nil, err
	}
	how := changelog.UpdateOptions{
		OnlyMissing:     options.Request.All,
		KeepHandWritten: finished && !options.AddMissing,
		MergedAfter:     newest.MergedAfter,
		Replaces:        options.Replaces,

		KeepWrittenUp: !options.Extend && !options.AddMissing,
	}
	if how.Format, err = entryFormat(g.Config.ChangelogEntry); err != nil {
		return nil, err
	}
	unreleased, absent := document.Find(newest.Release.Component, "")
	if (absent == nil || document.ListsAboveReleases()) && !newest.Range.Unreleased() {
		if how.Earlier, err = g.EarlierChangelogs(newest, options.File); err != nil {
			return nil, err
		}
	}
	if options.keepUnreleased {
		how.Later = func(changelog.Item) bool { return true }
	} else if unreleased.Items != nil && !newest.Range.Unreleased() {
		if how.Later, err = staying(ctx, g, newest, options.File, unreleased.Items); err != nil {
			return nil, err
		}
	}
	p.read = name
	return func() (err error) {
		if p.Updated, err = document.Update(release.ForChangelog(all), how); err != nil {
			return fmt.Errorf("%s is unchanged: %w", name, err)
		}
		return nil
	}, nil
}

// staying returns a test for the entries under Unreleased that belong to a later release or to an earlier one.
func staying(
	ctx context.Context, g *release.Generator, n *release.Notes, file string, items []changelog.Item,
) (func(changelog.Item) bool, error) {
	later, err := g.LaterEntries(ctx, n, file, nil)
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
) (_ writer, err error) {
	if p.Document, err = changelogfile.Parse(p.File); err != nil {
		return nil, err
	}
	if _, ok := changelogfile.WholeRelease(p.File, p.Document); !ok || options.AddMissing {
		return p.update(ctx, g, p.File.Name, all, options)
	}
	if !options.Request.All {
		g.Log.Warn(p.File.Name + " has notes but no heading with its version, so nothing is added; `relnotes audit` " +
			"says what it lacks")
	}
	return func() error { return nil }, nil
}

// startFile writes the releases into the newest file, for its style and its unreleased entries,
// and takes them out again.
func (p *Changelog) startFile(
	ctx context.Context, g *release.Generator, all []*release.Notes, options ChangelogOptions,
) (writer, error) {
	model, err := changelogfile.For(g.Workspace, all[0].Range.Component, options.Replaces, "")
	if err == nil {
		p.Document, err = changelogfile.Parse(model)
	}
	if err != nil {
		return nil, err
	}
	sections := len(p.Document.All())
	if sections == 0 {
		model = p.File
		if p.Document, err = changelogfile.Parse(model); err != nil {
			return nil, err
		}
	}
	// Several new files can't all take the model's unreleased entries.
	options.keepUnreleased, options.Request.All = options.Request.All, false
	update, err := p.update(ctx, g, model.Name, all, options)
	return func() error {
		err := update()
		var rest *changelog.Document
		if err == nil {
			p.Document, rest, err = p.Document.Split(release.ForChangelog(all))
		}
		if err == nil && (p.Moved > 0 || len(rest.All()) < sections) {
			p.Source = &Changelog{File: model, Updated: changelog.Updated{Document: rest}}
		}
		return err
	}, err
}

// Changes reports whether the file would differ.
func (p Changelog) Changes() bool { return !bytes.Equal(p.File.Data, p.Document.Bytes()) }

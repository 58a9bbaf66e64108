package prepare

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	releaseplan "github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// releaseOf names the component's release of a version, and its changelog.
func (r *repository) releaseOf(c *next.Component, v string) (Release, error) {
	named := Release{Component: c.Flag(), Tag: c.TagFor(v)}
	name, err := changelogfile.NameFor(r.Workspace, c.Component, v)
	if err != nil || c.Markup != nil {
		return named, err
	}
	if slices.Contains(c.Group, r.state.Files.ParentOf(c.Holder)) {
		file, err := changelogfile.Of(r.Workspace, c.Component, "")
		if named.Nested = !file.Exists; err != nil || named.Nested {
			return named, err
		}
	}
	named.Changelog = name
	return named, nil
}

// planChangelog also passes the gate.
func (r *repository) planChangelog(
	ctx context.Context, p plan, c *next.Component, n *release.Notes, force bool,
) (Release, error) {
	planned, err := r.releaseOf(c, c.Next.Text)
	if err != nil || planned.Nested {
		return planned, err
	}
	if c.Markup != nil {
		r.Log.Warnf("%v; the changelog and the fragments are left as they are", c.Markup)
		return planned, gate.Checker{Generator: r.Generator}.Enforce(ctx, n, force)
	}
	if slices.ContainsFunc(p.releases, func(other Release) bool { return other.Changelog == planned.Changelog }) {
		return planned, fmt.Errorf(
			"several components would be written to %s; give each its own changelog in the config", planned.Changelog)
	}
	outdated := r.listRaises(c, n)
	options := releaseplan.ChangelogOptions{Force: force, DryRun: true}
	if c.Prepared.Numbered() && !c.Prepared.Same(n.Range.Tag.Version) {
		options.Replaces = c.Prepared.Text
		r.Log.Noticef("%s replaces %s, which was prepared but not tagged", c.Decided.Tag, c.TagFor(c.Prepared.Text))
	}
	updated, err := releaseplan.ChangelogFor(ctx, r.Generator, []*release.Notes{n}, options)
	if err != nil {
		return planned, err
	}
	after := updated.Document.Bytes()
	for old, text := range outdated {
		after = bytes.Replace(after, []byte(old), []byte(text), 1)
	}
	p.changes[planned.Changelog] = textfile.Change{File: updated.File, After: after}
	if source := updated.Source; source != nil { // a changelog in several files
		name, err := changelogfile.Name(r.Workspace, c.Component)
		if err != nil {
			return planned, err
		}
		emptied := options.Replaces != "" && len(source.Document.All()) == 0
		p.changes[name] = textfile.Change{File: source.File, After: source.Document.Bytes(), Delete: emptied}
	}
	err = planned.readNotes(after)
	return planned, err
}

// dropOwnCommits leaves out the commit that holds an earlier run's edits and nothing else, whatever its title.
func (r *repository) dropOwnCommits(p plan, c *next.Component, n *release.Notes) {
	if !c.Prepared.Numbered() {
		return
	}
	isOther := func(f git.File) bool { return !p.changes[f.Path].Exists && !classify.IsReleaseNotes(f.Path) }
	for _, d := range n.Decisions {
		if d.Written || slices.ContainsFunc(d.Change.Files, isOther) {
			continue
		}
		id, own := d.Change.Landing.ID, citationsOf(d.Change.Refs())
		addsSection := func(f git.File) bool {
			return classify.IsReleaseNotes(f.Path) &&
				r.sectionAt(id, f.Path, c).Release.Version != r.sectionAt(id+"^", f.Path, c).Release.Version
		}
		if slices.ContainsFunc(d.Change.Files, addsSection) {
			n.Release.Entries = slices.DeleteFunc(n.Release.Entries,
				func(e changelog.Entry) bool { return slices.Equal(citationsOf(e.Refs), own) })
		}
	}
}

// raisePrefix starts the entry for a dependency that made a release necessary.
const raisePrefix = "Update "

// listRaises adds an entry for each dependency that made the release necessary. Where an earlier run
// wrote one for a version that has since grown, it returns the old and the new wording instead.
func (r *repository) listRaises(c *next.Component, n *release.Notes) (outdated map[string]string) {
	outdated = map[string]string{}
	for _, on := range c.Decided.RaisedBy {
		holder, _ := r.state.Files.HolderOf(on.Of) // it is known
		wording := func(to string) string { return raisePrefix + markdown.Code(on.Package) + " to " + to }
		text, earlier := wording(holder.Next.Text), holder.Prepared
		if earlier.Numbered() && strings.Contains(c.Section.Body, wording(earlier.Text)) {
			outdated[wording(earlier.Text)] = text
			continue
		}
		entry := changelog.Entry{Text: text, Kind: changelog.Changed, Area: changelog.General, Dependency: true}
		n.Release.Entries = append(slices.Clip(n.Release.Entries), entry)
	}
	return outdated
}

package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/model"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Options say what to release.
type Options struct {
	next.Options
	// Force goes on even if the version is too small for its changes, or a line that a person wrote is out of date.
	Force bool
	// Branch is set where the files are those of a release branch, and not the checkout's.
	Branch *Branch
	// Polish, if set, returns what has a model word the new entries, for the generator whose files it is to edit.
	Polish func(*release.Generator) (release.Polisher, error)
}

// Branch is what is known of the sections on a release branch.
type Branch struct {
	Records []prepared.Record
	// Edited has the notes that a person has changed there, by path.
	Edited []string
}

// Release is one component's prepared release. Its Changelog is empty if relnotes keeps none.
type Release struct {
	prepared.Record
	// Component is what --component takes.
	Component string
	// Notes is the release's section.
	Notes string
	// Nested is set for a module that is released within its parent, and gets only a tag.
	Nested bool
	// Untagged is set for a private package, which gets all but the tag.
	Untagged bool
	// Emptied is set if all that the release was prepared for has been reverted.
	Emptied bool
}

// Plan is all that preparing would do. It has no releases if there is nothing to release.
type Plan struct {
	Releases []Release
	// Changes are by path from the top.
	Changes map[string]textfile.Change
	// Warnings are what the user should check before releasing, and Remarks a model's, in Markdown. Both are logged.
	Warnings, Remarks []string
	// InProgress is set if a release has a section that no commit has finished yet.
	InProgress bool
}

// Sorted returns the changes by path.
func (p Plan) Sorted() (changes []textfile.Change) {
	for _, name := range slices.Sorted(maps.Keys(p.Changes)) {
		changes = append(changes, p.Changes[name])
	}
	return changes
}

// Records returns each release's.
func (p Plan) Records() []prepared.Record {
	return sliceutil.Map(p.Releases, func(r Release) prepared.Record { return r.Record })
}

// Title names the releases by their first tags.
func (p Plan) Title() string {
	return report.List(sliceutil.Map(p.outermost(), func(r Release) string { return r.Tag }), report.NamesShown)
}

func (p Plan) outermost() []Release {
	return sliceutil.Filter(p.Releases, func(r Release) bool { return !r.Nested })
}

// Text joins the notes of what is released together into one page of Markdown.
func (p Plan) Text() string {
	return strings.Join(sliceutil.Map(p.outermost(), func(r Release) string {
		return strings.TrimSpace("## "+markdown.Code(r.Tag)+"\n\n"+r.Notes) + "\n"
	}), "\n")
}

// Environment returns the variables for the user's own command. Of several releases, the first two name the first.
func (p Plan) Environment() []string {
	tagged := sliceutil.Filter(p.Releases, func(r Release) bool { return !r.Untagged })
	first, tags := p.outermost()[0], sliceutil.Map(tagged, func(r Release) string { return r.Tag })
	return []string{
		"RELNOTES_VERSION=" + first.Version, "RELNOTES_TAG=" + first.Tag, "RELNOTES_TAGS=" + strings.Join(tags, " "),
		model.KeyVariable + "=",
	}
}

// maker is one run of Make.
type maker struct {
	Plan
	options  Options
	g        *release.Generator
	state    *next.Repository
	released []*next.Component
	polisher release.Polisher
	// format is the config's form of an entry, or nil.
	format func(changelog.Entry, string) (string, error)
}

// Make decides the versions, and works out every file's change.
func Make(ctx context.Context, g *release.Generator, options Options) (Plan, error) {
	m, log := &maker{options: options}, g.Log
	log.OnWarning = func(message string) {
		if !slices.Contains(m.Warnings, message) {
			m.Warnings = append(m.Warnings, message)
			g.Log.Warn(message)
		}
	}
	m.g = g.LoggingTo(log)
	if options.Polish != nil {
		var err error
		if m.polisher, err = options.Polish(g); err != nil {
			return Plan{}, err
		}
	}
	err := m.choose(ctx)
	if err == nil && len(m.released) > 0 {
		err = m.planFiles(ctx)
	}
	if err == nil && options.Branch == nil {
		err = m.state.WarnOfUncommitted(ctx)
	}
	return m.Plan, err
}

// choose finds the components to release, and gives each its notes.
func (m *maker) choose(ctx context.Context) (err error) {
	if m.state, err = next.Open(m.g); err != nil {
		return err
	}
	if m.options.Branch != nil {
		m.state.Branch = append([]prepared.Record{}, m.options.Branch.Records...)
	}
	if m.released, err = m.state.Choose(ctx, m.options.Options); err != nil {
		return err
	}
	var unread []*next.Component
	var ranges []history.Range
	for _, c := range m.released {
		r, err := m.state.RangeOf(ctx, c, c.Next, "")
		if err == nil && c.Notes != nil && c.Notes.Range.From.Commit == r.From.Commit {
			c.Notes, err = m.g.Named(ctx, c.Notes, r)
		} else {
			unread, ranges = append(unread, c), append(ranges, r)
		}
		if err != nil {
			return err
		}
	}
	if unread == nil {
		return nil
	}
	all, err := m.g.NotesOf(ctx, ranges, release.Request{})
	for i, n := range all {
		unread[i].Notes = n
	}
	return err
}

func (m *maker) planFiles(ctx context.Context) (err error) {
	holders := make([]*versionfiles.Holder, len(m.released))
	for i, c := range m.released {
		c.Date, holders[i] = c.Notes.Release.Date, c.Holder
	}
	// A changelog's change replaces the one that a glob in version-files led to.
	if m.Changes, err = m.state.Files.Edits(ctx, holders); err != nil {
		return err
	}
	preMode := m.released[0].Notes.Scope.Written.Prerelease != "" // fragments then wait for the stable release
	for _, c := range m.released {
		r, err := m.planRelease(ctx, c)
		if err == nil && !r.Nested {
			err = PackageChangelogs(ctx, m.g, m.state.Files, c, m.Changes)
		}
		if err == nil && c.Markup == nil && !preMode {
			err = m.planFragments(c)
		}
		if err != nil {
			return err
		}
		m.Releases, m.InProgress = append(m.Releases, r), m.InProgress || c.Evidence.Status == prepared.InProgress
	}
	if m.options.All && !preMode {
		err = m.planEndOfPreMode()
	}
	maps.DeleteFunc(m.Changes, func(_ string, c textfile.Change) bool { return !c.Changes() })
	return err
}

// planRelease also passes the gate.
func (m *maker) planRelease(ctx context.Context, c *next.Component) (Release, error) {
	r, err := Name(m.state, c, c.Next.Text)
	r.Base, r.Named = c.Unreleased.To.Commit, m.options.Version != "" || c.Prepared.Numbered() && c.Chosen()
	if err != nil || r.Nested {
		return r, err
	}
	for _, found := range c.Decided.Findings { // the gate logs them in its own form
		if found.Severity != finding.Note {
			m.Warnings = sliceutil.AppendNew(m.Warnings, found.Message)
		}
	}
	if c.Markup != nil {
		m.g.Log.Warnf("%v; the changelog and the fragments are left as they are", c.Markup)
		return r, gate.Checker{Generator: m.g}.Enforce(ctx, c.Notes, m.options.Force)
	}
	if slices.ContainsFunc(m.Releases, func(other Release) bool { return other.Changelog == r.Changelog }) {
		return r, fmt.Errorf(
			"several components would be written to %s; give each its own changelog in the config", r.Changelog)
	}
	err = m.planSection(ctx, c, &r)
	return r, err
}

// Name returns a component's release of a version, with no more than its names.
func Name(state *next.Repository, c *next.Component, version string) (Release, error) {
	r := Release{Component: c.Flag(), Record: prepared.Record{Tag: c.TagFor(version), Version: version}}
	r.Untagged = c.Untagged
	name, err := changelogfile.NameFor(state.Workspace, c.Component, version)
	if err != nil || c.Markup != nil {
		return r, err
	}
	if slices.Contains(c.Group, state.Files.ParentOf(c.Holder)) {
		file, err := changelogfile.Of(state.Workspace, c.Component, "")
		if r.Nested = !file.Exists; err != nil || r.Nested {
			return r, err
		}
	}
	r.Changelog = state.Workspace.Git.Target(name)
	return r, nil
}

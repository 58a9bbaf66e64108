package next

import (
	"cmp"
	"context"
	"errors"
	"path"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Options say which components to release.
type Options struct {
	// Version is empty for the one that the changes call for.
	Version string
	// All takes every component that has changes, and those that must follow it.
	All bool
	// Pre, such as "rc", asks for prereleases.
	Pre string
	// SkipChores leaves out a component that has only chores.
	SkipChores bool
	// AtLeast releases the components whatever their changes are.
	AtLeast changelog.Bump
	// File is the user's own changelog, or empty for the component's. Only For reads it.
	File string
}

// Choose decides every candidate's version, and returns those that are released.
func (r *Repository) Choose(ctx context.Context, options Options) ([]*Component, error) {
	candidates, target, err := r.Candidates(ctx, options.All, options.Version)
	if err != nil {
		return nil, err
	}
	if options.Version != "" && options.Pre != "" {
		return nil, errors.New("VERSION names the release in full; leave out --pre, or leave out VERSION")
	}
	if target.Tag.Commit != "" {
		return nil, report.Refusef("%s is tagged already; choose a later version, or leave it out", target.Tag.Name)
	}
	options.File = ""
	if err := r.decide(ctx, candidates, target.Tag.Version, options); err != nil {
		return nil, err
	}
	for _, c := range candidates {
		if c.Decided.ChoresOnly && !c.Released() && len(candidates) > 1 {
			r.notes.Log.Noticef("%s has only chores, so it is not released", c.Flag())
		}
	}
	return sliceutil.Filter(candidates, func(c *Component) bool { return c.Released() }), nil
}

// All returns the version of every component that is to be released, and tells the user why.
func All(ctx context.Context, g *release.Generator, pre string) (all []Version, err error) {
	r, err := Open(g)
	if err != nil {
		return nil, err
	}
	released, err := r.Choose(ctx, Options{All: true, Pre: pre})
	if err != nil {
		return nil, err
	}
	for _, c := range released {
		g.Log.Notice(c.Decided.Tag + ":")
		c.Decided.Explain(g.Log, g.Remote.Links)
		all = append(all, c.Decided)
	}
	if err := r.WarnOfUncommitted(ctx); err != nil || all != nil {
		return all, err
	}
	return nil, ErrNothingToRelease
}

// One returns the version of the requested component, and tells the user why.
func One(ctx context.Context, g *release.Generator, request release.Request, options Options) (Version, error) {
	request.Version = "Unreleased" // also where its end is a tag
	n, err := gate.Checker{Generator: g, File: options.File}.Notes(ctx, request)
	if err != nil {
		return Version{}, err
	}
	v, err := For(ctx, g, n, options)
	if err == nil {
		v.Explain(g.Log, g.Remote.Links)
	}
	return v, err
}

// For returns the version for the notes of unreleased changes, which may end before HEAD.
// With nothing to release, the error is ErrNothingToRelease.
func For(ctx context.Context, g *release.Generator, n *release.Notes, options Options) (Version, error) {
	head, _ := g.Git.Resolve(ctx, "HEAD") // a branch may have no commits yet
	files := g
	if head != n.Range.To.Commit {
		files = g.At(n.Range.To.Commit)
	}
	r, err := Open(files)
	if err != nil {
		return Version{}, err
	}
	r.notes, r.to = g, n.Range.To.Commit
	holder, err := r.Files.HolderOf(n.Range.Component)
	if err != nil {
		return Version{}, err
	}
	chosen := r.Of(holder)
	chosen.Notes = n
	group, err := r.loadAll(ctx, holder.Members())
	if err == nil {
		if chosen.untagged.Name != "" && n.Range.From.Commit != chosen.untagged.Commit {
			chosen.Notes = nil // they start too early
		}
		err = r.decide(ctx, group, version.Version{}, options)
	}
	if err == nil && head == r.to {
		err = r.WarnOfUncommitted(ctx)
	}
	return chosen.Decided, cmp.Or(err, chosen.Decided.Nothing)
}

// decide gathers the facts, and gives each candidate what Decide makes of them.
func (r *Repository) decide(ctx context.Context, candidates []*Component, named version.Version, options Options) error {
	g := r.notes
	severities, err := workspace.Severities(g.Config)
	if err != nil {
		return err
	}
	var all []Facts
	if named.Text == "" {
		if options.Pre == "" && len(g.Config.Prerelease) > 0 {
			options.Pre = g.Config.Prerelease.Of(g.Git.CurrentBranch(ctx))
		}
		all, err = r.factsOf(ctx, candidates, options)
		for i := range all {
			candidates[i].weighSection(&all[i])
		}
	} else {
		all, err = r.factsForNamed(ctx, candidates, named)
	}
	if err != nil {
		return err
	}
	versions, err := Decide(all, Request{
		Named: named, Pre: options.Pre, AtLeast: options.AtLeast, Severities: severities, Today: g.Now(),
		SkipChores: options.SkipChores,
	})
	for i, v := range versions {
		candidates[i].Decided, candidates[i].Next = v, version.Parse(v.Version)
		for _, warning := range v.warnings {
			g.Log.Warn(warning)
		}
	}
	return err
}

// WarnOfUncommitted names the new and edited files among the fragments, since those are read from git.
func (r *Repository) WarnOfUncommitted(ctx context.Context) error {
	used, folders, changelogs := len(r.notes.Config.Fragments) > 0, map[string]bool{}, map[string]bool{}
	pending := map[string]bool{}
	for _, c := range r.byHolder {
		if c.Notes == nil {
			continue
		}
		written := c.Notes.Scope.Written
		used = used || written.Tool != "" || len(written.Pending) > 0
		for _, fragment := range written.Pending {
			folders[path.Dir(fragment.Path)], pending[fragment.Path] = true, true
		}
		name, _ := changelogfile.NameFor(r.notes.Workspace, c.Component, c.Next.Text) // Load has reported it
		changelogs[name] = true
	}
	if !used || r.notes.Git.Bare {
		return nil
	}
	names, modified, err := r.notes.Git.Uncommitted(ctx)
	names = sliceutil.Filter(names, func(name string) bool {
		isChangelog := changelogs[name] || path.Base(name) == changelogfile.DefaultName ||
			changelogfile.VersionIn(name) != "" && !folders[path.Dir(name)] // such as changie's file of a version
		return !isChangelog && (classify.IsReleaseNotes(name) || folders[path.Dir(name)])
	})
	for _, name := range modified {
		if pending[name] {
			names = append(names, "the edit to "+name)
		}
	}
	if len(names) > 0 {
		r.notes.Log.Warnf("fragments count once they are committed, so this leaves out %s",
			report.List(names, report.NamesShown))
	}
	return err
}

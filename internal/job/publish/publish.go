// Package publish decides what to write to the forge from what is already there, so
// that publishing, announcing and locking can be run again after any failure.
package publish

import (
	"context"
	"fmt"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/render"
)

// Options say what to publish, and how.
type Options struct {
	Request release.Request
	Look    release.Look
	Images  release.ImageCheck
	// File holds written notes to publish in place of the changelog's.
	File string
	// Generated passes over the release's section in the changelog.
	Generated                     bool
	Draft, Force, Replace, DryRun bool
}

// Publish passes the gate, and creates or updates the release of a pushed tag. With Draft and no version
// it keeps the rolling draft of the next release current; with nothing to release, the Shipment is then empty.
func Publish(ctx context.Context, g *release.Generator, options Options) (Shipment, error) {
	if err := checkDrafts(g.Remote.Links.Kind, options.Draft); err != nil {
		return Shipment{}, err
	}
	if options.Draft && options.Request.Version == "" {
		return publishRollingDraft(ctx, g, options)
	}
	n, err := TaggedNotes(ctx, g, options.Request, options.DryRun)
	if err != nil {
		return Shipment{}, err
	}
	if err := (gate.Checker{Generator: g, File: options.File}).Enforce(ctx, n, options.Force); err != nil {
		return Shipment{}, err
	}
	return Save(ctx, g, n, options)
}

func checkDrafts(kind link.Kind, wanted bool) error {
	if wanted && !forge.LimitsOf(kind).Drafts {
		return fmt.Errorf("%s has no draft releases; leave out --draft, or review the notes with "+
			"`relnotes prepare --pull-request`", kind.Name())
	}
	return nil
}

// clientUnlessOffline returns a nil client for a dry run that has to do without the forge.
func clientUnlessOffline(g *release.Generator, dryRun bool) (forge.Client, error) {
	client, err := g.Remote.Client()
	if dryRun && remote.Unavailable(err) {
		return nil, nil
	}
	return client, err
}

// TaggedNotes returns the notes of a version whose tag the forge has. A dry run only
// warns where it has not, and can do without the forge.
func TaggedNotes(
	ctx context.Context, g *release.Generator, request release.Request, dryRun bool,
) (*release.Notes, error) {
	client, err := clientUnlessOffline(g, dryRun)
	if err != nil {
		return nil, err
	}
	n, err := g.Notes(ctx, request)
	if err != nil {
		return nil, err
	}
	switch tag := n.Range.Tag; {
	case n.Range.Unreleased():
		return nil, fmt.Errorf("%q is no release; give a version such as v1.2.3", request.Version)
	case !n.Range.Tagged():
		err = fmt.Errorf("there is no tag %s; make and push it first: git tag %[1]s && git push origin %[1]s", tag.Name)
	case client != nil:
		err = checkTag(ctx, client, g.Remote.Links.Kind, tag)
	}
	return n, unlessDryRun(g.Log, dryRun, err)
}

// checkTag refuses a tag that the forge lacks, since it would make one on the
// default branch, and one that is on another commit there.
func checkTag(ctx context.Context, releases forge.Releases, kind link.Kind, tag history.Tag) error {
	switch pushed, err := releases.TagCommit(ctx, tag.Name); {
	case err != nil:
		return err
	case pushed == "":
		return fmt.Errorf("the tag %s is not on %s; push it first: git push origin %[1]s", tag.Name, kind.Name())
	case pushed != tag.Commit:
		return fmt.Errorf("the tag %s is on %.12s here but on %.12s on %s; get %[4]s's with `git fetch --tags --force`, "+
			"or push yours", tag.Name, tag.Commit, pushed, kind.Name())
	}
	return nil
}

// unlessDryRun lets a dry run go on past what would stop a real one.
func unlessDryRun(log report.Log, dryRun bool, err error) error {
	if err == nil || !dryRun {
		return err
	}
	log.Warn("a real run would stop: " + report.Message(err))
	return nil
}

// Save publishes notes that have passed the gate. Those of a version without a tag can only be a rolling draft.
func Save(ctx context.Context, g *release.Generator, n *release.Notes, options Options) (s Shipment, err error) {
	kind := g.Remote.Links.Kind
	if err := checkDrafts(kind, options.Draft); err != nil {
		return s, err
	}
	if s, err = Prepare(ctx, g, n, options); err != nil {
		return s, err
	}
	if n.EmptiedByGuess && !s.written && !options.Force {
		refusal := report.Refusef("nothing was published: the notes of %s are empty because of a guessed folder; "+
			"set components[].paths in %s, or pass --force", n.Range.Tag.Name, config.FileName)
		if err := unlessDryRun(g.Log, options.DryRun, refusal); err != nil {
			return s, err
		}
	}
	if behind, err := next.LeftBehind(ctx, g, n.Range); err != nil { // the tag is out, whatever its files are
		g.Log.Warn("the version files were not checked: " + report.Message(err))
	} else {
		gate.Warn(g.Log, behind)
	}
	p := publication{
		Target: n.Range.Target, forge: kind, name: render.Title(n.Release), notes: s.Text,
		draft: options.Draft, replace: options.Replace,
	}
	p.followDrafts(ctx, g, n.Range)

	var change plan
	client, err := clientUnlessOffline(g, options.DryRun)
	if client != nil {
		change, err = p.planOn(ctx, client)
	} else if err == nil {
		g.Log.Notice(kind.Name() + " was not asked, so this shows a new release")
		change, err = p.plan(forge.Release{}, nil)
	}
	if err != nil {
		return s, err
	}
	noticeLimits(g, p, change)
	if options.DryRun {
		g.Log.Notice("dry run: " + change.String())
		s.Diff = change.diff()
		return s, nil
	}
	saved, err := p.apply(ctx, client, change)
	if s.URL = saved.URL; err == nil {
		g.Log.Notice("done: " + change.String())
	}
	return s, err
}

// noticeLimits says where the release falls short of what might be expected.
func noticeLimits(g *release.Generator, p publication, change plan) {
	limits := forge.LimitsOf(p.forge)
	if limits.Latest && history.Main(g.Components.All) == nil {
		g.Log.Noticef("no release becomes Latest until one component has `main: true` in %s", config.FileName)
	}
	if !limits.Prereleases && !p.Tag.Version.Stable() {
		g.Log.Noticef("%s has no mark for prereleases, so %s is shown like any other release",
			p.forge.Name(), p.Tag.Name)
	}
	if change.cut > 0 {
		g.Log.Warnf("%s not fit %s's limit; the release says where to find the rest",
			report.Count(change.cut, "entry does", "entries do"), p.forge.Name())
	}
}

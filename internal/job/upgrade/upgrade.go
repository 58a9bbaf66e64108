// Package upgrade says what a user gains and loses by going from one version to a later one.
package upgrade

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface"
)

// The reasons for leaving an entry out of a guide, beside history.AlreadyReleased.
const (
	// NoNetChange is for a change that both versions have, or neither.
	NoNetChange = "no-net-change"
	OutsideArea = "outside-area"
)

// Request names the two versions, and the providers that the user runs. None means all.
type Request struct {
	From, To string
	Areas    []string
}

// Guide is what differs between two versions.
type Guide struct {
	// Net has the names of the later version, the earlier one as PreviousTag, the
	// upgrade notes, and the net change of the interface and the dependencies. It has no entries.
	Net changelog.Release
	// Breaks are those of Net.Interface that can make a working setup fail.
	Breaks []changelog.Entry
	// From is the earlier version.
	From string
	// Releases are those on the way, newest first, with the entries that are new to the user.
	Releases []changelog.Release
	Lost     []Lost
}

// Lost is an entry that the earlier version has and the later one lacks.
type Lost struct {
	changelog.Entry
	// RestoredIn is the first version after the later one that has it, or "".
	RestoredIn string `json:"restored_in"`
}

// Writer writes the notes of ranges, as a release.Generator does.
type Writer interface {
	Header(history.Range) changelog.Release
	NotesOf(context.Context, []history.Range, release.Request) ([]*release.Notes, error)
	CompareRange(context.Context, history.Range, []*history.Change) (*surface.Report, error)
}

// Job has what writing a guide needs.
type Job struct {
	// History is the one that Writer reads.
	History    *history.History
	Components *component.Set
	Writer     Writer
	Log        report.Log
}

// Run writes the guide.
func (j Job) Run(ctx context.Context, request Request) (*Guide, error) {
	// What a patch release shipped is still new to a user who does not run it.
	j.History.Config.RepeatedBackports = "keep"
	p, err := j.findPath(ctx, request.From, request.To)
	if err != nil {
		return nil, err
	}
	only, err := j.History.Changes(ctx, p.onlyInTo, p.onlyInFrom)
	if err != nil {
		return nil, err
	}
	compared, err := j.Writer.CompareRange(ctx, p.onlyInTo, only[0])
	if err != nil {
		return nil, err
	}
	all, err := j.Writer.NotesOf(ctx, slices.Concat(p.ahead, p.behind), release.Request{All: true, Compared: compared})
	if err != nil {
		return nil, err
	}
	areas, err := newAreaFilter(request.Areas, all)
	if err != nil {
		return nil, err
	}
	inTo, inFrom, err := j.History.ChangeSets(ctx, history.Side{Commit: p.onlyInTo.To.Commit, Changes: only[0]},
		history.Side{Commit: p.onlyInFrom.To.Commit, Changes: only[1]})
	if err != nil {
		return nil, err
	}
	guide := &Guide{Net: j.Writer.Header(p.onlyInTo), From: p.onlyInTo.Previous.Version.Text}
	guide.Releases = gained(all[:len(p.ahead)], inTo, inFrom, areas)
	if guide.Lost, err = j.lost(ctx, p, all[len(p.ahead):], inTo, inFrom, areas); err != nil {
		return nil, err
	}
	entries := 0
	for _, r := range guide.Releases {
		entries += len(r.Entries)
	}
	j.Log.Noticef("%s: %s in %s, %d lost", p.onlyInTo, report.Count(entries, "entry", "entries"),
		report.Count(len(guide.Releases), "release", "releases"), len(guide.Lost))
	if compared != nil {
		guide.setNetChanges(*compared, areas)
	}
	return guide, nil
}

// gained returns the releases with only what is new to the user, each entry where it first came out.
func gained(ahead []*release.Notes, inTo, inFrom history.ChangeSet, areas areaFilter) []changelog.Release {
	releases, listed := release.Releases(ahead), history.NewChangeSet()
	for i, n := range slices.Backward(ahead) {
		r := &releases[i]
		r.Entries, r.UpgradeNotes, r.Interface, r.Dependencies, r.Contributors = nil, nil, nil, nil, nil
		if i > 0 {
			r.Images = nil
		}
		var shown []*history.Change
		for _, entry := range n.Release.Entries {
			changes, reason := notes.ChangesOf(n.Behind(entry)), ""
			isNew := func(c *history.Change) bool { return !inFrom.Has(c) && !listed.Has(c) }
			switch {
			case !areas.keeps(entry.Area):
				reason = OutsideArea
			case len(changes) == 0: // a person added it
			case !slices.ContainsFunc(changes, isNew):
				reason = history.AlreadyReleased
			case !slices.ContainsFunc(changes, inTo.Has):
				reason = NoNetChange
			}
			if reason == "" {
				r.Entries, shown = append(r.Entries, entry), append(shown, changes...)
				continue
			}
			omission := changelog.Omission{Refs: entry.Refs, Reason: reason, Text: entry.Text, Kind: entry.Kind,
				Area: entry.Area}
			r.Omitted = append(r.Omitted, omission)
		}
		listed.Add(shown...)
	}
	return releases
}

// setNetChanges keeps the differences that concern the user's areas.
func (g *Guide) setNetChanges(found surface.Report, areas areaFilter) {
	found.Items = slices.DeleteFunc(found.Items, func(item surface.Item) bool { return !areas.keepsAny(item.PRs) })
	g.Net.Interface, g.Net.Dependencies = found.Interface(), found.Dependencies()
	g.Net.UpgradeNotes = found.UpgradeNotes
	g.Net = overrides.WithoutHidden(g.Net, g.Releases)
	for _, item := range found.Items {
		isShown := func(c changelog.InterfaceChange) bool { return c.Name == item.Name && c.Source == item.Source }
		if !item.Breaks || !slices.ContainsFunc(g.Net.Interface, isShown) {
			continue
		}
		entry := changelog.Entry{Text: item.Describe(), Kind: item.Change, Breaking: true, Refs: item.Refs}
		// Several programs may lose a flag of one name.
		if at := slices.IndexFunc(g.Breaks, func(e changelog.Entry) bool { return e.Text == entry.Text }); at >= 0 {
			g.Breaks[at].Refs = g.Breaks[at].Join(item.Refs)
		} else {
			g.Breaks = append(g.Breaks, entry)
		}
	}
}

// Package release takes a version through history, the rules for entries and people's edits to finished notes.
package release

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// Options say which repository to open, and where else to learn about its changes.
type Options struct {
	workspace.Options
	// PRFile holds pull requests to read in place of the forge's.
	PRFile string
	// Diff, if set, replaces the config's.
	Diff *bool
	// Learning leaves out what `relnotes learn` stored, and keeps the evidence that it needs.
	Learning bool
	// Now dates a version that is not tagged yet.
	Now time.Time
}

// Generator writes the notes of one repository's releases. The caller closes it.
type Generator struct {
	*workspace.Workspace
	History *history.History
	options Options
	// noticeSource says, once, that the forge is not read and why.
	noticeSource func()
	recent       lastParsed
}

// Open reads no history and does not contact the forge.
func Open(ctx context.Context, options Options) (*Generator, error) {
	w, err := workspace.Open(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	g := &Generator{Workspace: w, History: w.NewHistory(), options: options}
	notice, err := g.connect()
	if err != nil {
		w.Close()
		return nil, err
	}
	g.noticeSource = sync.OnceFunc(func() {
		if notice != "" {
			w.Log.Notice(notice)
		}
	})
	return g, nil
}

// connect chooses where pull requests are read: the file, else the forge, else nowhere.
func (g *Generator) connect() (notice string, err error) {
	if g.options.PRFile != "" {
		g.History.Source, err = remote.ReadPullRequests(g.Dir.Join(g.options.PRFile))
		return "", err
	}
	switch client, err := g.Remote.Client(); {
	case err == nil:
		g.History.Source, g.History.SourceIsComplete = client, true
	case !remote.Unavailable(err):
		return "", err
	case errors.Is(err, remote.ErrOffline):
	case g.Remote.Links.URL == "":
		notice = "using git alone, without links, labels and release-note blocks: " + report.Message(err)
	default:
		notice = "using git alone, without labels and release-note blocks: " + report.Message(err)
	}
	return notice, nil
}

// Now is the time of this run.
func (g *Generator) Now() time.Time { return g.options.Now }

// Notes writes the notes of one release, and tells which range they cover.
func (g *Generator) Notes(ctx context.Context, request Request) (*Notes, error) {
	r, err := g.rangeOf(ctx, request)
	if err != nil {
		return nil, err
	}
	all, err := g.NotesOf(ctx, []history.Range{r}, request)
	if err != nil {
		return nil, err
	}
	span := r.String()
	if !r.Unreleased() && !r.Tagged() {
		g.Log.Noticef("%s is not tagged yet, so the notes run to %s", r.Tag.Name, r.To.Name)
	}
	if r.From.Name == "" {
		span = fmt.Sprintf("all history up to %s (no earlier release)", r.To.Name)
	}
	g.noticeCounts(span, all)
	return all[0], g.noticeFiles(all[0])
}

// Requested is Notes, or with request.All those of every tagged release of the chosen components, newest first.
func (g *Generator) Requested(ctx context.Context, request Request) ([]*Notes, error) {
	if !request.All {
		n, err := g.Notes(ctx, request)
		return []*Notes{n}, err
	}
	if request.Version != "" || request.From != "" || request.To != "" {
		return nil, errors.New("--all takes every release; leave out VERSION, --from and --to, or leave out --all")
	}
	components, err := g.Components.Chosen()
	if err != nil {
		return nil, err
	}
	if request.Narrow == nil {
		if err := g.History.ExpectAllChanges(ctx, components); err != nil {
			return nil, err
		}
	}
	ranges, err := g.History.Ranges(ctx, components)
	if err == nil && request.Narrow != nil {
		ranges, err = request.Narrow(ranges)
	}
	if err != nil {
		return nil, err
	}
	if len(ranges) == 0 {
		return nil, report.Refusal("no tag names a version; " +
			"run `git fetch --tags`, or leave out --all for the unreleased changes")
	}
	all, err := g.NotesOf(ctx, ranges, request)
	if err == nil {
		g.noticeCounts(report.Count(len(all), "release", "releases"), all)
	}
	return all, err
}

func (g *Generator) noticeCounts(subject string, all []*Notes) {
	entries, omitted := 0, 0
	for _, n := range all {
		entries, omitted = entries+len(n.Release.Entries), omitted+len(n.Release.Omitted)
	}
	g.Log.Noticef("%s: %s, %d omitted", subject, report.Count(entries, "entry", "entries"), omitted)
	g.noticePrecedent(all)
}

// Contains reports whether commit is tip or before it. One that the clone lacks is not.
func (g *Generator) Contains(ctx context.Context, tip, commit string) bool {
	is, _ := g.Git.IsAncestor(ctx, commit, tip)
	return is
}

// PicksComponent reports whether the user may mean one component: by its name, or by working in a subfolder.
func (g *Generator) PicksComponent() bool { return g.Component != "" || g.Git.Prefix != "" }

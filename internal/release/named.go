package release

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// At returns a generator that reads a commit's or a tree's files in place of the work tree's.
func (g *Generator) At(tree string) *Generator {
	at := g.LoggingTo(g.Log)
	at.Files = at.Files.At(tree)
	return at
}

// LoggingTo returns a generator with another log.
func (g *Generator) LoggingTo(log report.Log) *Generator {
	copied, w := *g, *g.Workspace
	w.Log, copied.Workspace = log, &w
	return &copied
}

// Named returns the notes of unreleased changes as those of the version that they have been given.
// r is that version's range, with the same ends. No history is read again.
func (g *Generator) Named(ctx context.Context, unreleased *Notes, r history.Range) (*Notes, error) {
	n, header := *unreleased, g.Header(r)
	n.Range, n.Scope.Version = r, header.Version
	n.Release.Version, n.Release.Tag, n.Release.Date = header.Version, header.Tag, header.Date
	n.Release.CompareURL, n.Release.Images = header.CompareURL, header.Images
	if n.Scope.Diff != nil {
		g.detectImages(ctx, &n)
	}
	files, err := g.listEditFiles()
	if err != nil {
		return nil, err
	}
	// A version has an overrides file of its own, which applies to the entries as they were before any edit.
	if !files.isEmpty() {
		changes := notes.ChangesOf(n.Decisions)
		slices.Reverse(changes)
		n.Release.Intro, n.Release.Sections, n.Release.Highlights = "", nil, nil
		read, err := notes.Read(changes, n.Scope)
		if err != nil {
			return nil, err
		}
		n.decide(read) // its warnings have been given
	}
	return &n, g.applyEdits(ctx, &n, files)
}

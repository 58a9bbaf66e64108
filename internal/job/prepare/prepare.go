// Package prepare cuts releases: it edits changelogs and version files, keeps the pull
// request that proposes those edits, and tags the commit that merged them.
package prepare

import (
	"context"
	"fmt"
	"strings"

	"github.com/relnotes/relnotes/internal/release/next"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Options say what to release.
type Options struct {
	// Version is empty for the one that the changes call for.
	Version string
	// All takes every component that has changes, and those that must follow it.
	All bool
	// Force goes on even if the version is too small for its changes.
	Force, DryRun bool
}

// Release is one component's prepared release.
type Release struct {
	// Component is what --component takes.
	Component, Tag string
	// Changelog is the path from the top, and Notes the release's section in it. Both are
	// empty if there is no changelog in Markdown.
	Changelog, Notes string
	// Nested is set for a module that is released within its parent, and gets only a tag.
	Nested bool
}

func (r *Release) readNotes(data []byte) error {
	document, err := changelog.Parse(data)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Changelog, err)
	}
	r.Notes = next.NewestSection(document, strings.TrimPrefix(r.Component, ".")).Body
	return nil
}

// Text joins the notes of what is released together into one page of Markdown.
func Text(releases []Release) string {
	var parts []string
	for _, r := range releases {
		if !r.Nested {
			parts = append(parts, strings.TrimSpace("## "+markdown.Code(r.Tag)+"\n\n"+r.Notes)+"\n")
		}
	}
	return strings.Join(parts, "\n")
}

// Result is what was prepared.
type Result struct {
	Releases []Release
	// Diff is filled in by a dry run.
	Diff string
}

// Run edits the work tree for a release. It plans every file before it writes any.
func Run(ctx context.Context, g *release.Generator, options Options) (Result, error) {
	r, err := openRepository(g)
	if err != nil {
		return Result{}, err
	}
	p, err := r.makePlan(ctx, options, false)
	if err == nil {
		err = r.state.WarnOfUncommitted(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if p.releases == nil {
		return Result{}, report.Hint(next.ErrNothingToRelease,
			"`relnotes generate` tells what was omitted, and naming a version releases anyway")
	}
	result := Result{Releases: p.releases}
	switch {
	case len(p.changes) == 0:
		g.Log.Noticef("%s is prepared already", title(p.releases))
		return result, nil
	case options.DryRun:
		g.Log.Noticef("dry run: would prepare %s; nothing was written", title(p.releases))
		result.Diff = textfile.Diff(p.sorted())
		return result, nil
	}
	var names []string
	deleted := 0
	for _, change := range p.sorted() {
		if change.Delete {
			deleted++
		} else {
			names = append(names, change.Name)
		}
	}
	if err := textfile.Replace(ctx, p.sorted()...); err != nil {
		return Result{}, err
	}
	g.Log.Noticef("prepared %s in %s", title(p.releases), strings.Join(names, ", "))
	if deleted > 0 {
		g.Log.Noticef("deleted %s that it used up", report.Count(deleted, "file", "files"))
	}
	return result, nil
}

// title names releases by their first tags.
func title(releases []Release) string {
	var tags []string
	for _, r := range releases {
		if !r.Nested {
			tags = append(tags, r.Tag)
		}
	}
	return report.List(tags, report.NamesShown)
}

// Package update writes releases into their components' changelogs.
package update

import (
	"context"
	"fmt"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/internal/release/plan"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// Run plans every file before it writes the first, so that a refusal leaves all alone.
// A dry run returns the diff.
func Run(ctx context.Context, g *release.Generator, options plan.ChangelogOptions) (diff string, err error) {
	options.Request.Narrow = func(ranges []history.Range) ([]history.Range, error) {
		return unwritten(g, ranges, options.File)
	}
	all, err := g.Requested(ctx, options.Request)
	if err != nil {
		return "", err
	}
	groups, err := byFile(g, all, func(n *release.Notes) history.Range { return n.Range }, options.File)
	if err != nil {
		return "", err
	}
	options.Extend = true
	plans, err := plan.ChangelogsFor(ctx, g, groups, options)
	if err != nil {
		return "", err
	}
	var changes []textfile.Change
	planned := map[string]bool{}
	for i, updated := range plans {
		component := groups[i][0].Range.Component
		several := component != all[0].Range.Component || component != all[len(all)-1].Range.Component
		if several && !updated.File.Exists {
			why, err := g.Components.Of(component).Retired()
			if err != nil {
				return "", err
			}
			if why != "" {
				g.Log.Noticef("%s gets no changelog, since %s; to start one, add --component %[1]s", component.Name, why)
				continue
			}
		}
		if planned[updated.File.Name] {
			return "", fmt.Errorf("several components would be written to %s; name one with --component",
				updated.File.Name)
		}
		planned[updated.File.Name], changes = true, append(changes, changesOf(updated, g.Log)...)
	}
	return textfile.Write(ctx, g.Log, options.DryRun, changes...)
}

// changesOf says what is not written, and returns what is.
func changesOf(p plan.Changelog, log report.Log) (changes []textfile.Change) {
	if !p.Changes() && p.Withheld == 0 {
		log.Noticef("%s is up to date", p.File.Name)
	}
	if p.Changes() {
		changes = append(changes, textfile.Change{File: p.File, After: p.Document.Bytes(), Summary: summaryOf(p)})
	}
	if source := p.Source; source != nil {
		summary := report.Count(p.Moved, "entry", "entries") + " moved to " + p.File.Name
		changes = append(changes, textfile.Change{File: source.File, After: source.Document.Bytes(),
			Summary: summary})
	}
	return changes
}

func summaryOf(p plan.Changelog) string {
	summary := report.Count(p.Added, "entry", "entries") + " added"
	if p.Sections > 1 {
		summary += " in " + report.Count(p.Sections, "release", "releases")
	}
	if p.Cited > 0 {
		summary += fmt.Sprintf(", %d given their citations", p.Cited)
	}
	if p.Moved > 0 {
		summary += fmt.Sprintf(", %d moved from Unreleased", p.Moved)
	}
	if p.Left > 0 {
		summary += fmt.Sprintf(", %d left under Unreleased as no part of it", p.Left)
	}
	return summary
}

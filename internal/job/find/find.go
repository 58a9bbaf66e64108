// Package find says which releases have a pull request, a commit or an issue's fix.
package find

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/relnotes/relnotes/internal/release/finder"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Run returns the first release on each line that has ref. Where there is none the error is a refusal.
func Run(ctx context.Context, w *workspace.Workspace, ref string) ([]Change, error) {
	components, err := w.Components.Chosen()
	if err != nil {
		return nil, err
	}
	f, err := finder.New(ctx, w, w.NewHistory(), components)
	if err != nil {
		return nil, err
	}
	locations, err := lookUp(ctx, w, f, ref)
	return changesAt(locations, w.Remote.Links), err
}

// Change is one line of find's answer. Tag is empty for a change that is merged but not released.
type Change struct {
	Component string `json:"component"`
	Version   string `json:"version"`
	Tag       string `json:"tag"`
	Date      string `json:"date"`
	PR        int    `json:"pr"`
	// BackportOf is the original's number, or 0.
	BackportOf int    `json:"backport_of"`
	Commit     string `json:"commit"`
	Title      string `json:"title"`
	// Reverted is set if the release also has the change's revert.
	Reverted bool `json:"reverted"`
	revert   string
	name     string
	version  version.Version
}

// lookUp tries a number as a pull request, then as a commit's id, then on the forge.
func lookUp(ctx context.Context, w *workspace.Workspace, f *finder.Finder, ref string) (
	locations []history.Location, err error) {
	number, isNumber := link.ParseNumber(ref)
	if isNumber && !w.Remote.Links.NamesOnlyIssue(ref) {
		if locations, err = f.PullRequest(ctx, number); err != nil || len(locations) > 0 {
			return locations, err
		}
	}
	const shortestID = 7 // git would take "4321" for the start of an id
	if !isNumber || len(ref) >= shortestID {
		id, err := w.Git.Resolve(ctx, ref)
		if err == nil {
			locations, err = f.Commit(ctx, id)
		}
		if err != nil && !errors.Is(err, git.ErrUnknownRevision) {
			return nil, err
		}
	}
	if isNumber && len(locations) == 0 {
		locations, err = f.OnForge(ctx, ref, number)
	}
	name := ref
	if _, err := strconv.Atoi(ref); err == nil {
		name = w.Remote.Links.Cite(number)
	}
	switch {
	case remote.Unavailable(err):
		return nil, report.Refusef("no commit names %s; run `git fetch`. "+
			"To look up an issue or a rebased pull request: %v", name, report.Message(err))
	case err == nil && len(locations) == 0:
		return nil, report.Refusef("%s is no merged pull request, fixed issue or commit on this clone's branches and tags; "+
			"check it, or run `git fetch --tags`", ref)
	}
	return locations, err
}

func changesAt(locations []history.Location, links link.Links) []Change {
	var found []Change
	for _, s := range locations {
		change := Change{PR: s.Change.Number, BackportOf: s.Original, Commit: s.Change.Landing.ID,
			Title: s.Change.Title, name: s.Change.Name()}
		if s.Original != 0 {
			change.name += ", a backport of " + links.Cite(s.Original)
		}
		if len(s.Releases) == 0 {
			found = append(found, change)
		}
		for _, r := range s.Releases {
			change.Component, change.Version, change.Tag = r.Component.Name, r.Tag.Version.Text, r.Tag.Name
			change.Date, change.version = r.Tag.Date.Format(time.DateOnly), r.Tag.Version
			change.revert, change.Reverted = s.Reverted[r.Tag.Name]
			if !slices.ContainsFunc(found, func(f Change) bool {
				return f.Tag == change.Tag && (f.PR == change.PR || f.PR == change.BackportOf)
			}) {
				found = append(found, change)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Change) int {
		if a.Tag == "" || b.Tag == "" {
			return cmp.Compare(a.Tag, b.Tag)
		}
		return cmp.Or(cmp.Compare(a.Component, b.Component), b.version.Compare(a.version))
	})
	return found
}

// String is the change on one line.
func (c Change) String() string {
	what := c.name
	if c.Reverted {
		what += "; " + c.revert
	}
	if c.Tag == "" {
		return "merged, not yet released: " + what
	}
	return fmt.Sprintf("%s (%s): %s", c.Tag, c.Date, what)
}

// Package finder says which releases have a change.
package finder

import (
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Finder answers which releases have a change, among the components that it touches.
type Finder struct {
	workspace *workspace.Workspace
	history   *history.Finder
}

// New reads the whole history once, for any number of questions about the components.
func New(ctx context.Context, w *workspace.Workspace, h *history.History,
	components []*history.Component) (*Finder, error) {
	finder, err := h.Finder(ctx, components)
	return &Finder{w, finder}, err
}

// Learn tells the finder of a merged pull request that no commit message may name.
func (f *Finder) Learn(pr forge.PullRequest) { f.history.Learn(pr) }

// PullRequest returns where a pull request and its backports landed, oldest first.
func (f *Finder) PullRequest(ctx context.Context, number int) ([]history.Location, error) {
	return f.narrow(f.history.PullRequest(ctx, number))
}

// Commit returns where a commit, its pull request and their backports landed.
func (f *Finder) Commit(ctx context.Context, id string) ([]history.Location, error) {
	return f.narrow(f.history.Commit(ctx, id))
}

// OnForge finds what git can't: a pull request that no commit names, by its merge
// commit, and an issue, by the pull requests that closed it.
func (f *Finder) OnForge(ctx context.Context, ref string, number int) ([]history.Location, error) {
	client, err := f.workspace.Remote.Client()
	if err != nil {
		return nil, err
	}
	var numbers []int
	if !link.NamesOnlyPullRequest(ref) {
		if numbers, err = client.PullRequestsClosing(ctx, number); err != nil {
			return nil, err
		}
	}
	if !f.workspace.Remote.Links.NamesOnlyIssue(ref) {
		numbers = append(numbers, number)
	}
	prs, err := client.PullRequests(ctx, numbers)
	if err != nil {
		return nil, err
	}
	var all []history.Location
	for _, n := range numbers {
		if pr := prs[n]; pr.Merged {
			f.history.Learn(pr)
			locations, err := f.PullRequest(ctx, n)
			if err != nil {
				return nil, err
			}
			all = append(all, locations...)
		}
	}
	return all, nil
}

// narrow drops releases that contain a change only because they share its repository.
func (f *Finder) narrow(locations []history.Location, err error) ([]history.Location, error) {
	for i, location := range locations {
		locations[i].Releases = slices.DeleteFunc(location.Releases, func(r history.Range) bool {
			var scope notes.Scope
			if err == nil {
				scope.Component, err = f.workspace.Components.InRange(r)
			}
			return len(location.Change.Files) > 0 && !scope.Concerns(location.Change.Files)
		})
	}
	return locations, err
}

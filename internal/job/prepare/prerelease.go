package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// followPrerelease finds the component's last prerelease of that name, and returns ErrNothingToRelease if
// nothing since calls for another. Its changes since the last stable release would call for one each time.
func (r *repository) followPrerelease(ctx context.Context, c *component, pre string) error {
	later := slices.DeleteFunc(slices.Clone(c.Releases), func(tag history.Tag) bool {
		return pre == "" || !strings.EqualFold(tag.Version.Stage(), pre) || tag.Version.Compare(c.previous()) <= 0
	})
	contained, err := r.History.Contained(ctx, later, c.unreleased.To.Commit)
	if err != nil || len(contained) == 0 {
		return err
	}
	c.prerelease = contained[len(contained)-1]
	since, err := r.History.Range(ctx, history.Target{Component: c.Component}, c.prerelease.Name, "")
	if err != nil {
		return err
	}
	notes, err := r.NotesOf(ctx, []history.Range{since}, release.Request{})
	if err != nil {
		return err
	}
	_, err = gate.Checker{Generator: r.Generator}.NextOf(ctx, notes[0], gate.NextOptions{})
	return err
}

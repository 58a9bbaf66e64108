package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/text/version"
)

// choice says which components to release.
type choice struct {
	Options
	// pre, such as "rc", asks for prereleases.
	pre string
	// skipChores leaves out a component that has only chores. So does All, where release-please has a config.
	skipChores bool
}

// Pending returns the next version of every component that has changes, of those whose
// ranges would no longer allow one of them, and of the rest of their lockstep groups.
func Pending(ctx context.Context, g *release.Generator, pre string) ([]gate.Next, error) {
	r, err := openRepository(g)
	if err != nil {
		return nil, err
	}
	released, err := r.chooseVersions(ctx, choice{Options: Options{All: true}, pre: pre})
	all := make([]gate.Next, len(released))
	for i, c := range released {
		all[i] = c.next
	}
	return all, err
}

// chooseVersions fills in next for the components to release, and returns them.
func (r *repository) chooseVersions(ctx context.Context, how choice) ([]*component, error) {
	candidates, target, err := r.candidates(ctx, how.All, how.Version)
	if err != nil {
		return nil, err
	}
	if target.Tag.Commit != "" {
		return nil, report.Refusef("%s is tagged already; choose a later version, or leave it out", target.Tag.Name)
	}
	if v := target.Tag.Version; v.Text != "" {
		for _, c := range candidates {
			if fits, err := r.followLineOf(ctx, c, v); err != nil {
				return nil, err
			} else if !fits {
				return nil, report.Refusef("%s is lower than %s, the last release of this branch; "+
					"check the version, or switch to its release branch", c.TagFor(v.Text), c.unreleased.Previous.Name)
			}
			c.take(v)
		}
		return candidates, nil
	}
	if err := r.readChanges(ctx, candidates); err != nil {
		return nil, err
	}
	var waiting []*component
	for _, c := range candidates {
		err := r.followPrerelease(ctx, c, cmp.Or(how.pre, c.changes.Scope.Written.Prerelease))
		if err == nil {
			err = r.raise(ctx, c, 0, how.pre)
		}
		if err != nil && !errors.Is(err, gate.ErrNothingToRelease) {
			return nil, err
		}
		if c.next.ChoresOnly && (how.skipChores || how.All && r.Components.ReleasePlease().Packages != nil) {
			c.next, c.step, waiting = gate.Next{}, 0, append(waiting, c)
		}
		if how.pre == "" && c.prepared.Numbered() && c.prepared.Compare(c.nextVersion()) > 0 {
			c.take(c.prepared)
		}
	}
	for again := true; again; {
		if err := r.alignGroups(ctx, candidates, how.pre); err != nil {
			return nil, err
		}
		if err := r.alignLinked(ctx); err != nil {
			return nil, err
		}
		if again, err = r.raiseDependents(ctx, candidates, how.pre); err != nil {
			return nil, err
		}
	}
	for _, c := range slices.DeleteFunc(waiting, (*component).released) {
		if len(candidates) > 1 {
			r.Log.Noticef("%s has only chores, so it is not released", c.Flag())
		}
	}
	return slices.DeleteFunc(candidates, func(c *component) bool { return !c.released() }), nil
}

// take gives the component a version that was chosen for it.
func (c *component) take(v version.Version) {
	c.next.Component, c.next.Current = c.Name, c.previous().Text
	c.next.Version, c.next.Tag = v.Text, c.TagFor(v.Text)
	switch previous := c.previous(); {
	case !previous.Numbered() || previous.SameNumbers(v):
	case previous.Major() != v.Major():
		c.next.Bump = changelog.Major
	case !previous.SameLine(v):
		c.next.Bump = max(c.next.Bump, changelog.Minor)
	default:
		c.next.Bump = max(c.next.Bump, changelog.Patch)
	}
}

// raise gives the component the version that its changes call for, with at least that step. It never lowers one.
func (r *repository) raise(ctx context.Context, c *component, atLeast changelog.Bump, pre string) error {
	checker := gate.Checker{Generator: r.Generator}
	next, err := checker.NextOf(ctx, c.changes, gate.NextOptions{Pre: pre, AtLeast: atLeast})
	if err != nil && len(r.components) > 1 {
		return fmt.Errorf("%s: %w", c.Flag(), err)
	} else if err != nil {
		return err
	}
	// A prerelease that is prepared keeps its number, and takes in what has come since.
	if v := version.Parse(next.Version); !v.Stable() && v.SameNumbers(c.prepared) && v.Stage() == c.prepared.Stage() {
		next.Version, next.Tag = c.prepared.Text, c.TagFor(c.prepared.Text)
	}
	if c.step = max(c.step, next.Bump); version.Parse(next.Version).Compare(c.nextVersion()) > 0 {
		c.next = next
	}
	// A package that has no tag yet starts with the version that its files give it.
	if len(c.Releases) == 0 && pre == "" && c.declared.Stable() && c.declared.Compare(c.nextVersion()) > 0 {
		c.take(c.declared)
	}
	return nil
}

// raiseDependents releases the candidates that could not be installed beside a new version, and
// reports whether there were any.
func (r *repository) raiseDependents(
	ctx context.Context, candidates []*component, pre string,
) (raised bool, err error) {
	for _, c := range candidates {
		for _, pin := range r.pinsOn(c) {
			dependent := pin.in.holder
			pin.broken = pin.broken || r.changesets.AlwaysDependents
			if !pin.forcesRelease() || dependent == c || dependent.changes == nil {
				continue
			}
			if !slices.Contains(dependent.raisedBy, pin.on) {
				dependent.raisedBy = append(dependent.raisedBy, pin.on)
			}
			if !dependent.released() {
				if err := r.raise(ctx, dependent, changelog.Patch, pre); err != nil {
					return false, err
				}
				raised = true
			}
		}
	}
	return raised, nil
}

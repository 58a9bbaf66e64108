package upgrade

import (
	"context"
	"errors"
	"fmt"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// upgradePath is the way from one version to another.
type upgradePath struct {
	// onlyInTo and onlyInFrom are the commits that one version has and the other does not.
	onlyInTo, onlyInFrom history.Range
	// ahead are the releases that lead to the later version, and behind those
	// of the earlier one's own branch. Both are newest first.
	ahead, behind []history.Range
}

func (j Job) findPath(ctx context.Context, fromName, toName string) (p upgradePath, err error) {
	if j.History.Git.Shallow { // before a missing tag can cause a less helpful error
		return p, history.ErrShallow
	}
	from, to, err := j.targets(fromName, toName)
	if err != nil {
		return p, err
	}
	if p.onlyInTo, err = j.History.Range(ctx, to, from.Tag.Name, ""); err != nil {
		return p, err
	}
	p.onlyInFrom = history.Range{Target: from, From: p.onlyInTo.To, To: p.onlyInTo.From}
	for step := to; ; {
		r, err := j.History.Range(ctx, step, "", "")
		if err != nil {
			return p, err
		}
		p.ahead = append(p.ahead, r)
		if step.Tag = r.Previous; step.Tag.Commit == from.Tag.Commit || step.Tag.Version.Order(from.Tag.Version) <= 0 {
			break
		}
	}
	has := func(commit string, tag history.Tag) (bool, error) {
		found, err := j.History.Contained(ctx, []history.Tag{tag}, commit)
		return len(found) > 0, err
	}
	for step := from; step.Tag.Name != ""; {
		if inTo, err := has(p.onlyInTo.To.Commit, step.Tag); err != nil || inTo {
			return p, err
		}
		r, err := j.History.Range(ctx, step, "", "")
		if err != nil {
			return p, err
		}
		p.behind = append(p.behind, r)
		// A release before it that is on yet another branch has nothing that the user runs.
		if step.Tag = r.Previous; !step.Tag.Version.SameLine(from.Tag.Version) && step.Tag.Name != "" {
			if inFrom, err := has(from.Tag.Commit, step.Tag); err != nil || !inFrom {
				return p, err
			}
		}
	}
	return p, nil
}

// targets finds two releases of one component. Either name may tell which component that is.
func (j Job) targets(fromName, toName string) (from, to history.Target, err error) {
	if toName == "HEAD" {
		toName = "unreleased"
	}
	from, fromErr := j.Components.Target(fromName)
	to, toErr := j.Components.Target(toName)
	within := func(component *history.Component, name string) (history.Target, error) {
		return history.Select(j.Components.All, history.Query{Version: name, Component: component.Flag()})
	}
	switch {
	case fromErr == nil && from.Tag.Commit != "" && (toErr != nil || to.Tag.Name != toName):
		to, err = within(from.Component, toName)
	case toErr == nil:
		from, err = within(to.Component, fromName)
	default:
		err = toErr
	}
	const fetch = "check the version, or run `git fetch --tags`"
	switch {
	case errors.Is(err, history.ErrNotAVersion):
		err = report.Hint(fmt.Errorf("%q or %q is %w", fromName, toName, history.ErrNotAVersion),
			`give two such as v1.2.3, or whole tags; TO may be "unreleased"`)
	case err != nil:
	case from.Tag.Commit == "":
		err = report.Hint(fmt.Errorf("%s has no tag", fromName), fetch)
	case to.Tag.Name == "": // Unreleased
	case to.Tag.Commit == "":
		err = report.Hint(fmt.Errorf("%s has no tag", toName), fetch+`; "unreleased" means HEAD`)
	case from.Tag.Version.Order(to.Tag.Version) >= 0:
		err = report.Hint(fmt.Errorf("%s is not higher than %s", to.Tag.Name, from.Tag.Name),
			"give the version that you run first")
	}
	return from, to, err
}

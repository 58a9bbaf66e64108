package prepare

import (
	"context"
	"errors"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// candidates returns all components that are released at all, or the chosen one with its group.
func (r *repository) candidates(
	ctx context.Context, all bool, typed string,
) (found []*component, target history.Target, err error) {
	switch {
	case all && (typed != "" || r.Component != ""):
		return nil, target, errors.New(
			"--all takes every component; leave out VERSION and --component, or leave out --all")
	case all:
		r.findGroups()
		found = slices.DeleteFunc(slices.Clone(r.components),
			func(c *component) bool { return r.isIgnored(c) || r.isReplaced(c) })
	default:
		if target, err = r.Components.Target(typed); err != nil {
			if typed == "" && r.Component == "" {
				err = errors.New(report.Message(err) + "; or pass --all")
			}
			return nil, target, err
		}
		chosen, err := r.component(target.Component)
		if err != nil {
			return nil, target, err
		}
		r.findGroups()
		found = slices.Clone(chosen.members())
	}
	for _, c := range found {
		if err := r.load(ctx, c); err != nil {
			return nil, target, err
		}
	}
	return found, target, nil
}

// isReplaced reports whether the tags without a prefix have given way to a package's, which goes on in their changelog.
func (r *repository) isReplaced(c *component) bool {
	if c.Name != "" || c.Changelog != "" {
		return false
	}
	own, err := changelogfile.Locate(r.Workspace, c.Component)
	return err == nil && slices.ContainsFunc(r.components, func(other *component) bool {
		theirs, _ := changelogfile.Locate(r.Workspace, other.Component) // load reports it
		return other != c && other.Changelog == "" && theirs == own
	})
}

func (r *repository) readChanges(ctx context.Context, components []*component) error {
	if len(components) == 0 {
		return nil
	}
	ranges := make([]history.Range, len(components))
	for i, c := range components {
		ranges[i] = c.unreleased
	}
	all, err := r.NotesOf(ctx, ranges, release.Request{})
	for i, n := range all {
		components[i].changes = n
	}
	return err
}

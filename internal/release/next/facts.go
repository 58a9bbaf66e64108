package next

import (
	"cmp"
	"context"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// factsForNamed reads no changes, since they can't alter a version that a person chose.
func (r *Repository) factsForNamed(
	ctx context.Context, candidates []*Component, named version.Version,
) (all []Facts, err error) {
	for _, c := range candidates {
		if fits, err := r.FollowLineOf(ctx, c, named); err != nil {
			return nil, err
		} else if !fits {
			return nil, report.Refusef("%s is lower than %s, the last release of this branch; "+
				"check the version, or switch to its release branch", c.TagFor(named.Text), c.Previous.Name)
		}
		facts := Facts{Component: c.Component}
		facts.Previous = c.Previous.Version.Text
		all = append(all, facts)
	}
	return all, nil
}

func (r *Repository) factsOf(ctx context.Context, candidates []*Component, options Options) ([]Facts, error) {
	unread := sliceutil.Filter(candidates, func(c *Component) bool { return c.Notes == nil })
	if err := r.readNotes(ctx, unread); err != nil {
		return nil, err
	}
	all := make([]Facts, len(candidates))
	for i, c := range candidates {
		checker := gate.Checker{Generator: r.notes}
		if !slices.Contains(unread, c) {
			checker.File = options.File
		}
		changes, err := changesOf(ctx, checker, c.Notes)
		if err != nil {
			return nil, err
		}
		plan := r.Files.Planned(c.Holder, changedFiles(c.Notes))
		all[i] = Facts{
			Component: c.Component, Changes: changes, Head: c.Unreleased.To.Commit,
			PreMode:  cmp.Or(c.Notes.Scope.Written.Prerelease, configuredStage(changes.Versioning, c.Latest().Version)),
			Prepared: c.Prepared, Planned: plan.Version,
			Dependents: func(v version.Version) []versionfiles.Dependent { return r.Files.Dependents(c.Holder, v) },
		}
		if all[i].Usual, err = r.usualStep(ctx, c, plan, changes); err != nil {
			return nil, err
		}
		if c.Group != nil {
			all[i].Group = c.Group[0].Component
		}
		if err := cmp.Or(r.addLink(ctx, c, &all[i]), r.addPrereleases(ctx, checker, c, &all[i], options.Pre)); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (r *Repository) readNotes(ctx context.Context, components []*Component) error {
	if len(components) == 0 {
		return nil
	}
	ranges := make([]history.Range, len(components))
	for i, c := range components {
		ranges[i] = c.Unreleased
	}
	all, err := r.notes.NotesOf(ctx, ranges, release.Request{})
	for i, n := range all {
		components[i].Notes = n
	}
	return err
}

func changesOf(ctx context.Context, checker gate.Checker, n *release.Notes) (Changes, error) {
	candidate, err := checker.Candidate(ctx, n)
	return Changes{candidate, n.Decisions, n.Scope.Written.Tool == fragments.Changesets}, err
}

func (r *Repository) addLink(ctx context.Context, c *Component, facts *Facts) error {
	linked, err := r.loadAll(ctx, r.Files.Linked(c.Holder))
	for _, other := range linked {
		if facts.Link = linked[0].Component; other.Previous.Version.Compare(facts.LinkedFrom) > 0 {
			facts.LinkedFrom = other.Previous.Version
		}
	}
	return err
}

func (r *Repository) addPrereleases(
	ctx context.Context, checker gate.Checker, c *Component, facts *Facts, pre string,
) (err error) {
	later := sliceutil.Filter(c.Releases, func(tag history.Tag) bool {
		return !tag.Version.Stable() && tag.Version.Compare(version.Parse(facts.Previous)) > 0
	})
	if facts.Prereleases, err = r.notes.History.Contained(ctx, later, facts.Head); err != nil {
		return err
	}
	if c.Previous.Commit != "" { // one that a lower release has followed was given up
		abandoned, err := r.notes.History.Contained(ctx, facts.Prereleases, c.Previous.Commit)
		if err != nil {
			return err
		}
		facts.Prereleases = slices.DeleteFunc(facts.Prereleases, func(tag history.Tag) bool {
			return slices.ContainsFunc(abandoned, func(old history.Tag) bool { return old.Name == tag.Name })
		})
	}
	if c.Prerelease = facts.lastPrerelease(pre); c.Prerelease.Name == "" {
		return nil
	}
	since, err := r.notes.History.Range(ctx, history.Target{Component: c.Component}, c.Prerelease.Name, r.to)
	if err != nil {
		return err
	}
	notes, err := r.notes.NotesOf(ctx, []history.Range{since}, release.Request{})
	if err != nil {
		return err
	}
	changes, err := changesOf(ctx, checker, notes[0])
	facts.SincePrerelease = &changes
	return err
}

func changedFiles(n *release.Notes) (names []string) {
	for _, d := range n.Decisions {
		for _, file := range d.Change.Files {
			names = append(names, file.Path)
		}
	}
	return sliceutil.SortedSet(names)
}

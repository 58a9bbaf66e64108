package overrides

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
)

// hideEverywhere takes the hidden changes out of the other lists too, unless an entry still cites them.
func (a *applier) hideEverywhere() {
	if len(a.hidden) == 0 {
		return
	}
	gone := map[ref]bool{}
	for one := range a.hidden {
		gone[one.ref] = one.ref != ref{}
	}
	keepListed(gone, a.Release)
	a.Release = without(a.Release, gone)
}

// WithoutHidden returns what the diff says of several releases, without the changes that are hidden in one of them.
func WithoutHidden(net changelog.Release, releases []changelog.Release) changelog.Release {
	gone := map[ref]bool{}
	for _, release := range releases {
		for _, omission := range release.Omitted {
			for _, r := range refsOf(omission.Refs) {
				gone[r] = gone[r] || omission.Reason == Hidden && r != ref{}
			}
		}
	}
	for _, release := range releases {
		keepListed(gone, release)
	}
	return without(net, gone)
}

// keepListed takes out of gone the changes that an entry of the release cites.
func keepListed(gone map[ref]bool, release changelog.Release) {
	for _, entry := range release.Entries {
		for _, r := range refsOf(entry.Refs) {
			gone[r] = false
		}
	}
}

func without(release changelog.Release, gone map[ref]bool) changelog.Release {
	release.Highlights = withoutRefs(release.Highlights, gone,
		func(h *changelog.Highlight) *changelog.Refs { return &h.Refs })
	release.Interface = withoutRefs(release.Interface, gone,
		func(c *changelog.InterfaceChange) *changelog.Refs { return &c.Refs })
	release.Dependencies = withoutRefs(release.Dependencies, gone,
		func(d *changelog.Dependency) *changelog.Refs { return &d.Refs })
	return release
}

// withoutRefs drops the items that come only from changes that are gone, and the others' references to those.
func withoutRefs[T any](items []T, gone map[ref]bool, refsIn func(*T) *changelog.Refs) []T {
	kept := items[:0:0]
	for _, item := range items {
		refs := refsIn(&item)
		cited := len(refs.PRs) + len(refs.Commits)
		refs.PRs = slices.DeleteFunc(slices.Clone(refs.PRs), func(pr int) bool { return gone[ref{pr: pr}] })
		refs.Commits = slices.DeleteFunc(slices.Clone(refs.Commits), func(id string) bool { return gone[ref{commit: id}] })
		if cited == 0 || len(refs.PRs)+len(refs.Commits) > 0 {
			kept = append(kept, item)
		}
	}
	return kept
}

package next

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// usualStep returns the size of a plan that the project keeps to, or else that of nearly all its last releases.
func (r *Repository) usualStep(
	ctx context.Context, c *Component, plan versionfiles.Plan, changes Changes,
) (changelog.Bump, error) {
	const patchesSeen, minorsSeen = 8, 5
	previous := c.Previous.Version
	if !previous.Numbered() || previous.Major() > 0 && !slices.ContainsFunc(changes.Generated, gate.IsGuess) {
		return 0, nil
	}
	sections := sync.OnceValue(func() []changelog.Notes { return r.sectionsOf(c) })
	bump, deciding := changes.LargestBump(changes.EntriesForBump())
	if bump == changelog.Minor && sliceutil.All(deciding, gate.IsGuess) && plansPatch(sections(), previous) {
		return changelog.Patch, nil
	}
	if plan.Kept {
		return changelog.Bump(version.Step(previous, plan.Version)), nil
	}
	stable := sliceutil.Filter(c.Releases,
		func(tag history.Tag) bool { return tag.Version.Stable() && tag.Version.Compare(previous) <= 0 })
	patches := func(last int) (count int) {
		for i := len(stable) - last; i < len(stable); i++ {
			if stable[i].Version.SameLine(stable[i-1].Version) {
				count++
			}
		}
		return count
	}
	switch {
	// To Cargo, 0.4 breaks with 0.3, so a crate that makes patch releases puts its features in them.
	case previous.Major() == 0 && c.IsCrate() && len(stable) > minorsSeen && patches(minorsSeen) > 0:
		return changelog.Patch, nil
	case len(stable) > minorsSeen && patches(minorsSeen) == 0:
		return changelog.Minor, nil
	case len(stable) <= minorsSeen:
		return 0, nil
	}
	if bump != changelog.Minor {
		return 0, nil
	}
	if (len(stable) <= patchesSeen || patches(patchesSeen) < patchesSeen-1) && !addsInPatches(c, sections()) {
		return 0, nil
	}
	// Patch releases from other branches say nothing of this one.
	last := stable[max(len(stable)-patchesSeen, 0):]
	own, err := r.notes.History.Contained(ctx, last, c.Unreleased.To.Commit)
	if len(own) < len(last) {
		return 0, err
	}
	return changelog.Patch, err
}

func (r *Repository) sectionsOf(c *Component) []changelog.Notes {
	file, _ := changelogfile.Of(r.notes.Workspace, c.Component, "") // Load has read it
	document, err := changelogfile.Parse(file)
	if err != nil {
		return nil
	}
	return document.All()
}

// plansPatch reports whether people have written the next release's notes under a patch version, as in
// "1.2.1 (Unreleased)", and under no other.
func plansPatch(sections []changelog.Notes, previous version.Version) bool {
	written := sliceutil.Filter(sections, func(s changelog.Notes) bool {
		return !s.Blank && version.Parse(s.Planned).Compare(previous) > 0
	})
	return len(written) == 1 && version.Parse(written[0].Planned).SameLine(previous)
}

// addsInPatches reports whether most of the changelog's last releases that added something were patches.
func addsInPatches(c *Component, sections []changelog.Notes) bool {
	const seen = 5
	adding, patches := 0, 0
	for _, section := range sections {
		v := version.Parse(section.Release.Version)
		adds := slices.ContainsFunc(section.Items, func(item changelog.Item) bool { return item.Kind == changelog.Added })
		if _, released := c.Release(v); adds && released && v.Stable() && adding < seen {
			if adding++; v.IsPatch() {
				patches++
			}
		}
	}
	return patches > seen/2
}

// followHabit lets the project's usual step decide between patch and minor where only wording suggests either.
// Under 0.x, where no rule says that a feature needs a minor release, it does so for any feature.
func (d *decision) followHabit(next *Version) {
	mayAdd := func(entry changelog.Entry) bool { return gate.IsGuess(entry) && entry.Kind == changelog.Changed }
	onlyAdds := func(entry changelog.Entry) bool {
		return !entry.Breaking && entry.Bump == 0 && entry.Kind != changelog.Removed
	}
	open := next.Guessed || version.Parse(d.Previous).Major() == 0 && sliceutil.All(next.Deciding, onlyAdds)
	if d.Usual == changelog.Patch && next.Bump == changelog.Minor && open ||
		d.Usual == changelog.Minor && next.Bump == changelog.Patch && slices.ContainsFunc(next.Deciding, mayAdd) {
		next.Bump, next.Deciding, next.Guessed = d.Usual, nil, next.Guessed || d.Usual == changelog.Minor
		next.reason = fmt.Sprintf("the project's files or its last releases point to a %s release", d.Usual)
	}
}

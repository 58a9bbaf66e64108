package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/fragments"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// nextStable chooses the version for unreleased changes, or refuses. It leaves Tag and Findings empty.
func (g Checker) nextStable(ctx context.Context, c Candidate, n *release.Notes, atLeast changelog.Bump) (Next, error) {
	next := Next{Component: n.Release.Component, Current: c.Previous}
	if asked, by := g.releaseAs(c, n); asked.Numbered() {
		next.Version, next.Bump = asked.Text, bumpBetween(c.Previous, asked)
		next.reason = fmt.Sprintf("%s asks for %s in a Release-As footer", by.Name(), asked.Text)
		return next, nil
	}
	entries, from, tool := c.entriesForBump(), decisions(n.Decisions), n.Scope.Written.Tool
	hint := "`relnotes explain` shows what was left out"
	// With changesets, a change that has no fragment is never released by itself.
	if from.hasFragments() || tool == fragments.Changesets {
		entries, hint = from.declared(entries), "no changeset is pending"
	}
	if len(entries) == 0 && atLeast == 0 {
		return next, fmt.Errorf("%w; %s", ErrNothingToRelease, hint)
	}
	next.ChoresOnly = atLeast == 0 && sliceutil.All(entries, from.isChore)
	if next.Bump, next.Deciding = c.largestBump(entries); atLeast > next.Bump {
		next.Bump, next.Deciding = atLeast, nil
	}
	switch {
	case c.Previous == "":
		next.Bump, next.Deciding, next.reason = 0, nil, "this is the first release"
	case c.Scheme.Calendar():
		next.reason = "the versions follow the calendar"
	default:
		next.Guessed = next.Deciding != nil && sliceutil.All(next.Deciding, isGuess)
	}
	wanted, err := g.nextUntakenVersion(c, n.Range.Component, next)
	if err != nil {
		return next, err
	}
	wanted, err = g.atLeastPrereleased(ctx, n.Range, wanted)
	next.Version = wanted.Text
	return next, err
}

// releaseAs returns the version in the newest Release-As footer that has not had its release.
func (g Checker) releaseAs(c Candidate, n *release.Notes) (version.Version, *history.Change) {
	for _, d := range n.Decisions {
		elsewhere := d.Omitted == notes.OutsideComponent && len(d.Change.Files) > 0
		if d.ReleaseAs == "" || elsewhere || d.Change.Excluded != nil {
			continue
		}
		asked := version.Parse(d.ReleaseAs)
		if _, released := n.Range.Component.Release(asked); released {
			continue
		}
		if _, _, ok := version.SplitTag(c.tag(asked.Text)); ok && asked.Compare(version.Parse(c.Previous)) > 0 {
			return asked, d.Change
		}
		g.Log.Warnf("the Release-As footer of %s is ignored: %s is not a version above the last release",
			d.Change.Name(), d.ReleaseAs)
	}
	return version.Version{}, nil
}

// bumpBetween is zero for a first release.
func bumpBetween(previous string, next version.Version) changelog.Bump {
	switch from := version.Parse(previous); {
	case previous == "":
		return 0
	case from.Major() != next.Major():
		return changelog.Major
	case from.Minor() != next.Minor():
		return changelog.Minor
	default:
		return changelog.Patch
	}
}

// nextUntakenVersion raises the previous version, unless a tag on another branch has taken the
// result: a maintenance branch can only have patches.
func (g Checker) nextUntakenVersion(c Candidate, component *history.Component, next Next) (version.Version, error) {
	previous := version.Parse(c.Previous)
	if c.Previous != "" && c.Scheme.Calendar() {
		return c.Scheme.Next(previous, version.Part(next.Bump), g.Now()), nil
	}
	core, err := c.Policy.Next(c.Previous, []changelog.Entry{{Bump: next.Bump}})
	if err != nil {
		return previous, fmt.Errorf("%w; choose the version yourself", err)
	}
	wanted := c.spell(core)
	taken, ok := highestInLine(component, wanted)
	if !ok {
		return wanted, nil
	}
	if c.Previous != "" {
		if taken, ok = highestInLine(component, previous); !ok { // previous is a prerelease
			return wanted, nil
		}
	}
	for _, entry := range next.Deciding {
		if next.Bump > changelog.Patch && (entry.Breaking || entry.Bump == changelog.Major) {
			return wanted, report.Refusef("%s is a breaking change and needs %s, but that line has been released from "+
				"another branch; revert it, or choose the version yourself",
				nameEntry(entry, c.Links), c.tag(wanted.Text))
		}
	}
	return c.Scheme.Next(taken.Version, version.Patch, g.Now()), nil
}

// highestInLine returns the highest stable release with the same major and minor version.
func highestInLine(component *history.Component, of version.Version) (history.Tag, bool) {
	for _, tag := range slices.Backward(component.Releases) {
		if tag.Version.Stable() && tag.Version.SameLine(of) {
			return tag, true
		}
	}
	return history.Tag{}, false
}

// atLeastPrereleased raises a version to that of an existing prerelease: after 2.0.0-rc.1 comes 2.0.0, even if the
// changes alone would fit in 1.5.0.
func (g Checker) atLeastPrereleased(
	ctx context.Context, r history.Range, stable version.Version,
) (version.Version, error) {
	higher := slices.DeleteFunc(slices.Clone(r.Component.Releases), func(tag history.Tag) bool {
		return tag.Version.Compare(stable) <= 0
	})
	contained, err := g.History.Contained(ctx, higher, r.To.Commit)
	for _, tag := range contained {
		if _, released := highestInLine(r.Component, tag.Version); !released {
			stable = r.Component.Scheme().Final(tag.Version)
		}
	}
	return stable, err
}

package next

import (
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// stable returns the release that the changes call for, without its Tag, or refuses.
func (d *decision) stable(atLeast changelog.Bump) (next Version, err error) {
	if asked, by := d.releaseAs(); asked.Numbered() {
		reason := fmt.Sprintf("%s asks for %s in a Release-As footer", by.Name(), asked.Text)
		return Version{Version: asked.Text, Bump: d.bumpTo(asked), reason: reason}, nil
	}
	if asked, err := d.configured(); err != nil || asked.Numbered() {
		reason := manifest.ReleasePleaseConfig + " asks for it"
		return Version{Version: asked.Text, Bump: d.bumpTo(asked), reason: reason}, err
	}
	entries, err := d.counted()
	if err == nil && d.allHidden(entries) {
		d.result.ChoresOnly = true
		err = fmt.Errorf("%w but types that release-please hides", ErrNothingToRelease)
	}
	if err != nil && atLeast == 0 {
		return next, err
	}
	next.ChoresOnly = atLeast == 0 && d.Versioning.Strategy == "" && sliceutil.All(entries, d.Decisions.isChore)
	next.Bump, next.Deciding = d.LargestBump(entries)
	if step := d.configuredStep(next); step != next.Bump {
		next.Bump, next.reason = step, "that is the step that "+manifest.ReleasePleaseConfig+" gives these changes"
	}
	if atLeast > next.Bump {
		next.Bump, next.Deciding = atLeast, nil
	}
	switch {
	case d.Previous == "":
		next.Bump, next.Deciding, next.reason = 0, nil, "this is the first release"
	case d.Scheme.Calendar():
		next.reason = "the versions follow the calendar"
	default:
		next.Guessed = next.Deciding != nil && sliceutil.All(next.Deciding, gate.IsGuess)
		if atLeast == 0 && d.Versioning.Strategy == "" {
			d.followHabit(&next)
		}
	}
	wanted, err := d.untaken(next)
	if next.Guessed && next.Bump > changelog.Patch && wanted.SameLine(version.Parse(d.Previous)) && wanted.IsPatch() {
		next.reason = fmt.Sprintf("the next %s version has been released from another branch", next.Bump)
	}
	// After 2.0.0-rc.1 comes 2.0.0, even if the changes alone would fit in 1.5.0.
	for _, tag := range d.Prereleases {
		if _, released := highestInLine(d.Component, tag.Version); !released && tag.Version.Compare(wanted) > 0 {
			wanted = d.Scheme.Final(tag.Version)
		}
	}
	next.Version = wanted.Text
	return next, err
}

// followPlan returns next's version, or the higher one that people have written into the files.
func (d *decision) followPlan(next *Version) version.Version {
	wanted, planned, where := version.Parse(next.Version), d.Planned, "the component's files have "
	if d.Prepared.Numbered() {
		if d.Pre == "" { // it is taken as it stands
			return wanted
		}
		planned, where = d.Prepared, "the changelog has "
	}
	if !planned.Numbered() {
		return wanted
	}
	final := planned
	if !planned.Stable() {
		final = d.Scheme.Final(planned)
	}
	// Another branch has taken a version if it has released that one, or its line where this branch is on an earlier.
	taken, hasLine := highestInLine(d.Component, final)
	isTaken := hasLine && (taken.Version.Compare(final) >= 0 || !final.SameLine(version.Parse(d.Previous)))
	if isTaken || final.Compare(wanted) <= 0 || final.SameNumbers(wanted) {
		return wanted
	}
	next.Bump, next.Guessed, next.reason = max(next.Bump, d.bumpTo(final)), false, where+planned.Text
	return final
}

// releaseAs returns the version in the newest Release-As footer that has not had its release.
func (d *decision) releaseAs() (version.Version, *history.Change) {
	for _, one := range d.Decisions {
		elsewhere := one.Omitted == notes.OutsideComponent && len(one.Change.Files) > 0
		if one.ReleaseAs == "" || elsewhere || one.Change.Excluded != nil {
			continue
		}
		asked := version.Parse(one.ReleaseAs)
		if _, released := d.Component.Release(asked); released {
			continue
		}
		if _, _, ok := version.SplitTag(d.Tag(asked.Text)); ok && asked.Compare(version.Parse(d.Previous)) > 0 {
			return asked, one.Change
		}
		d.warnings = sliceutil.AppendNew(d.warnings, fmt.Sprintf(
			"the Release-As footer of %s is ignored: %s is not a version above the last release",
			one.Change.Name(), one.ReleaseAs))
	}
	return version.Version{}, nil
}

// untaken raises the previous version, unless a tag on another branch has taken the
// result: a maintenance branch can only have patches.
func (d *decision) untaken(next Version) (version.Version, error) {
	previous := version.Parse(d.Previous)
	if d.Previous != "" && d.Scheme.Calendar() {
		return d.Scheme.Next(previous, version.Part(next.Bump), d.Today), nil
	}
	core, err := d.Policy.Next(d.Previous, []changelog.Entry{{Bump: next.Bump}})
	if err != nil {
		return previous, fmt.Errorf("%w; choose the version yourself", err)
	}
	wanted := d.Spell(core)
	taken, ok := highestInLine(d.Component, wanted)
	if !ok {
		return wanted, nil
	}
	if d.Previous != "" {
		if taken, ok = highestInLine(d.Component, previous); !ok { // previous is a prerelease
			return wanted, nil
		}
	}
	for _, entry := range next.Deciding {
		if next.Bump > changelog.Patch && (entry.Breaking || entry.Bump == changelog.Major) {
			return wanted, report.Refusef("%s is a breaking change and needs %s, but that line has been released from "+
				"another branch; revert it, or choose the version yourself",
				gate.NameEntry(entry, d.Links), d.Tag(wanted.Text))
		}
	}
	return d.Scheme.Next(taken.Version, version.Patch, d.Today), nil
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

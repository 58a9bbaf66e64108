package next

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// configured returns the version that release-please's config names, until that has been released.
func (d *decision) configured() (version.Version, error) {
	if setting := d.Versioning.Unsupported; setting != "" {
		return version.Version{}, fmt.Errorf("%s has %s, which relnotes can't follow; remove that, or name the version",
			manifest.ReleasePleaseConfig, setting)
	}
	asked := version.Parse(d.Versioning.ReleaseAs)
	if d.Previous == "" && len(d.Component.Releases) == 0 {
		asked = version.Parse(cmp.Or(asked.Text, d.Versioning.Initial))
	}
	if _, released := d.Component.Release(asked); released || asked.Compare(version.Parse(d.Previous)) <= 0 {
		return version.Version{}, nil
	}
	return asked, nil
}

// configuredStep returns the step that release-please takes for the changes. A policy in relnotes' own config
// decides what a break needs.
func (d *decision) configuredStep(next Version) changelog.Bump {
	v := d.Versioning
	breaks := slices.ContainsFunc(next.Deciding, func(e changelog.Entry) bool { return e.Breaking })
	declared := slices.ContainsFunc(next.Deciding, func(e changelog.Entry) bool { return e.Bump != 0 })
	switch {
	case v.Strategy == "" || next.Bump == 0:
	case v.Always() != 0:
		return changelog.Bump(v.Always())
	case version.Parse(d.Previous).Major() > 0 || declared:
	case breaks && !v.MinorForBreak && d.Policy == "":
		return changelog.Major
	case !breaks && v.PatchForFeature:
		return changelog.Patch
	}
	return next.Bump
}

// allHidden reports whether release-please would list none of the entries, and so make no release.
func (d *decision) allHidden(entries []changelog.Entry) bool {
	return d.Versioning.Strategy != "" && sliceutil.All(entries, func(entry changelog.Entry) bool {
		behind := d.Decisions.behind(entry)
		if behind == nil || behind.Written || entry.Breaking || entry.Bump != 0 || entry.Kind == changelog.Security {
			return false
		}
		typ := classify.ParseTitle(behind.Change.Title).Type
		return typ != "" && !sliceutil.ContainsFold(d.Versioning.Shown, typ) &&
			entry.Kind != changelog.Added && entry.Kind != changelog.Fixed || typ == "" && d.Decisions.isChore(entry)
	})
}

// configuredStage returns the name of the prereleases that release-please makes, or "".
func configuredStage(v manifest.Versioning, latest version.Version) string {
	if !v.Prerelease {
		return ""
	}
	if latest.Stable() {
		return v.Stage
	}
	return cmp.Or(v.Stage, latest.Stage())
}

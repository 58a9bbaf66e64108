package next

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

var prereleaseName = lazyre.New(`^[A-Za-z][A-Za-z-]*$`)

// stage returns the name of the prerelease to make, or "". changesets is in pre mode until `changeset pre exit`.
func (f Facts) stage(asked string) string {
	if asked == "" && prereleaseName().MatchString(f.PreMode) {
		return f.PreMode
	}
	return asked
}

// lastPrerelease returns the branch's last one with the name that is asked for, or the zero value.
func (f Facts) lastPrerelease(asked string) history.Tag {
	for _, tag := range slices.Backward(f.Prereleases) {
		if stage := f.stage(asked); stage != "" && strings.EqualFold(tag.Version.Stage(), stage) {
			return tag
		}
	}
	return history.Tag{}
}

// repeatsPrerelease returns ErrNothingToRelease if nothing since the last prerelease calls for
// another. The changes since the last stable release would call for one each time.
func (d *decision) repeatsPrerelease() error {
	if d.SincePrerelease == nil {
		return nil
	}
	since := decision{Facts: Facts{Component: d.Component, Changes: *d.SincePrerelease}}
	if _, err := since.stable(0); !errors.Is(err, ErrNothingToRelease) {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrNothingToRelease, d.unchangedSince(d.lastPrerelease(d.Pre)))
}

func (d *decision) unchangedSince(last history.Tag) string {
	step := "leave out --pre"
	if d.Versioning.Prerelease {
		step = `turn off "prerelease" in ` + manifest.ReleasePleaseConfig
	} else if d.PreMode != "" {
		step = "run `changeset pre exit`"
	}
	return fmt.Sprintf("nothing has changed since %s; %s for the release itself", last.Name, step)
}

// prerelease returns the next one of stable, or stable itself if none is asked for. It refuses one
// that would go back a stage, or only repeat the last of its channel.
func (d *decision) prerelease(stable version.Version) (string, error) {
	stage := d.stage(d.Pre)
	if stage != "" && !prereleaseName().MatchString(stage) {
		return "", fmt.Errorf("%q can't name a prerelease; "+
			"give --pre a word such as rc or beta, and it is numbered for you", stage)
	}
	if stage == "" || !stable.Stable() { // a Release-As footer may name it in full
		return stable.Text, nil
	}
	next := d.Scheme.Prerelease(stable, stage)
	if next.Stable() {
		return "", fmt.Errorf("%q marks a finished release, not a prerelease; give --pre a word such as rc or beta",
			stage)
	}
	for _, last := range slices.Backward(d.Component.Releases) {
		sameChannel := last.Version.Stage() == next.Stage() || last.Version.Staged() && next.Staged()
		switch {
		case !last.Version.LeadsTo(stable) || !sameChannel:
			continue
		case next.Compare(last.Version) <= 0:
			return "", report.Refusef("%s would come before %s, which exists; give --pre a later name",
				d.Tag(next.Text), last.Name)
		case last.Commit == d.Head && strings.EqualFold(last.Version.Stage(), next.Stage()):
			return "", report.Refusal(d.unchangedSince(last))
		}
		break
	}
	// A prerelease that has a section and no tag keeps its number, and takes in what has come since.
	for _, written := range append(slices.Clone(d.Sections), d.Prepared.Text) {
		if v := version.Parse(written); v.LeadsTo(stable) && v.Stage() == next.Stage() && v.Compare(next) > 0 {
			next = v
		}
	}
	return next.Text, nil
}

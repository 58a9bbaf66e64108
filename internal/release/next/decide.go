// Package next decides which components are released, and with which versions.
package next

import (
	"errors"
	"fmt"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ErrNothingToRelease is the answer for a component with no changes that call for a release.
const ErrNothingToRelease = report.Refusal("there is nothing to release")

// Facts are all that one component's version depends on.
type Facts struct {
	Component *history.Component
	// Changes are those since the branch's last release, up to the commit Head.
	Changes
	Head string
	// PreMode is the prerelease's name while changesets is in pre mode.
	PreMode string
	// Prereleases are those since the last release that Head contains, lowest first.
	Prereleases []history.Tag
	// SincePrerelease are the changes since the last of them with the name that is asked for, or nil.
	SincePrerelease *Changes
	// Prepared has a section and no tag. Planned is in the component's files, perhaps as 1.3.0-dev.
	Prepared, Planned version.Version
	// Usual is the step that the project is likely to take where only wording tells, or zero.
	Usual changelog.Bump
	// Group is one of the components that share its version, the same for all of them, or nil.
	Group *history.Component
	// Link is like Group, for those whose releases go on from the highest version among them, LinkedFrom.
	Link       *history.Component
	LinkedFrom version.Version
	// Dependents, if set, returns the components whose ranges don't allow a version.
	Dependents func(version.Version) []versionfiles.Dependent
}

// Request is what the user asks for.
type Request struct {
	// Named is the version that a person chose, or zero.
	Named version.Version
	// Pre, such as "rc", asks for prereleases.
	Pre string
	// AtLeast releases the components whatever their changes are.
	AtLeast changelog.Bump
	// SkipChores lets a component that has only chores wait.
	SkipChores bool
	Severities finding.Severities
	// Today is for calendar versions.
	Today time.Time
}

// Version is the decision for one component.
type Version struct {
	Component string `json:"component"`
	// Current is empty before the first release. Neither version has a "v".
	Current string `json:"current"`
	// Version and Tag are empty if the component is not released, and Nothing then says why.
	Version string `json:"version"`
	Tag     string `json:"tag"`
	Nothing error  `json:"-"`
	// Bump is what the changes need, and Deciding those that need it. A first release has neither.
	Bump     changelog.Bump    `json:"bump"`
	Deciding []changelog.Entry `json:"-"`
	// Guessed is set if no label, type, fragment or written heading backs the bump.
	Guessed bool `json:"-"`
	// ChoresOnly is set if every change is a dependency bump, or has the type chore or build.
	ChoresOnly bool `json:"-"`
	// RaisedBy are the packages whose new versions its ranges did not allow.
	RaisedBy []Raise `json:"-"`
	// Findings are the gate's for that version.
	Findings []finding.Finding `json:"-"`
	// reason says what chose the version, where the size of the changes did not.
	reason   string
	warnings []string
}

// Raise is a package of another component that gets a new version.
type Raise struct {
	Package string
	Of      *history.Component
}

// decision is one component's version while it may still rise.
type decision struct {
	Facts
	Request
	result Version
	// step is the bump that its changes and dependencies call for. Following a group, the version may rise by more.
	step     changelog.Bump
	raisedBy []Raise
	warnings []string
}

// Decide returns a version for each of the facts. It reads nothing else, and changes nothing.
func Decide(all []Facts, request Request) ([]Version, error) {
	ds := make([]*decision, len(all))
	for i, facts := range all {
		ds[i] = &decision{Facts: facts, Request: request}
		if request.Named.Text != "" {
			ds[i].take(request.Named, "")
		} else if err := ds[i].decideAlone(); err != nil {
			return nil, ds[i].blame(err, len(all))
		}
	}
	for again := request.Named.Text == ""; again; {
		err := alignGroups(ds)
		if err == nil {
			alignLinked(ds)
			again, err = raiseDependents(ds)
		}
		if err != nil {
			return nil, err
		}
	}
	versions := make([]Version, len(ds))
	for i, d := range ds {
		versions[i] = d.finish()
	}
	return versions, nil
}

func (d *decision) released() bool { return d.result.Tag != "" }

func (d *decision) version() version.Version { return version.Parse(d.result.Version) }

// blame names the component where there are several.
func (d *decision) blame(err error, components int) error {
	if components > 1 {
		return fmt.Errorf("%s: %w", d.Component.Flag(), err)
	}
	return err
}

// decideAlone leaves other components out of account.
func (d *decision) decideAlone() error {
	err := d.repeatsPrerelease()
	if err == nil {
		err = d.raise(d.AtLeast)
	}
	switch {
	case errors.Is(err, ErrNothingToRelease):
		d.result.Nothing = err
	case err != nil:
		return err
	case d.result.ChoresOnly && d.SkipChores:
		d.result, d.step = Version{ChoresOnly: true, Nothing: fmt.Errorf("%w but chores", ErrNothingToRelease)}, 0
	}
	if d.Pre == "" && d.Prepared.Numbered() && d.Prepared.Compare(d.version()) > 0 {
		d.take(d.Prepared, d.Component.TagFor(d.Prepared.Text)+" is prepared already")
	}
	return nil
}

// raise gives the component the version that its changes call for, with at least that step. It never lowers one.
func (d *decision) raise(atLeast changelog.Bump) error {
	own, err := d.stable(atLeast)
	if err == nil {
		d.step = max(d.step, own.Bump)
		own.Version, err = d.prerelease(d.followPlan(&own))
	}
	if err == nil && version.Parse(own.Version).Compare(d.version()) > 0 {
		own.Tag = d.Component.TagFor(own.Version)
		d.result = own
	}
	return err
}

// take gives the component a version that was chosen for it.
func (d *decision) take(v version.Version, reason string) {
	if v.Text == d.result.Version {
		return
	}
	d.result.Version, d.result.Tag, d.result.Nothing = v.Text, d.Component.TagFor(v.Text), nil
	d.result.Bump, d.result.Guessed, d.result.reason = max(d.result.Bump, d.bumpTo(v)), false, reason
}

// bumpTo is zero for a first release, and for one that only finishes a prerelease.
func (d *decision) bumpTo(v version.Version) changelog.Bump {
	if previous := version.Parse(d.Previous); previous.Numbered() && !previous.SameNumbers(v) {
		return changelog.Bump(version.Step(previous, v))
	}
	return 0
}

func (d *decision) finish() Version {
	v := d.result
	v.Component, v.Current, v.RaisedBy, v.warnings = d.Component.Name, d.Previous, d.raisedBy, d.warnings
	if candidate := d.Candidate; d.released() {
		candidate.Version = v.Version
		v.Findings = gate.Gate(candidate, d.Severities)
	}
	return v
}

package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/version"
)

// publication is the release that is wanted.
type publication struct {
	history.Target
	forge link.Kind
	name  string
	notes Notes
	draft bool
	// replace discards what people wrote in the body.
	replace bool
	// rolling is set for the draft of a version that has no tag yet.
	rolling *draftMark
	// continues reports whether a rolling draft has become this release. It may be nil.
	continues func(draftMark) bool
	// nearbyTags are those that such a draft is likely to have.
	nearbyTags []string
}

// plan is the change that a publication makes.
type plan struct {
	forge link.Kind
	// before has no ID if there is no release yet.
	before, after forge.Release
	latest        bool
	// cut counts the entries that did not fit.
	cut int
	// duplicates are rolling drafts to delete.
	duplicates []forge.Release
}

// planOn works out the change from what the forge has.
func (p publication) planOn(ctx context.Context, releases forge.Releases) (plan, error) {
	published, err := releases.PublishedRelease(ctx, p.Tag.Name)
	if err != nil {
		return plan{}, err
	}
	if published.ID != 0 {
		return p.plan(published, nil)
	}
	recent, err := releases.RecentReleases(ctx, append(p.nearbyTags, p.Tag.Name))
	if err != nil {
		return plan{}, err
	}
	found, err := p.existingAmong(ctx, releases, recent)
	if err != nil {
		return plan{}, err
	}
	found, duplicates := p.withoutDuplicates(found)
	before, err := p.choose(found)
	if err != nil {
		return plan{}, err
	}
	change, err := p.plan(before, recent)
	change.duplicates = duplicates
	return change, err
}

// plan starts from the existing release, if any. others are needed only to choose Latest.
func (p publication) plan(before forge.Release, others []forge.Release) (_ plan, err error) {
	published := before.ID != 0 && !before.Draft
	if published && p.rolling != nil {
		return plan{}, report.Refusef("%s is already published; run `git fetch --tags`", p.Tag.Name)
	}
	var written forge.Frame
	if !p.replace {
		if written, err = forge.FrameOf(before.Body); err != nil {
			return plan{}, fmt.Errorf("the release %s: %w", p.Tag.Name, err)
		}
	}
	change, limits := plan{forge: p.forge, before: before, after: before}, forge.LimitsOf(p.forge)
	after := &change.after
	if p.rolling != nil {
		written.Mark, after.Target = p.rolling.String(), p.rolling.commit
	}
	if after.Body, change.cut, err = p.notes.Fit(limits.ReleaseBody, written.Around); err != nil {
		return plan{}, fmt.Errorf("the notes of %s: %w", p.Tag.Name, err)
	}
	if forge.UnixLines(after.Body) == forge.UnixLines(before.Body) {
		after.Body = before.Body
	}
	// What a person has set stays: the title, a draft's prerelease mark, and every mark of a published release.
	after.Tag, after.Name = p.Tag.Name, cmp.Or(p.updatedTitle(before), p.name)
	if !published {
		after.Draft = p.draft
		after.Prerelease = limits.Prereleases && (markedByHand(before) || !p.Tag.Version.Stable())
		change.latest = limits.Latest && p.Component.Main && !after.Draft && !after.Prerelease && p.isHighest(others)
	}
	return change, nil
}

// markedByHand reports whether a release is marked as a prerelease although its tag names none.
func markedByHand(r forge.Release) bool {
	_, v, ok := version.SplitTag(r.Tag)
	return r.Prerelease && (!ok || v.Stable())
}

// updatedTitle is the title of a release, with this version in place of the one that a rolling draft had.
func (p publication) updatedTitle(r forge.Release) string {
	if _, old, ok := version.SplitTag(r.Tag); ok && r.Tag != p.Tag.Name {
		return strings.Replace(r.Name, old.Text, p.Tag.Version.Text, 1)
	}
	return r.Name
}

// isHighest also looks at the forge's releases, since the clone may lack newer tags.
func (p publication) isHighest(others []forge.Release) bool {
	outranks := func(v version.Version) bool { return v.Stable() && v.Compare(p.Tag.Version) > 0 }
	prefixes := p.Component.Prefixes()
	for _, release := range others {
		prefix, v, ok := version.SplitTag(release.Tag)
		if ok && !release.Draft && !release.Prerelease && slices.Contains(prefixes, prefix) && outranks(v) {
			return false
		}
	}
	return !slices.ContainsFunc(p.Component.Releases, func(tag history.Tag) bool { return outranks(tag.Version) })
}

func (p plan) changes() bool {
	p.after.Target = "" // the forge does not tell it, and the body has it too
	return p.after != p.before
}

// String says what the plan does, such as "create the release v1.2.0, as Latest".
func (p plan) String() string {
	if len(p.duplicates) > 0 {
		count := report.Count(len(p.duplicates), "duplicate draft", "duplicate drafts")
		p.duplicates = nil
		return "delete " + count + "; " + p.String()
	}
	verb, noun, badge := "update", "release", ""
	switch {
	case !p.changes():
		return "nothing to change in " + p.after.Tag
	case p.before.ID == 0:
		verb = "create"
	case p.before.Draft && !p.after.Draft:
		verb = "publish the draft of"
	}
	if p.after.Prerelease {
		noun = "prerelease"
	}
	if p.before.ID != 0 && p.before.Tag != p.after.Tag {
		badge = " (was " + p.before.Tag + ")"
	}
	if p.after.Draft {
		badge += ", as a draft"
	} else if p.latest {
		badge += ", as Latest"
	}
	return fmt.Sprintf("%s the %s %s%s", verb, noun, p.after.Tag, badge)
}

// apply writes the release, if it changes, and returns it as the forge has it.
func (p plan) apply(ctx context.Context, releases forge.Releases) (forge.Release, error) {
	for _, duplicate := range p.duplicates {
		if err := releases.DeleteDraft(ctx, duplicate); err != nil {
			return forge.Release{}, err
		}
	}
	switch {
	case !p.changes():
		return p.before, nil
	case p.before.ID != 0 && p.before.Draft == p.after.Draft:
		return releases.UpdateRelease(ctx, p.after)
	}
	return releases.SaveRelease(ctx, p.after, p.latest)
}

// diff shows the change to the body.
func (p plan) diff() string {
	lines := func(body string) string {
		if body == "" {
			return ""
		}
		return strings.TrimSuffix(forge.UnixLines(body), "\n") + "\n"
	}
	tag := p.after.Tag
	return udiff.Unified(tag+" on "+p.forge.Name(), tag+" after publish", lines(p.before.Body), lines(p.after.Body))
}

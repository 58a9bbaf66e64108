package ship

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/relnotes/relnotes/ghsource"
)

// maxBody is in bytes, which is safe however GitHub counts its 125,000 characters.
const maxBody = 125_000

// Publication is the GitHub Release that is wanted.
type Publication struct {
	// Tag is on Commit in the clone that the notes come from.
	Tag, Commit       string
	Name              string
	Notes             Notes
	Draft, Prerelease bool
	// Replace discards what people wrote in the body.
	Replace bool
	// Latest is set if the clone knows no reason to withhold that badge.
	Latest bool
	// Outranks reports whether a tag that GitHub has released is a higher version of the same component.
	Outranks func(tag string) bool
}

// Plan is the change that a Publication makes.
type Plan struct {
	// Before has no ID if there is no release yet.
	Before, After ghsource.Release
	Latest        bool
	// Cut counts the entries that did not fit.
	Cut int
}

// Plan works out the change from the repository's releases.
func (p Publication) Plan(existing []ghsource.Release) (Plan, error) {
	before, err := releaseFor(p.Tag, existing)
	if err != nil {
		return Plan{}, err
	}
	var written frame
	if !p.Replace {
		if written, err = frameOf(before.Body); err != nil {
			return Plan{}, fmt.Errorf("the release %s: %w", p.Tag, err)
		}
	}
	plan := Plan{Before: before, After: before}
	after := &plan.After
	if after.Body, plan.Cut, err = p.Notes.Fit(maxBody, written.around); err != nil {
		return Plan{}, fmt.Errorf("the notes of %s: %w", p.Tag, err)
	}
	if unixLines(after.Body) == unixLines(before.Body) {
		after.Body = before.Body
	}
	// What a person has set stays: the title, a prerelease mark, and being published.
	after.Tag, after.Name = p.Tag, cmp.Or(before.Name, p.Name)
	after.Prerelease = p.Prerelease || before.Prerelease
	after.Draft = p.Draft && (before.ID == 0 || before.Draft)
	plan.Latest = p.Latest && !after.Draft && !after.Prerelease && !slices.ContainsFunc(existing, func(other ghsource.Release) bool {
		return !other.Draft && !other.Prerelease && p.Outranks(other.Tag)
	})
	return plan, nil
}

// releaseFor returns the tag's published release, else its draft, else the zero Release.
func releaseFor(tag string, releases []ghsource.Release) (ghsource.Release, error) {
	var drafts []ghsource.Release
	for _, release := range releases {
		switch {
		case release.Tag != tag:
		case !release.Draft:
			return release, nil
		default:
			drafts = append(drafts, release)
		}
	}
	if len(drafts) > 1 {
		return ghsource.Release{}, fmt.Errorf("%d drafts have the tag %s; delete all but one on GitHub", len(drafts), tag)
	}
	return cmp.Or(drafts...), nil
}

// CheckTag refuses a tag that GitHub lacks, since GitHub would make it on the
// default branch, and one that is on another commit there.
func CheckTag(ctx context.Context, github *ghsource.Client, tag, commit string) error {
	switch pushed, err := github.TagCommit(ctx, tag); {
	case err != nil:
		return err
	case pushed == "":
		return fmt.Errorf("the tag %s is not on GitHub; push it first: git push origin %[1]s", tag)
	case pushed != commit:
		return fmt.Errorf("the tag %s is on %.12s here but on %.12s on GitHub; get GitHub's with `git fetch --tags --force`, or push yours", tag, commit, pushed)
	}
	return nil
}

// Changes reports whether there is anything to write.
func (p Plan) Changes() bool { return p.After != p.Before }

// Apply writes the release, if it changes, and returns it as GitHub has it.
func (p Plan) Apply(ctx context.Context, github *ghsource.Client) (ghsource.Release, error) {
	if !p.Changes() {
		return p.Before, nil
	}
	return github.SaveRelease(ctx, p.After, p.Latest)
}

// Diff shows the change to the body.
func (p Plan) Diff() string {
	lines := func(body string) string {
		if body == "" {
			return ""
		}
		return strings.TrimSuffix(unixLines(body), "\n") + "\n"
	}
	return udiff.Unified(p.After.Tag+" on GitHub", p.After.Tag+" after publish", lines(p.Before.Body), lines(p.After.Body))
}

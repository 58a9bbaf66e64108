package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
)

// existingAmong returns the listed releases that have the tag, or are a rolling draft that this one continues.
func (p publication) existingAmong(
	ctx context.Context, releases forge.Releases, listed []forge.Release,
) (found []forge.Release, _ error) {
	matches := func(r forge.Release) bool { return r.Tag == p.Tag.Name || p.isContinued(r) }
	for _, candidate := range listed {
		if !matches(candidate) {
			continue
		}
		// The list lags: since then a person may have edited the draft, or published it.
		fresh, err := releases.RereadRelease(ctx, candidate)
		if err != nil {
			return nil, err
		}
		if matches(fresh) {
			found = append(found, fresh)
		}
	}
	return found, nil
}

func (p publication) isContinued(r forge.Release) bool {
	mark, ok := draftMarkIn(r.Body)
	return r.Draft && ok && p.continues != nil && p.continues(mark)
}

// choose prefers the release with the tag. With none, it returns one with no ID.
func (p publication) choose(found []forge.Release) (forge.Release, error) {
	tagged := sliceutil.Filter(found, func(r forge.Release) bool { return r.Tag == p.Tag.Name })
	switch {
	case len(tagged) > 1:
		return forge.Release{}, fmt.Errorf("%d drafts have the tag %s; delete all but one on %s",
			len(tagged), p.Tag.Name, p.forge.Name())
	case len(tagged) == 1:
		return tagged[0], nil
	case len(found) > 0:
		return found[0], nil
	}
	return forge.Release{}, nil
}

// withoutDuplicates sets apart the rolling drafts that simultaneous runs made for one branch.
// Those that a person has changed stay, or else the oldest, so that all runs agree on it.
func (p publication) withoutDuplicates(found []forge.Release) (kept, duplicates []forge.Release) {
	for _, r := range found {
		replaces := func(other forge.Release) bool {
			return sameBranch(r, other) && (other.ID < r.ID || !p.isUntouched(other))
		}
		if p.isUntouched(r) && slices.ContainsFunc(found, replaces) {
			duplicates = append(duplicates, r)
		} else {
			kept = append(kept, r)
		}
	}
	return kept, duplicates
}

func sameBranch(a, b forge.Release) bool {
	x, _ := draftMarkIn(a.Body)
	y, ok := draftMarkIn(b.Body)
	return ok && a.Draft && b.Draft && x.component == y.component && x.branch == y.branch
}

// isUntouched reports whether relnotes could write all of a release again.
func (p publication) isUntouched(r forge.Release) bool {
	written, err := forge.FrameOf(r.Body)
	return err == nil && strings.TrimSpace(written.Above+written.Below) == "" &&
		cmp.Or(p.updatedTitle(r), p.name) == p.name && !markedByHand(r) && !r.HasAssets
}

// apply carries out a plan. A forge can't refuse a second draft, so after making one it looks for another run's.
func (p publication) apply(ctx context.Context, releases forge.Releases, change plan) (forge.Release, error) {
	saved, err := change.apply(ctx, releases)
	if err != nil || p.rolling == nil || change.before.ID != 0 {
		return saved, err
	}
	if change, err = p.planOn(ctx, releases); err != nil || len(change.duplicates) == 0 {
		return saved, err
	}
	return change.apply(ctx, releases)
}

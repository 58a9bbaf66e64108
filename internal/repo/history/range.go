package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/git"
)

// Point is a commit and the name that a user knows it by.
type Point struct{ Name, Commit string }

// Range is the commits of one release: those that To contains and From does not.
type Range struct {
	Target
	// SameAs are the other tags of this release.
	SameAs []Tag
	// Previous is the release before. It is the zero value for a first release,
	// and where the user chose a From that is no release.
	Previous Tag
	// From is the zero value for a first release.
	From, To Point
	// read has the commits that were read to choose Previous, if any were.
	read *commitLog
}

// Unreleased reports whether the range has no version.
func (r Range) Unreleased() bool { return r.Tag.Version.Text == "" }

// Tagged reports whether the release's tag exists.
func (r Range) Tagged() bool { return r.Tag.Commit != "" }

// String gives the range as git would take it.
func (r Range) String() string {
	if r.From.Name == "" {
		return r.To.Name
	}
	return r.From.Name + ".." + r.To.Name
}

// Range finds where a release starts and ends. from and to, if not empty, are
// the user's own choice: a version of the component, or any revision.
func (h *History) Range(ctx context.Context, target Target, from, to string) (r Range, err error) {
	if h.Git.Shallow {
		return Range{}, ErrShallow
	}
	r = Range{Target: target, To: Point{target.Tag.Name, target.Tag.Commit}}
	if to != "" || !r.Tagged() {
		if r.To, _, err = h.point(ctx, target.Component, cmp.Or(to, "HEAD")); err != nil {
			return Range{}, err
		}
	}
	if r.Tagged() {
		r.SameAs = target.Component.sameRelease(target.Tag)
	}
	switch {
	case from != "":
		r.From, r.Previous, err = h.point(ctx, target.Component, from)
		return r, err
	case r.Unreleased():
		r.Previous, err = h.lastRelease(ctx, &r)
	default:
		r.Previous, err = h.previous(ctx, &r)
	}
	r.From = Point{r.Previous.Name, r.Previous.Commit}
	return r, err
}

func (h *History) point(ctx context.Context, component *Component, name string) (Point, Tag, error) {
	tag, ok := component.tagNamed(name)
	prefix, v, isVersion := splitTag([]*Component{component}, name)
	if !ok && isVersion && (prefix == "" || prefix == "v") {
		tag, ok = component.Release(v)
	}
	if ok {
		return Point{tag.Name, tag.Commit}, tag, nil
	}
	commit, err := h.Git.Resolve(ctx, name)
	switch {
	case !errors.Is(err, git.ErrUnknownRevision):
	case strings.EqualFold(name, Latest): // a branch or a tag of that name comes first
		tag, err = component.latestRelease()
		return Point{tag.Name, tag.Commit}, tag, err
	case name == "HEAD":
		err = report.Hint(errors.New("this branch has no commits yet"), "commit something, or name another with --to")
	default:
		err = report.Hint(err, "check the spelling, or run `git fetch --tags`")
	}
	return Point{name, commit}, Tag{}, err
}

// Ranges returns every tagged release of the components, newest first.
func (h *History) Ranges(ctx context.Context, components []*Component) ([]Range, error) {
	if _, err := h.loadWhole(ctx); err != nil {
		return nil, err
	}
	var ranges []Range
	// A release never sorts as older than the one that it follows, even if a clock was wrong.
	dates := map[string]time.Time{}
	for _, component := range components {
		first := len(ranges)
		for _, tag := range component.listed() {
			r, err := h.Range(ctx, Target{component, tag}, "", "")
			if err != nil {
				return nil, err
			}
			ranges = append(ranges, r)
		}
		for _, r := range slices.Backward(ranges[first:]) {
			dates[r.Tag.Name] = slices.MaxFunc([]time.Time{r.Tag.Date, dates[r.Previous.Name]}, time.Time.Compare)
		}
	}
	slices.SortStableFunc(ranges, func(a, b Range) int { return dates[b.Tag.Name].Compare(dates[a.Tag.Name]) })
	return ranges, nil
}

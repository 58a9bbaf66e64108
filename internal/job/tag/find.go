package tag

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ErrMisplaced means that the release that was just committed has a tag already, on a commit that lacks it.
var ErrMisplaced error = report.Refusal("a tag is never moved")

// find returns the releases, each with the commit that its tag is or belongs on. checkout reads the work tree.
func (t *tagger) find(ctx context.Context, checkout *release.Generator) (all []Tagged, err error) {
	candidates, target, err := t.state.Candidates(ctx, t.options.All, t.options.Version)
	if err != nil {
		return nil, err
	}
	if t.options.Version != "" {
		if target.Tag.Commit == "" {
			if err := t.refuseUncommitted(ctx, checkout); err != nil {
				return nil, err
			}
		}
		return t.findNamed(ctx, candidates, target.Tag.Version, target.Tag.Commit != "")
	}
	candidates = slices.DeleteFunc(candidates, func(c *next.Component) bool { return c.Untagged })
	for _, c := range candidates {
		if found, err := t.findNewest(ctx, c); err != nil {
			return nil, err
		} else if found.Commit != "" {
			all = append(all, found)
		}
	}
	if all, err = t.withFollowers(candidates, all); err != nil {
		return nil, err
	}
	for _, c := range candidates {
		isFound := func(one Tagged) bool { return one.component == c }
		if c.Prepared.Numbered() && c.Evidence.Lack != "" && !slices.ContainsFunc(all, isFound) {
			t.waiting = true
			t.log.Noticef("%s is not tagged, since %s; `relnotes prepare` finishes it, or `relnotes tag %[1]s` "+
				"tags it as it is", c.TagFor(c.Prepared.Text), c.Evidence.Lack)
		}
	}
	if !t.options.All && !t.g.PicksComponent() {
		t.warnOfOthers(ctx)
	}
	if !slices.ContainsFunc(all, func(one Tagged) bool { return one.New }) {
		err = cmp.Or(t.refuseUncommitted(ctx, checkout), t.refuseMisplaced(all))
	}
	return all, err
}

// findNewest returns a release with no Commit if the newest section is neither tagged nor ready.
func (t *tagger) findNewest(ctx context.Context, c *next.Component) (Tagged, error) {
	newest := prepared.VersionOf(c.Section)
	if tag, isTagged := c.Release(newest); isTagged && !c.OnlyWritten(tag) {
		return t.tagOf(c, newest)
	} else if isTagged || !newest.Numbered() {
		t.waiting = t.waiting || isTagged
		return Tagged{}, nil
	}
	if _, err := t.state.FollowLineOf(ctx, c, newest); err != nil || !c.Prepared.Numbered() ||
		c.Evidence.Status != prepared.Ready {
		return Tagged{}, err
	}
	found, err := t.tagOf(c, newest)
	if err == nil {
		err = t.place(ctx, &found, c.Evidence.Commit)
	}
	if err != nil || c.Evidence.Declared {
		return found, err
	}
	// Notes that are written ahead of the version files are a release in progress.
	behind, err := t.behind(ctx, found)
	if behind != nil {
		c.Evidence.Lack, found.Commit = lacksVersion(behind), ""
	}
	return found, err
}

// tagOf has no Commit for a version that is not tagged yet.
func (t *tagger) tagOf(c *next.Component, v version.Version) (Tagged, error) {
	named, err := plan.Name(t.state, c, v.Text)
	tag, exists := c.Release(v)
	named.Tag = cmp.Or(tag.Name, named.Tag)
	return Tagged{Release: named, Commit: tag.Commit, New: !exists, existed: exists, component: c}, err
}

// withFollowers adds those that share a release's version: a nested module, and one whose own section tells too little.
func (t *tagger) withFollowers(candidates []*next.Component, leaders []Tagged) (all []Tagged, err error) {
	all = leaders
	for _, c := range candidates {
		at := slices.IndexFunc(leaders, func(one Tagged) bool { return slices.Contains(c.Group, one.component.Holder) })
		if at < 0 || slices.ContainsFunc(leaders, func(one Tagged) bool { return one.component == c }) {
			continue
		}
		v := version.Parse(leaders[at].Version)
		follower, err := t.tagOf(c, v)
		if err != nil {
			return nil, err
		}
		if follower.Commit = cmp.Or(follower.Commit, leaders[at].Commit); follower.Nested || c.Prepared.Same(v) {
			all = append(all, follower)
		}
	}
	return all, nil
}

// findNamed puts the tags on the commit that made the release or, if none plainly did, on HEAD.
func (t *tagger) findNamed(
	ctx context.Context, group []*next.Component, v version.Version, isTagged bool,
) (all []Tagged, err error) {
	if prepared.IsWorkInProgress(v) && !isTagged && !t.options.Force {
		return nil, report.Refusef("%s marks work in progress, so it is not tagged; name the release itself, or pass --force",
			v.Text)
	}
	if !isTagged {
		if group, err = t.state.Choose(ctx, next.Options{Version: t.options.Version}); err != nil {
			return nil, err
		}
	}
	place := Tagged{Commit: t.head}
	for _, c := range group {
		one, err := t.tagOf(c, v)
		if err == nil && !one.existed && !one.Nested && place.component == nil {
			err = t.placeNamed(ctx, &one)
		}
		if err != nil {
			return nil, err
		}
		if all = append(all, one); one.Commit != "" {
			place = one
		}
	}
	for i := range all {
		all[i].Commit = cmp.Or(all[i].Commit, place.Commit)
	}
	return all, nil
}

func (t *tagger) placeNamed(ctx context.Context, one *Tagged) error {
	c := one.component
	e, err := t.state.Finder.Find(ctx, t.state.Subject(c, version.Parse(one.Version)), t.head)
	if err != nil || e.Commit == nil || e.Status == prepared.InProgress && !e.Declared {
		return err
	}
	if c.Previous.Commit != "" && t.g.Contains(ctx, c.Previous.Commit, e.Commit.ID) {
		return nil
	}
	if err := t.place(ctx, one, e.Commit); err != nil || e.Status == prepared.Shipped {
		return err
	}
	if t.disagreement(ctx, *one) != nil { // a later commit may have set it right
		one.Commit, one.base = "", ""
	}
	return nil
}

// place fills in the commit that merged a release, given its first, and the one before the merge.
func (t *tagger) place(ctx context.Context, one *Tagged, first *git.Commit) (err error) {
	if len(first.Parents) > 0 {
		one.base = first.Parents[0]
	}
	if t.mergeEnds[first.ID] == "" {
		t.mergeEnds[first.ID], err = t.endOfMerge(ctx, first)
	}
	one.Commit = t.mergeEnds[first.ID]
	return err
}

// endOfMerge returns the last commit that was merged together with first: a later one after a rebase merge.
func (t *tagger) endOfMerge(ctx context.Context, first *git.Commit) (string, error) {
	later, err := t.git.Mainline(ctx, git.Mainline{Tip: t.head, After: first.ID})
	if err != nil || len(later) == 0 {
		return first.ID, err
	}
	pr, err := t.state.Finder.PullRequestOf(ctx, first.ID)
	if err == nil && pr.Number == 0 && prepared.RecordsIn(first) != nil {
		const mostByHand = 20
		following := sliceutil.Map(later[max(len(later)-mostByHand, 0):], func(c *git.Commit) string { return c.ID })
		pr, err = t.state.Finder.PullRequestOf(ctx, first.ID, following...)
	}
	if err != nil || pr.MergeCommit == first.ID ||
		slices.ContainsFunc(later, func(c *git.Commit) bool { return c.ID == pr.MergeCommit }) {
		return pr.MergeCommit, err
	}
	if squashed := strings.HasSuffix(first.Subject, ")"); squashed || prepared.RecordsIn(first) == nil {
		return first.ID, nil
	}
	end := first.ID
	for _, commit := range slices.Backward(later) {
		if !rebasedTogether(first, commit) {
			changed, err := t.git.DiffTrees(ctx, end, commit.ID)
			if err != nil || len(changed) == 0 || len(slices.DeleteFunc(changed, isRewording)) > 0 {
				return end, err
			}
		}
		end = commit.ID
	}
	return end, nil
}

// rebasedTogether reports whether later was written before first landed, and landed by the same hand at the same time.
func rebasedTogether(first, later *git.Commit) bool {
	const longestRebase = 3 * time.Second
	return len(later.Parents) == 1 && later.CommitterEmail == first.CommitterEmail &&
		later.AuthorDate.Before(first.Date) && later.Date.Sub(first.Date).Abs() <= longestRebase
}

func isRewording(d git.Difference) bool {
	return overrides.InFolder(d.Name) || classify.IsReleaseNotes(d.Name) && d.Before != git.Blob{}
}

// refuseUncommitted keeps a release that only the work tree has from passing for a job that is done.
func (t *tagger) refuseUncommitted(ctx context.Context, checkout *release.Generator) error {
	if t.git.Bare {
		return nil
	}
	if dirty, err := t.git.HasUncommitted(ctx); err != nil || !dirty {
		return err
	}
	onDisk, err := next.Open(checkout.LoggingTo(report.Log{}))
	if err != nil {
		return err
	}
	candidates, _, err := onDisk.Candidates(ctx, t.options.All, t.options.Version)
	for _, c := range candidates {
		if c.Prepared.Numbered() && c.Evidence.Status == prepared.Uncommitted {
			return report.Refusef("%s is prepared but not committed; commit it first", c.TagFor(c.Prepared.Text))
		}
	}
	return err
}

func (t *tagger) refuseMisplaced(all []Tagged) error {
	for _, one := range all {
		subject := t.state.Subject(one.component, version.Parse(one.Version))
		has := func(commit string) bool { return t.state.Finder.SectionAt(commit, subject).Line > 0 }
		if one.Changelog == "" || one.Commit == t.head || !t.changedByHead(one.Changelog) {
			continue
		}
		if !has(t.head+"^") && !has(one.Commit) {
			return fmt.Errorf("%s is on %.7s, not on the commit that brought its section into %s, and %w; "+
				"if it is wrong, delete it or prepare a later version", one.Tag, one.Commit, one.Changelog, ErrMisplaced)
		}
	}
	return nil
}

func (t *tagger) changedByHead(name string) bool {
	now, _ := t.g.Objects.Entry(t.head, name) // a file that is missing has no id
	before, _ := t.g.Objects.Entry(t.head+"^", name)
	return now.ID != before.ID
}

// warnOfOthers names what is prepared for the components that were not asked for.
func (t *tagger) warnOfOthers(ctx context.Context) {
	var tags []string
	for _, holder := range t.state.Files.Holders {
		c := t.state.Of(holder)
		if asked := c.Unreleased.Component != nil; !asked && t.state.Load(ctx, c) == nil && c.Prepared.Numbered() &&
			c.Evidence.Status == prepared.Ready {
			tags = append(tags, c.TagFor(c.Prepared.Text))
		}
	}
	if tags != nil {
		t.waiting = true
		t.log.Warnf("other components are prepared, and need --all or --component: %s", report.List(tags, report.NamesShown))
	}
}

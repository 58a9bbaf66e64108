package tag

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ErrOutOfDate means that changes landed between preparing and merging a release, so that
// its version is too small or its section is wrong. Preparing again mends that.
var ErrOutOfDate error = report.Refusal("nothing was tagged; prepare the release again, or pass --force")

// check refuses the new tags unless their sections, version files and changes agree.
func (t *tagger) check(ctx context.Context, all []Tagged) error {
	var due []Tagged
	var ranges []history.Range
	for _, one := range all {
		if one.existed {
			continue
		}
		if err := t.disagreement(ctx, one); report.IsRefusal(err) && t.options.Force {
			t.log.Warn(err.Error())
		} else if err != nil {
			return report.Hint(err, "nothing was tagged. Commit what is missing and run `relnotes tag "+one.Tag+
				"`, or pass --force")
		}
		if !one.Nested {
			r, err := t.state.RangeOf(ctx, one.component, version.Parse(one.Version), one.Commit)
			if err != nil {
				return err
			}
			due, ranges = append(due, one), append(ranges, r)
		}
	}
	if due == nil {
		return nil
	}
	notes, err := t.g.NotesOf(ctx, ranges, release.Request{})
	for i := 0; i < len(due) && err == nil; i++ {
		err = t.checkSection(ctx, due[i], notes[i])
	}
	return err
}

// disagreement returns a refusal if the files of the commit to tag are not those of the release.
func (t *tagger) disagreement(ctx context.Context, one Tagged) error {
	c, v := one.component, version.Parse(one.Version)
	if behind, err := t.behind(ctx, one); err != nil {
		return err
	} else if behind != nil {
		return report.Refusef("%s can't go on %.7s, since %s", one.Tag, one.Commit, lacksVersion(behind))
	}
	if err := t.state.Files.CheckModulePath(c.Holder, v, one.Commit); err != nil {
		return report.Refusal(err.Error())
	}
	has := func(v version.Version) bool {
		return t.state.Finder.SectionAt(one.Commit, t.state.Subject(c, v)).Line > 0
	}
	if t.options.Version != "" && one.Changelog != "" && v.Stable() && !has(v) &&
		(c.Prepared.Numbered() || c.Previous.Name != "" && has(c.Previous.Version)) {
		return report.Refusef("%s has no finished section for %s", one.Changelog, one.Version)
	}
	return nil
}

func (t *tagger) behind(ctx context.Context, one Tagged) ([]string, error) {
	return t.state.Files.Behind(ctx, one.component.Holder, version.Parse(one.Version), one.Commit)
}

func lacksVersion(files []string) string {
	return "the version is not set in " + report.List(files, report.NamesShown)
}

// checkSection compares a section with the changes that its tag would ship, as they
// differ when a release pull request is merged before its update.
func (t *tagger) checkSection(ctx context.Context, one Tagged, n *release.Notes) error {
	section := t.state.Finder.SectionAt(one.Commit, t.state.Subject(one.component, n.Range.Tag.Version))
	undone := prepared.UndoneAmong(n.Decisions)
	var reverted []string
	for _, item := range section.Items {
		if undone.Behind(item) != nil {
			reverted = append(reverted, prepared.Quote(item.Entry))
		}
	}
	if reverted != nil && !t.options.Force {
		return fmt.Errorf("the section of %s in %s lists what was reverted: %s; %w", one.Tag, one.Changelog,
			strings.Join(reverted, ", "), ErrOutOfDate)
	}
	unlisted, err := t.unlisted(ctx, one, n, section)
	if err != nil || unlisted == nil && t.options.Version == "" {
		return err // only those can have made a prepared version too small
	}
	err = gate.Checker{Generator: t.g}.Enforce(ctx, n, t.options.Force)
	if report.IsRefusal(err) && t.options.Version == "" {
		return fmt.Errorf("%s is too small for what landed since it was prepared, so %w", one.Tag, ErrOutOfDate)
	} else if err != nil {
		return err
	}
	if unlisted != nil && !cite.Refs(section.Cited).Empty() { // some changelogs never cite
		t.log.Warnf("%s ships what %s does not list: %s; `relnotes update %[1]s --add-missing` adds it",
			one.Tag, one.Changelog, report.List(sliceutil.Map(unlisted, prepared.Quote), report.NamesShown))
	}
	return nil
}

// unlisted returns the entries that the section lacks, but for those of the
// release's own commits and those that relnotes wrote and a person took out.
func (t *tagger) unlisted(
	ctx context.Context, one Tagged, n *release.Notes, section changelog.Notes,
) (entries []changelog.Entry, err error) {
	var settled changelog.Refs
	if one.base != "" {
		commits, err := t.git.Log(ctx, git.Range(one.base, one.Commit))
		if err != nil {
			return nil, err
		}
		read := ""
		if record := one.component.Record; record.Tag == one.Tag {
			read = record.Base
		}
		for _, d := range n.Decisions {
			if d.Change.Landing.ID == one.Commit { // a squash may leave only the pull request's description
				read = cmp.Or(prepared.MarkedBase(d.Change.Body), read)
			}
		}
		for _, commit := range commits {
			record := prepared.RecordOf(prepared.RecordsIn(commit), one.component.Component)
			read = cmp.Or(record.Base, prepared.MarkedBase(commit.Body), read)
		}
		if earlier, err := t.git.Graph(ctx, git.Range(n.Range.From.Commit, read)); read != "" && err == nil {
			commits = append(commits, earlier...) // the clone may lack that commit
		}
		isSettled := map[string]bool{}
		for _, commit := range commits {
			isSettled[commit.ID] = true
		}
		for _, d := range n.Decisions {
			if refs := d.Change.Refs(); isSettled[d.Change.Landing.ID] {
				settled.PRs, settled.Commits = append(settled.PRs, refs.PRs...), append(settled.Commits, refs.Commits...)
			}
		}
	}
	for _, entry := range n.Release.Entries {
		if !entry.Dependency && !entry.Overlaps(settled) && !prepared.Lists(section, entry) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

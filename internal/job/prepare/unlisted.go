package prepare

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// ErrTooSmall means that changes landed between preparing and merging a release, and its version does not fit them.
var ErrTooSmall error = report.Refusal("too small for what landed since it was prepared")

// checkUnlisted looks for changes that the new tags would ship and the prepared sections lack, as when
// a release pull request is merged before its update. Only those can make a version too small now.
func (r *repository) checkUnlisted(ctx context.Context, all []Tagged, force bool) error {
	all = slices.DeleteFunc(slices.Clone(all), func(t Tagged) bool { return t.existed || t.base == "" })
	if len(all) == 0 {
		return nil
	}
	ranges := make([]history.Range, len(all))
	for i, t := range all {
		var err error
		if ranges[i], err = r.state.RangeOf(ctx, t.component, t.component.Prepared, t.base); err != nil {
			return err
		}
	}
	notes, err := r.NotesOf(ctx, ranges, release.Request{})
	if err != nil {
		return err
	}
	for i, t := range all {
		cited := citations(t.component.Section)
		var unlisted []string
		for _, entry := range notes[i].Release.Entries {
			if !entry.Dependency && !isCited(entry.Refs, cited) {
				unlisted = append(unlisted, strconv.Quote(markdown.Unescape(markdown.OneLine(entry.Text))))
			}
		}
		if unlisted == nil {
			continue
		}
		if err := (gate.Checker{Generator: r.Generator}).Enforce(ctx, notes[i], force); report.IsRefusal(err) {
			return fmt.Errorf("%s is %w, so nothing was tagged; run `relnotes prepare` again, or pass --force",
				t.Tag, ErrTooSmall)
		} else if err != nil {
			return err
		}
		if cited != nil { // some changelogs never cite
			r.Log.Warnf("%s ships what %s does not list: %s; `relnotes update %[1]s --add-missing` adds it",
				t.Tag, t.Changelog, report.List(unlisted, report.NamesShown))
		}
	}
	return nil
}

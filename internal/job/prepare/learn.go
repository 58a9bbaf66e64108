package prepare

import (
	"context"
	"reflect"
	"slices"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// learn stores what people changed in the branch's changelogs as overrides, so that the published
// notes have it too. It returns the branch's releases, by component.
func (r *repository) learn(ctx context.Context, b *branch, x *index) (map[string]Release, error) {
	changed, err := x.git.DiffTrees(ctx, b.own.ID, b.tip)
	if err != nil {
		return nil, err
	}
	edited := func(name string) bool {
		return slices.ContainsFunc(changed, func(d git.Difference) bool { return d.Name == name })
	}
	earlier := map[string]Release{}
	for _, tag := range b.tags {
		target, err := history.Select(r.Components.All, history.Query{Version: tag})
		if err != nil || target.Tag.Commit != "" {
			continue // the component is gone, or was released in another way
		}
		name, err := changelogfile.NameFor(r.Workspace, target.Component, target.Tag.Version.Text)
		if err != nil {
			return nil, err
		}
		earlier[target.Component.Flag()] = Release{Tag: tag, Changelog: name}
		if !edited(name) {
			continue
		}
		// The notes as they were then: a change that has landed since was not deleted by anybody.
		span, err := r.History.Range(ctx, target, "", b.own.Parents[0])
		if err != nil {
			return nil, err
		}
		all, err := filesAt(r.Generator, b.own.ID).NotesOf(ctx, []history.Range{span}, release.Request{})
		if err == nil && !edited(all[0].Edits.Name) { // whoever edits the overrides file decides what it says
			err = r.learnChangelog(ctx, b, x, name, all[0])
		}
		if err != nil {
			return nil, err
		}
	}
	return earlier, nil
}

func (r *repository) learnChangelog(ctx context.Context, b *branch, x *index, name string, n *release.Notes) error {
	var learned [2]overrides.File
	for i, commit := range []string{b.own.ID, b.tip} {
		var err error
		if learned[i], err = r.learnAt(commit, n); err != nil { // the lines themselves are still kept
			r.Log.Warnf("the edits to %s stay in that file alone: %v", name, err)
			return nil
		}
	}
	file := withEdits(n.Edits.File, learned[0], learned[1])
	if reflect.DeepEqual(file, n.Edits.File) {
		return nil
	}
	data, err := overrides.Encode(file, n.Edits.Data, n.Edits.Base)
	if err != nil {
		return err
	}
	r.Log.Noticef("learned the edits to %s", name)
	return x.write(ctx, n.Edits.Name, data)
}

func (r *repository) learnAt(commit string, n *release.Notes) (overrides.File, error) {
	written, err := changelogfile.Section(filesAt(r.Generator, commit).Workspace, n.Range.Component, n.Release)
	if err != nil {
		return overrides.File{}, err
	}
	learned, err := overrides.Learn(n.Edits.Base, n.Edits.File, written.Text, r.Config.Layout)
	return learned.File, err
}

// withEdits adds to stored what edited has and unedited lacks. A changelog has a style of its own and
// lines from Unreleased, so even an unedited section differs from the generated notes.
func withEdits(stored, unedited, edited overrides.File) overrides.File {
	stored.Entries = changed(stored.Entries, unedited.Entries, edited.Entries)
	stored.Hide = changed(stored.Hide, unedited.Hide, edited.Hide)
	take(&stored.Intro, unedited.Intro, edited.Intro)
	take(&stored.Sections, unedited.Sections, edited.Sections)
	take(&stored.Order, unedited.Order, edited.Order)
	return stored
}

func take[T any](stored *T, unedited, edited T) {
	if !reflect.DeepEqual(unedited, edited) {
		*stored = edited
	}
}

// changed returns the items of edited that are new or were stored, and the stored ones that learning never sees.
func changed[T any](stored, unedited, edited []T) (items []T) {
	has := func(list []T, item T) bool {
		return slices.ContainsFunc(list, func(other T) bool { return reflect.DeepEqual(item, other) })
	}
	for _, item := range stored {
		if has(edited, item) || !has(unedited, item) {
			items = append(items, item)
		}
	}
	for _, item := range edited {
		if !has(unedited, item) && !has(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Package edit lets people change a release's notes, and stores what they change as overrides.
package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/render"
)

// Options say which notes to edit, and how.
type Options struct {
	Version string
	// File holds finished notes to learn from. Without it the editor is opened.
	File   string
	Layout render.Layout
	DryRun bool
	// Editor finds the user's editor, and returns what opens a file in it and waits.
	Editor func() (func(path string) error, error)
}

// editing is one run of edit.
type editing struct {
	Options
	repo  *workspace.Workspace
	notes *release.Notes
	// store returns the writes that make a file the release's own.
	store func(overrides.File) ([]textfile.Change, error)
}

// Run stores the edits. A dry run returns the change to the overrides file as a diff.
func Run(ctx context.Context, g *release.Generator, options Options) (diff string, err error) {
	e := editing{Options: options, repo: g.Workspace}
	e.store = func(file overrides.File) ([]textfile.Change, error) { return g.StoreEdits(e.notes, file) }
	e.Layout = cmp.Or(e.Layout, g.Config.Layout)
	if e.notes, err = g.Notes(ctx, release.Request{Version: options.Version}); err != nil {
		return "", err
	}
	stored, err := workspace.Optional(g.Files.Read(e.notes.Edits.Name))
	if err == nil && !e.DryRun {
		err = stored.Writable()
	}
	if err == nil { // a file that can't be replaced is reported before any work is done
		_, err = e.store(e.notes.Edits.File)
	}
	if err != nil {
		return "", err
	}
	if e.File == "" {
		return e.learnDraft(ctx)
	}
	written, err := changelogfile.ReadWritten(g.Dir, e.File, e.notes.Release)
	if err != nil {
		return "", err
	}
	kept, err := e.mergedSinceDraft(ctx, written.Source)
	if err != nil {
		return "", err
	}
	// A stable release's section need not repeat what those of its prereleases list.
	for _, prerelease := range written.Prereleases {
		kept = append(kept, prerelease.Cited)
	}
	edited := overrides.Edited{Name: written.Name, Text: written.Source, Kept: kept, HasOwnForm: g.Config.ChangelogEntry != ""}
	if !written.Whole {
		edited.Section = &written.Notes
	}
	edited.IsChangelog = edited.Section != nil || e.isOwnChangelog(written.Name)
	diff, _, err = e.learn(ctx, edited)
	return diff, err
}

// isOwnChangelog reports whether a file is the one that update writes the release into, which may have no other.
func (e editing) isOwnChangelog(name string) bool {
	own, err := changelogfile.For(e.repo, e.notes.Range.Component, e.notes.Release.Version, "")
	return err == nil && own.Exists && filepath.Clean(own.Name) == filepath.Clean(name)
}

// learn stores what text changes, and reports whether that is all that it says.
func (e editing) learn(ctx context.Context, edited overrides.Edited) (diff string, whole bool, err error) {
	edits, name := e.notes.Edits, edited.Name
	edited.Layout = e.Layout
	learned, err := edits.Base.Learn(edits.File, edited)
	if err != nil {
		return "", false, fmt.Errorf("%s: %w", name, err)
	}
	warnings := slices.Concat(learned.Warnings, e.layoutChange(learned.Release))
	for _, warning := range warnings {
		e.repo.Log.Warn(name + ": " + warning)
	}
	if e.File != "" && learned.Hidden != nil {
		// In the editor they were deleted on purpose, but a file may just be out of date.
		hidden := sliceutil.Map(learned.Hidden, overrides.Selector.String)
		e.repo.Log.Noticef("%s doesn't cite these, so they are hidden: %s", name, strings.Join(hidden, ", "))
	}
	writes, err := e.store(learned.File)
	if err == nil && !e.DryRun && writes != nil {
		err = textfile.Replace(ctx, writes...)
	}
	switch {
	case errors.Is(err, textfile.ErrChanged):
		return "", false, fmt.Errorf("%s changed while you were editing, and is left as it is; compare it with the draft",
			edits.Name)
	case err != nil:
		return "", false, err
	case writes == nil:
		e.repo.Log.Notice("no changes to store")
	case e.DryRun:
		return textfile.Diff(writes), false, nil
	default:
		names := sliceutil.Map(writes, func(write textfile.Change) string { return write.Name })
		e.repo.Log.Noticef("wrote %s: %s, %d hidden; commit it to keep the edits", strings.Join(names, " and "),
			report.Count(len(learned.File.Entries), "entry edited", "entries edited"), len(learned.File.Hide))
	}
	return "", warnings == nil, nil
}

// layoutChange warns where the edits change which layout the notes get by default.
func (e editing) layoutChange(edited changelog.Release) []string {
	before, after := render.DefaultLayout(e.notes.Release), render.DefaultLayout(edited)
	if before == after || e.repo.Config.Layout != "" || e.repo.Config.Template != "" {
		return nil
	}
	at := slices.IndexFunc(edited.Entries, func(entry changelog.Entry) bool { return entry.Area != changelog.General })
	if at < 0 {
		return []string{"no provider heading is left, so the notes are grouped by kind now"}
	}
	return []string{fmt.Sprintf("the heading %q is a provider now, so the notes are grouped by provider "+
		"and lose the headings of kinds; to keep those, set `layout: kind` or `layout: provider-kind` in %s",
		edited.Entries[at].Area, config.FileName)}
}

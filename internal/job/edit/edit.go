// Package edit lets people change a release's notes, and stores what they change as overrides.
package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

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
	*release.Generator
	Options
	notes *release.Notes
	// stored is where the overrides file goes.
	stored workspace.File
}

// Run stores the edits. A dry run returns the change to the overrides file as a diff.
func Run(ctx context.Context, g *release.Generator, options Options) (diff string, err error) {
	e := editing{Generator: g, Options: options}
	e.Layout = cmp.Or(e.Layout, g.Config.Layout)
	if e.notes, err = g.Notes(ctx, release.Request{Version: options.Version}); err != nil {
		return "", err
	}
	if e.stored, err = workspace.Optional(g.Files.Read(e.notes.Edits.Name)); err != nil {
		return "", err
	}
	if err := e.stored.Writable(); err != nil && !e.DryRun {
		return "", err
	}
	if e.stored.Exists && e.notes.Edits.Data == nil && len(e.stored.Data) > 0 {
		return "", fmt.Errorf("%s has the edits of another component; run `relnotes edit` for that one, which renames it",
			e.stored.Name)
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
	diff, _, err = e.learn(ctx, written.Name, written.Text, kept)
	return diff, err
}

// learn stores what text changes, and reports whether that is all that it says.
func (e editing) learn(
	ctx context.Context, name, text string, kept []changelog.Refs,
) (diff string, whole bool, err error) {
	edits := e.notes.Edits
	learned, err := overrides.Learn(edits.Base, edits.File, text, e.Layout, kept...)
	if err != nil {
		return "", false, fmt.Errorf("%s: %w", name, err)
	}
	warnings := slices.Concat(learned.Warnings, e.layoutChange(learned.Release))
	for _, warning := range warnings {
		e.Log.Warn(name + ": " + warning)
	}
	if e.File != "" && learned.Hidden != nil {
		// In the editor they were deleted on purpose, but a file may just be out of date.
		hidden := sliceutil.Map(learned.Hidden, overrides.Selector.String)
		e.Log.Noticef("%s doesn't cite these, so they are hidden: %s", name, strings.Join(hidden, ", "))
	}
	data := edits.Data
	if !reflect.DeepEqual(learned.File, edits.File) {
		if edits.Contested {
			learned.File.Component = e.notes.Range.Component.Flag()
		}
		if data, err = overrides.Encode(learned.File, edits.Data, edits.Base); err != nil {
			return "", false, err
		}
	} else if edits.Former == "" {
		e.Log.Notice("no changes to store")
		return "", warnings == nil, nil
	}
	if e.DryRun {
		return udiff.Unified(e.stored.Name, e.stored.Name, string(edits.Data), string(data)), false, nil
	}
	if err := e.store(ctx, data); err != nil {
		return "", false, err
	}
	edited := report.Count(len(learned.File.Entries), "entry edited", "entries edited")
	e.Log.Noticef("wrote %s: %s, %d hidden; commit it to keep the edits", e.stored.Name, edited, len(learned.File.Hide))
	return "", warnings == nil, nil
}

// layoutChange warns where the edits change which layout the notes get by default.
func (e editing) layoutChange(edited changelog.Release) []string {
	before, after := render.DefaultLayout(e.notes.Release), render.DefaultLayout(edited)
	if before == after || e.Config.Layout != "" || e.Config.Template != "" {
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

// store writes the overrides file, and deletes it under a former name.
func (e editing) store(ctx context.Context, data []byte) error {
	edits := e.notes.Edits
	changes := []textfile.Change{{File: e.stored, After: data}}
	if edits.Former != "" {
		former, err := e.Files.Read(edits.Former)
		if err = cmp.Or(err, former.Writable()); err != nil {
			return err
		}
		changes = append(changes, textfile.Change{File: former, Delete: true})
	}
	err := textfile.Replace(ctx, changes...)
	if errors.Is(err, textfile.ErrChanged) {
		return fmt.Errorf("%s changed while you were editing, and is left as it is; compare it with the draft",
			e.stored.Name)
	}
	if err == nil && edits.Former != "" {
		e.Log.Noticef("renamed %s, since a name with - for / could be another component's", edits.Former)
	}
	return err
}

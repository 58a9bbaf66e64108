package release

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Edits is a release's own overrides file, which need not exist yet, and what all of its files did.
type Edits struct {
	// Name is its path from the top of the repository.
	Name string
	Data []byte
	File overrides.File
	// Base is what the file applies to: the generated release, with the edits that it inherits.
	Base overrides.Layers
	overrides.Outcome
	// Unpolished is the release without a model's edits. It decides the version.
	Unpolished changelog.Release

	// stored is the own file as it was read. ahead, if set, is a planned version's, whose intro and sections File has.
	stored overrides.File
	ahead  *editFile
	// outside is what --path leaves out. That is a view of the notes, in which no override may bring it back.
	outside []changelog.Omission
}

// applyEdits applies the overrides that a release inherits, then its own, and last a model's.
func (g *Generator) applyEdits(ctx context.Context, n *Notes, files editFiles) error {
	r := n.Range
	if n.Edits = (Edits{Name: overrides.Path(r.Tag.Name)}); r.Unreleased() {
		n.Edits.Name = overrides.UnreleasedPath(r.Component.Name, r.From.Name)
	}
	n.Edits.Base = overrides.Layers{Release: n.Release, Limits: n.modelLimits}
	if files.isEmpty() {
		n.Edits.Unpolished = n.Release
		return nil
	}
	finder := g.newEditFinder(n, files)
	own, ahead, inherited := finder.layers(ctx)
	if n.Edits.Name = finder.newName; own != nil {
		n.Edits.Name, n.Edits.File, n.Edits.stored = own.path, finder.read(own), finder.read(own)
		_, n.Edits.Data, _ = own.contents()
	}
	if n.Edits.ahead = ahead; ahead != nil {
		file, planned := &n.Edits.File, finder.read(ahead)
		file.Intro, file.Sections = cmp.Or(planned.Intro, file.Intro), cmp.Or(planned.Sections, file.Sections)
	}
	if finder.err != nil {
		return finder.err
	}
	isOutside := func(o changelog.Omission) bool { return o.Reason == notes.OutsidePath }
	n.Edits.outside = sliceutil.Filter(n.Release.Omitted, isOutside)
	n.Edits.Base.Release.Omitted = slices.DeleteFunc(slices.Clone(n.Release.Omitted), isOutside)
	for _, from := range inherited {
		n.Edits.Base = n.Edits.Base.Inherit(from.name, from.file)
	}
	n.applyOwnEdits()
	if n.Scope.Limit != nil {
		return nil
	}
	warnings := n.revertedButListed()
	// What a file had at the previous tag may have been edits to that release's changes.
	if n.Edits.Warnings != nil && (r.From.Commit == "" || !g.Objects.Exists(r.From.Commit+":"+n.Edits.Name)) {
		warnings = slices.Concat(n.Edits.Warnings, warnings)
	}
	for _, warning := range warnings {
		g.Log.Warn(warning)
	}
	return nil
}

func (n *Notes) applyOwnEdits() {
	n.Release, n.Edits.Unpolished, n.Edits.Outcome = n.Edits.Base.Apply(n.Edits.Name, n.Edits.File)
	if outside := n.Edits.outside; outside != nil {
		n.Release.Omitted = slices.Concat(n.Release.Omitted, outside)
		n.Edits.Unpolished.Omitted = slices.Concat(n.Edits.Unpolished.Omitted, outside)
	}
}

// modelLimits says which changes a model may not reword, or may not list.
func (n *Notes) modelLimits(limit func(changelog.Refs, overrides.Limit)) {
	skipped := []string{
		notes.None, notes.NoNote, notes.SkipLabel, notes.SkippedAuthor, notes.SkippedTitle, classify.SkippedPath,
	}
	for _, d := range n.Decisions {
		if d.Written {
			limit(d.Change.Refs(), overrides.Written)
		}
		if slices.Contains(notShipped, d.Omitted) || slices.Contains(skipped, d.Omitted) {
			limit(d.Change.Refs(), overrides.Excluded)
		}
	}
}

// Polish makes the notes follow a model's edits, in place of those in their own file. It returns
// those that it does not apply, each with the reason. StoreEdits stores them.
func (n *Notes) Polish(model overrides.Model) (refused []overrides.Effect) {
	n.Edits.File.Model = &model
	n.applyOwnEdits()
	return n.Edits.Refused
}

// Protections returns what tells why a model may not omit, reword or list some changes.
func (n *Notes) Protections() func(changelog.Refs) overrides.Protection {
	return n.Edits.Base.Protections(n.Edits.File)
}

// StoreEdits returns the writes that make file the release's own. There are none if it says what is stored.
func (g *Generator) StoreEdits(n *Notes, file overrides.File) (writes []textfile.Change, err error) {
	edits, r := n.Edits, n.Range
	own, err := workspace.Optional(g.Files.Read(edits.Name))
	if err != nil {
		return nil, err
	}
	if edits.Data == nil && len(own.Data) > 0 {
		if other, _ := overrides.Parse(own.Name, own.Data); other.Component != "" && other.Component != r.Component.Flag() {
			return nil, fmt.Errorf("%s has the edits of %s; rename it, with ~ for each / in that one's tag",
				own.Name, other.Component)
		}
	}
	if !bytes.Equal(own.Data, edits.Data) {
		return nil, fmt.Errorf("%s: %w", own.Name, textfile.ErrChanged)
	}
	write := func(to textfile.File, name string, before, after overrides.File) error {
		if reflect.DeepEqual(before, after) {
			return nil
		}
		if after.Component == "" && len(g.Components.All) > 1 && !strings.Contains(name, "~") { // a "-" in its name could stand for a slash
			after.Component = r.Component.Name
		}
		data, err := overrides.Encode(after, to.Data, edits.Base.Release)
		writes = append(writes, textfile.Change{File: to, After: data})
		return err
	}
	if edits.ahead != nil { // its intro and sections are edited where they are
		planned, err := g.Files.Read(edits.ahead.path)
		before, data, _ := edits.ahead.contents()
		if err == nil && !bytes.Equal(planned.Data, data) {
			err = fmt.Errorf("%s: %w", planned.Name, textfile.ErrChanged)
		}
		after := before
		if before.Intro != nil {
			after.Intro, file.Intro = cmp.Or(file.Intro, new(overrides.Markdown)), edits.stored.Intro
		}
		if before.Sections != nil {
			after.Sections, file.Sections = cmp.Or(file.Sections, &[]overrides.Section{}), edits.stored.Sections
		}
		if err = cmp.Or(err, write(planned, edits.ahead.path, before, after)); err != nil {
			return nil, err
		}
	}
	err = write(own, edits.Name, edits.stored, file)
	return writes, err
}

// revertedButListed warns of a change that was reworded, and so stays listed, but has been reverted since.
func (n *Notes) revertedButListed() (warnings []string) {
	for _, d := range n.Decisions {
		cites := func(e changelog.Entry) bool { return isAbout(e.Refs, d.Change) }
		if d.Omitted == history.Reverted && slices.ContainsFunc(n.Release.Entries, cites) {
			warnings = append(warnings, d.Change.Name()+
				" is listed by an override, but is undone within this release; delete its entry with `relnotes edit`")
		}
	}
	return warnings
}

// isAbout leaves out the change's backport, which may have carried others too.
func isAbout(refs changelog.Refs, change *history.Change) bool {
	own := change.Refs()
	own.Backports = nil
	return refs.Overlaps(own)
}

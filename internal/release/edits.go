package release

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/history"
)

// Edits is a release's own overrides file, which need not exist yet.
type Edits struct {
	// Name is its path from the top of the repository. Former is the path that it has
	// instead, if an earlier version of relnotes named it.
	Name, Former string
	// Contested is set where Name is also what an earlier relnotes called another component's file.
	Contested bool
	Data      []byte
	File      overrides.File
	// Base is the release that the file applies to: generated, with the edits that it inherits.
	Base changelog.Release
	// Effects are what this file and the inherited ones did.
	Effects []overrides.Effect
}

// applyEdits applies the overrides that a release inherits, and then its own.
func (g *Generator) applyEdits(ctx context.Context, n *Notes, files editFiles) error {
	r := n.Range
	if n.Edits = (Edits{Name: overrides.Path(r.Tag.Name), Base: n.Release}); r.Unreleased() {
		n.Edits.Name = overrides.UnreleasedPath(r.Component.Name, r.From.Name)
	}
	finder := &editFinder{Generator: g, editFiles: files, notes: n}
	n.Edits.Contested = !strings.Contains(n.Edits.Name, "~") && len(finder.competingComponents(n.Edits.Name)) > 0
	if len(files.byName) == 0 {
		return nil
	}
	finder.prepare()
	name, own, inherited := finder.layers(ctx)
	if n.Edits.Name = cmp.Or(own, name); own != "" {
		n.Edits.File, n.Edits.Data = finder.file(own).File, finder.file(own).data
		if strings.Contains(name, "~") && !strings.Contains(own, "~") {
			n.Edits.Name, n.Edits.Former = name, own
		}
	}
	if finder.err != nil {
		return finder.err
	}
	if own == "" && n.Scope.Limit == nil {
		for _, higher := range finder.higherVersionFiles() {
			g.Log.Warn(higher + " edits changes of " + r.Tag.Name + ", but is for a higher version and does not apply; " +
				"if it is meant for this release, rename it to " + name)
		}
	}
	// --path is a view of the notes, in which an override must not bring back what it leaves out.
	isOutside := func(o changelog.Omission) bool { return o.Reason == notes.OutsidePath }
	outside := sliceutil.Filter(n.Release.Omitted, isOutside)
	n.Edits.Base.Omitted = slices.DeleteFunc(slices.Clone(n.Release.Omitted), isOutside)
	for _, from := range inherited {
		result := overrides.Inherit(n.Edits.Base, from.name, from.file)
		n.Edits.Base, n.Edits.Effects = result.Release, append(n.Edits.Effects, result.Effects...)
	}
	result := overrides.Apply(n.Edits.Base, own, n.Edits.File)
	n.Release, n.Edits.Effects = result.Release, append(n.Edits.Effects, result.Effects...)
	n.Release.Omitted = append(n.Release.Omitted, outside...)
	if n.Scope.Limit == nil {
		for _, warning := range append(result.Warnings, n.revertedButListed()...) {
			g.Log.Warn(warning)
		}
	}
	return nil
}

func citesChange(refs changelog.Refs, change *history.Change) bool {
	return slices.Contains(refs.PRs, change.Number) ||
		refs.Commits != nil && slices.ContainsFunc(change.Refs().Commits, func(id string) bool {
			return slices.Contains(refs.Commits, id)
		})
}

// revertedButListed warns of a change that was reworded, and so stays listed, but has been reverted since.
func (n *Notes) revertedButListed() (warnings []string) {
	for _, d := range n.Decisions {
		cites := func(e changelog.Entry) bool { return citesChange(e.Refs, d.Change) }
		if d.Omitted == history.Reverted && slices.ContainsFunc(n.Release.Entries, cites) {
			warnings = append(warnings, d.Change.Name()+
				" is listed by an override, but is undone within this release; delete its entry with `relnotes edit`")
		}
	}
	return warnings
}

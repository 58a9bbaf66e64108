package project

import (
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/notes"
	"github.com/relnotes/relnotes/internal/overrides"
)

// Edits is a release's own overrides file, which need not exist yet.
type Edits struct {
	// Name is its path from the top of the repository.
	Name string
	Data []byte
	File overrides.File
	// Base is the release that the file applies to: generated, with the edits that it inherits.
	Base changelog.Release
	// Additions are the effects on entries written by hand. The others are among the decisions' reasons.
	Additions []overrides.Effect
}

// curate applies the overrides of a release, and adds what they did to its decisions.
func (p *Project) curate(n *Notes) error {
	own, inherited, err := p.overridesOf(n.Range)
	n.Edits = Edits{Name: own, Base: n.Release}
	if err != nil || len(p.overrideFiles) == 0 {
		return err
	}
	// --path is a view of the notes, in which an override must not bring back what it leaves out.
	isOutside := func(o changelog.Omission) bool { return o.Reason == notes.OutsidePath }
	outside := slices.DeleteFunc(slices.Clone(n.Release.Omitted), func(o changelog.Omission) bool { return !isOutside(o) })
	n.Release.Omitted = slices.DeleteFunc(slices.Clone(n.Release.Omitted), isOutside)
	for _, from := range inherited {
		file, _, err := p.readOverrides(from.name)
		if err != nil {
			return err
		}
		if from.ofPrerelease {
			file.Intro = nil
		}
		n.adopt(overrides.Inherit(n.Release, from.name, file))
	}
	n.Edits.Base = n.Release
	if n.Edits.File, n.Edits.Data, err = p.readOverrides(own); err != nil {
		return err
	}
	result := overrides.Apply(n.Release, own, n.Edits.File)
	n.adopt(result)
	n.Release.Omitted = append(n.Release.Omitted, outside...)
	if n.Scope.Limit == nil {
		for _, warning := range append(result.Warnings, n.revertedButListed()...) {
			p.options.Warn(warning)
		}
	}
	return nil
}

func (n *Notes) adopt(result overrides.Result) {
	n.Release = result.Release
	for _, effect := range result.Effects {
		explained := false
		for _, d := range n.Decisions {
			if concerns(effect.Refs, d.Change) {
				d.Reasons, explained = append(d.Reasons, notes.Reason{Topic: "override", Value: effect.What, Rule: effect.File}), true
			}
		}
		if !explained {
			n.Edits.Additions = append(n.Edits.Additions, effect)
		}
	}
}

func concerns(refs changelog.Refs, change *history.Change) bool {
	return slices.Contains(refs.PRs, change.Number) || refs.Commits != nil && slices.ContainsFunc(change.Refs().Commits, func(id string) bool { return slices.Contains(refs.Commits, id) })
}

// revertedButListed warns of a change that was reworded, and so stays listed, but has been reverted since.
func (n *Notes) revertedButListed() (warnings []string) {
	for _, d := range n.Decisions {
		if d.Omitted == history.Reverted && slices.ContainsFunc(n.Release.Entries, func(e changelog.Entry) bool { return concerns(e.Refs, d.Change) }) {
			warnings = append(warnings, fmt.Sprintf("%s is listed by an override, but is undone within this release; delete its entry with `relnotes edit`", d.Change.Name()))
		}
	}
	return warnings
}

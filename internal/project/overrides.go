package project

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/notes"
	"github.com/relnotes/relnotes/internal/overrides"
	"github.com/relnotes/relnotes/internal/textfile"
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

// layer is a file that a release inherits.
type layer struct {
	name string
	// ofPrerelease is set where the intro would be about that prerelease alone.
	ofPrerelease bool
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

// overridesOf names a release's own file, and those that it inherits, oldest first.
func (p *Project) overridesOf(r history.Range) (own string, inherited []layer, err error) {
	if err := p.listOverrides(); err != nil {
		return "", nil, err
	}
	inherit := func(name string, ofPrerelease bool) {
		if name = p.overrideFiles[overridesKey(name)]; name != "" && name != own {
			inherited = append(inherited, layer{name, ofPrerelease})
		}
	}
	unreleased := overrides.UnreleasedPath(r.Component.Name, r.From.Name)
	names := []string{unreleased}
	if !r.Unreleased() {
		names = namesOf(r.Component, append([]history.Tag{r.Tag}, r.SameAs...)...)
	}
	for _, name := range names {
		own = cmp.Or(own, p.overrideFiles[overridesKey(name)])
	}
	own = cmp.Or(own, names[0])
	if len(p.overrideFiles) == 0 {
		return own, nil, nil
	}

	inherit(unreleased, false)
	for _, tag := range r.Component.Releases {
		if rollsUp(r, tag) {
			for _, name := range namesOf(r.Component, tag) {
				inherit(name, true)
			}
			inherit(overrides.UnreleasedPath(r.Component.Name, tag.Name), false)
		}
	}
	for _, name := range names[1:] {
		inherit(name, false)
	}
	return own, inherited, nil
}

// namesOf returns the files of tags, also as they were spelled before they were made.
func namesOf(component *history.Component, tags ...history.Tag) (names []string) {
	for _, tag := range tags {
		spellings := []string{tag.Name}
		for _, prefix := range component.Prefixes() {
			prefix = strings.TrimSuffix(prefix, "v")
			spellings = append(spellings, prefix+tag.Version.Written, prefix+"v"+tag.Version.Written)
		}
		for _, spelling := range spellings {
			if name := overrides.Path(spelling); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// rollsUp reports whether tag is a prerelease whose changes are all in the range.
func rollsUp(r history.Range, tag history.Tag) bool {
	if tag.Version.Stable() || r.Previous.Name != "" && tag.Version.Order(r.Previous.Version) <= 0 {
		return false
	}
	if r.Unreleased() {
		return true
	}
	own, other := r.Tag.Version, tag.Version
	return other.Order(own) < 0 && other.Major() == own.Major() && other.Minor() == own.Minor() && other.Patch() == own.Patch()
}

// overridesKey lets a file end in .yml, and differ in case as it may on some disks.
func overridesKey(name string) string {
	return strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
}

// listOverrides reads the folder once, so that releases without edits cost nothing.
func (p *Project) listOverrides() error {
	if p.overrideFiles != nil {
		return nil
	}
	names, err := p.list(overrides.Folder)
	if err != nil && !notFound(err) {
		return err
	}
	files := map[string]string{}
	for _, name := range names {
		if name = overrides.Folder + "/" + name; slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name))) {
			if other := files[overridesKey(name)]; other != "" {
				return fmt.Errorf("%s and %s are for the same release; join them into one", other, name)
			}
			files[overridesKey(name)] = name
		}
	}
	p.overrideFiles = files
	return nil
}

// list returns the names in one of the repository's own folders, from where ReadFile reads.
func (p *Project) list(folder string) (names []string, err error) {
	if p.Git.Bare {
		entries, err := p.objects.Tree("HEAD:" + folder)
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
		return names, err
	}
	dir, err := textfile.Within(p.Git.Root, folder)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func (p *Project) readOverrides(name string) (overrides.File, []byte, error) {
	if p.overrideFiles[overridesKey(name)] == "" {
		return overrides.File{}, nil, nil
	}
	data, err := p.ReadFile(name)
	if err != nil {
		return overrides.File{}, nil, err
	}
	file, err := overrides.Parse(name, data)
	return file, data, err
}

package overrides

import (
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Hidden is the reason of an omission that an override made.
const Hidden = "override"

const noOverride = -1

// Result is a release with a file's edits made.
type Result struct {
	Release changelog.Release
	Effects []Effect
	// Warnings name the overrides that match nothing.
	Warnings []string
}

// resultEntry is an entry of the result, and what it was made from.
type resultEntry struct {
	changelog.Entry
	changes  []changeRef
	override int // its place in File.Entries
}

// applier holds the state of applying one file to one release.
type applier struct {
	Result
	*index
	name    string
	entries []resultEntry
	claimed map[changeRef]bool
	hidden  map[changeRef]bool
	// byModel is set where the file is made of a model's edits.
	byModel bool
}

// apply makes a person's edits; name stands for the file in effects and warnings.
// Every change stays in the entries or the omissions.
func apply(release changelog.Release, name string, file File) *applier {
	a := newApplier(release, name, newIndex(release))
	a.apply(file)
	a.hideEverywhere()
	return a
}

func newApplier(release changelog.Release, name string, x *index) *applier {
	return &applier{Result: Result{Release: release}, index: x,
		name: name, claimed: map[changeRef]bool{}, hidden: map[changeRef]bool{}}
}

func (a *applier) apply(file File) {
	for _, selector := range file.Hide {
		for _, one := range a.findOrWarn("hide", selector) {
			a.hidden[one], a.claimed[one] = true, true
		}
	}
	matched := make([][]changeRef, len(file.Entries))
	for at, override := range file.Entries {
		matched[at] = a.claim(override)
	}
	for at, override := range file.Entries {
		a.place(at, override, matched[at])
	}
	a.placeUnclaimed()
	a.sort(file)
	a.Release.Entries = nil
	for _, entry := range a.entries {
		a.Release.Entries = append(a.Release.Entries, entry.Entry)
	}
	applyParts(&a.Release, file)
	if file.Highlights != nil {
		a.setHighlights(*file.Highlights)
	}
}

func (a *applier) setHighlights(lines []Line) {
	a.Release.Highlights = nil
	for _, line := range lines {
		var changes []changeRef
		for _, selector := range line.For {
			changes = append(changes, a.findOrWarn("highlights", selector)...)
		}
		a.Release.Highlights = append(a.Release.Highlights,
			changelog.Highlight{Text: line.Text.String(), Refs: a.refsOf(changes)})
	}
}

func (a *applier) findOrWarn(key string, selector Selector) []changeRef {
	changes := a.find(selector)
	if len(changes) == 0 {
		a.warnUnmatched(key, selector)
	}
	return changes
}

func (a *applier) warnUnmatched(key string, selector Selector) {
	a.Warnings = append(a.Warnings,
		fmt.Sprintf("%s: %s under %s matches nothing in these notes; correct or remove it", a.name, selector, key))
}

func (a *applier) claim(override Entry) (changes []changeRef) {
	for _, selector := range override.For {
		if _, isNumber := selector.number(); isNumber && override.ByHand {
			changes = sliceutil.AppendNew(changes, a.find(selector)...)
		} else {
			changes = sliceutil.AppendNew(changes, a.findOrWarn("entries", selector)...)
		}
	}
	for _, one := range changes {
		a.claimed[one] = true
	}
	return sliceutil.Filter(changes, func(one changeRef) bool { return !a.hidden[one] })
}

func (a *applier) place(at int, override Entry, changes []changeRef) {
	groups := [][]changeRef{changes}
	if override.Text.String() == "" {
		groups = bySource(changes)
		for i, group := range groups {
			// With no new text, the generated one still describes all of the entry's changes, so they stay
			// together.
			if source := group[0].source; !a.sources[source].omitted {
				groups[i] = append(group, a.claimRest(source)...)
			}
		}
	}
	for _, group := range groups {
		if len(group) == 0 && !override.ByHand {
			continue
		}
		before := a.merge(group, override)
		entry := a.withOverride(before, override)
		a.entries = append(a.entries, resultEntry{entry, group, at})
		a.record(entry.Refs, a.describe(group, before, entry)...)
	}
}

func (a *applier) claimRest(source int) []changeRef {
	rest := sliceutil.Filter(a.refsOfSource(source), func(one changeRef) bool { return !a.claimed[one] })
	for _, one := range rest {
		a.claimed[one] = true
	}
	return rest
}

// placeUnclaimed keeps the changes that no override claimed as they were, and omits the hidden ones.
func (a *applier) placeUnclaimed() {
	a.Release.Omitted = nil
	for at, s := range a.sources {
		hidden := sliceutil.Filter(a.refsOfSource(at), func(one changeRef) bool { return a.hidden[one] })
		if s.omitted {
			a.omit(append(hidden, a.claimRest(at)...), s.reason)
			continue
		}
		if rest := a.claimRest(at); len(rest) > 0 {
			a.entries = append(a.entries, resultEntry{a.entryOfRefs(rest), rest, noOverride})
		}
		if a.byModel {
			a.omit(hidden, OmittedByModel)
		} else if len(hidden) > 0 {
			a.omit(hidden, Hidden)
			a.record(a.entryOfRefs(hidden).Refs, fmt.Sprintf("hides %q", excerpt(s.Text)))
		}
	}
}

func (a *applier) omit(changes []changeRef, reason string) {
	if len(changes) > 0 {
		entry := a.entryOfRefs(changes)
		a.Release.Omitted = append(a.Release.Omitted,
			changelog.Omission{Refs: entry.Refs, Reason: reason, Text: entry.Text, Kind: entry.Kind, Area: entry.Area})
	}
}

// applyParts sets what the notes have beside their entries.
func applyParts(release *changelog.Release, file File) {
	if file.Intro != nil {
		release.Intro = file.Intro.String()
	}
	if file.Sections != nil {
		release.Sections = nil
		for _, section := range *file.Sections {
			release.Sections = append(release.Sections,
				changelog.Section{Title: markdown.OneLine(section.Title), Body: section.Body.String()})
		}
	}
	if file.Images != nil {
		configured := release.Images
		release.Images = nil
		for _, name := range *file.Images {
			image := changelog.Image{Ref: markdown.OneLine(name)}
			at := slices.IndexFunc(configured, func(known changelog.Image) bool { return known.Ref == image.Ref })
			if at >= 0 {
				image = configured[at]
			}
			release.Images = append(release.Images, image)
		}
	}
	if file.Contributors != nil && !*file.Contributors {
		release.Contributors = nil
	}
}

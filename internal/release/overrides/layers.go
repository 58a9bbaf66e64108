package overrides

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Changes is an index of one release's changes, for testing many files against it.
type Changes struct{ index *index }

// ChangesOf takes a release's entries and omissions.
func ChangesOf(release changelog.Release) Changes { return Changes{newIndex(release)} }

// AreNamedIn reports whether a file edits or hides any of the changes.
func (c Changes) AreNamedIn(file File) bool {
	return slices.ContainsFunc(file.named(), func(selector Selector) bool { return c.index.find(selector) != nil })
}

// NamesChanges reports whether the file edits or hides any change.
func (f File) NamesChanges() bool { return len(f.named()) > 0 }

func (f File) named() []Selector {
	named := slices.Clone(f.Hide)
	for _, override := range f.Entries {
		if !override.ByHand {
			named = append(named, override.For...)
		}
	}
	if f.Model != nil {
		named = append(named, f.Model.decided()...)
	}
	return named
}

// OfChanges returns the edits that name changes, and so hold whatever their release is called.
func (f File) OfChanges() File {
	own := File{Hide: f.Hide, Order: f.Order, Areas: f.Areas, Model: f.Model,
		Entries: sliceutil.Filter(f.Entries, func(e Entry) bool { return !e.ByHand })}
	if f.Highlights != nil {
		own.Highlights = new(sliceutil.Filter(*f.Highlights, func(l Line) bool { return len(l.For) > 0 }))
	}
	return own
}

// OfCitedChanges returns the edits that name a pull request or a commit, and so hold in whichever release it ships.
// A text alone could be another change's there.
func (f File) OfCitedChanges() File {
	return File{
		Hide: sliceutil.Filter(f.Hide, Selector.hasRef), Model: f.WithoutIntro().Model,
		Entries: sliceutil.Filter(f.Entries, func(e Entry) bool {
			return !e.ByHand && slices.ContainsFunc(e.For, Selector.hasRef)
		}),
	}
}

// WithoutIntro returns the file without a person's or a model's intro.
func (f File) WithoutIntro() File {
	if f.Intro = nil; f.Model != nil {
		model := *f.Model
		model.Intro, f.Model = "", &model
	}
	return f
}

// EditsEntries reports whether the file edits, hides or adds any entry.
func (f File) EditsEntries() bool { return f.NamesChanges() || len(f.Entries) > 0 }

// WithOwnPartsOf adds what another file says of its release, and not of one of its changes.
func (f File) WithOwnPartsOf(other File) File {
	f.Intro, f.Sections, f.Contributors = other.Intro, other.Sections, other.Contributors
	f.Entries = slices.Concat(f.Entries, sliceutil.Filter(other.Entries, func(e Entry) bool { return e.ByHand }))
	if other.Highlights != nil && slices.ContainsFunc(*other.Highlights, func(l Line) bool { return len(l.For) == 0 }) {
		f.Highlights = other.Highlights
	}
	return f
}

// WithoutOwnPartsOf takes out those of such parts that another file has too.
func (f File) WithoutOwnPartsOf(other File) File {
	if reflect.DeepEqual(f.Intro, other.Intro) {
		f.Intro = nil
	}
	if reflect.DeepEqual(f.Sections, other.Sections) {
		f.Sections = nil
	}
	if reflect.DeepEqual(f.Highlights, other.Highlights) {
		f.Highlights = nil
	}
	f.Entries = slices.DeleteFunc(slices.Clone(f.Entries), func(e Entry) bool {
		return e.ByHand && slices.ContainsFunc(other.Entries, func(o Entry) bool { return reflect.DeepEqual(e, o) })
	})
	if f.Model != nil && other.Model != nil && f.Model.Intro == other.Model.Intro {
		f.Model = f.WithoutIntro().Model
	}
	return f
}

// Layers is a release with people's edits from some files made, and the edits of a model that are still to come.
type Layers struct {
	Release changelog.Release
	// Limits, if set, names the changes that a model must leave alone. It is called only if there is a model.
	Limits func(limit func(changelog.Refs, Limit))

	effects []Effect
	model   Model
	// modelFile has the latest of the model's edits.
	modelFile string
	limits    map[ref]Limit
	// hasIntro and hasHighlights are set once a person has written or deleted them.
	hasIntro, hasHighlights bool
}

// Outcome is what a release's files did.
type Outcome struct {
	Effects []Effect
	// Warnings name the overrides of its own file that match nothing.
	Warnings []string
	// Model is what a model said of the release's changes, in any of its files.
	Model Model
	// Refused are those of the model's edits that are not applied.
	Refused []Effect

	limits map[ref]Limit
}

// Names reports whether a person has edited or hidden one of the changes.
func (o Outcome) Names(refs changelog.Refs) bool {
	return slices.ContainsFunc(refsOf(refs), func(r ref) bool { return o.limits[r]&edited != 0 })
}

// Inherit adds the file of a prerelease, or of unreleased changes, to the release that includes those changes.
// Its sections are added to the release's, its images are ignored, and an override that matches nothing gives no
// warning. A file that names only other changes is for another branch, and does nothing.
func (l Layers) Inherit(name string, file File) Layers {
	changes := ChangesOf(l.Release)
	if file.NamesChanges() && !changes.AreNamedIn(file) {
		return l
	}
	file.Images = nil
	has := func(selector Selector) bool { return changes.index.find(selector) != nil }
	if file.Model != nil {
		file.Model = new(file.Model.only(has))
	}
	if file.Highlights != nil {
		file.Highlights = new(sliceutil.Filter(*file.Highlights, func(l Line) bool { return sliceutil.All(l.For, has) }))
	}
	next, _ := l.with(name, file)
	if file.Sections != nil && len(*file.Sections) > 0 { // an empty list deletes them
		next.Release.Sections = joinSections(l.Release.Sections, next.Release.Sections)
	}
	return next
}

// with makes the edits of the file's people, and keeps those of its model for later.
func (l Layers) with(name string, file File) (next Layers, warnings []string) {
	a := apply(l.Release, name, file)
	l.Release, l.effects = a.Release, slices.Concat(l.effects, a.Effects)
	l.hasIntro, l.hasHighlights = l.hasIntro || file.Intro != nil, l.hasHighlights || file.Highlights != nil
	if file.Model != nil {
		l.model, l.modelFile = l.model.With(*file.Model), name
	}
	limits := map[ref]Limit{}
	maps.Copy(limits, l.limits)
	for one := range a.hidden {
		limits[one.ref] |= edited | hiddenByHand
	}
	for _, entry := range a.entries {
		if entry.override != noOverride {
			for _, r := range refsOf(entry.Refs) {
				limits[r] |= limitsOf(file.Entries[entry.override])
			}
		}
	}
	l.limits = limits
	return l, a.Warnings
}

// Apply makes the edits of the release's own file, and last the model's. unpolished is without the model's.
func (l Layers) Apply(name string, file File) (release, unpolished changelog.Release, outcome Outcome) {
	var ordering File
	hasModel := file.Model != nil || !l.model.isEmpty()
	if hasModel { // a person ordered the entries that the model made
		ordering.Order, ordering.Areas, file.Order, file.Areas = file.Order, file.Areas, nil, nil
	}
	l, outcome.Warnings = l.with(name, file)
	outcome.Effects, outcome.Model, outcome.limits = l.effects, l.model, l.limits
	if !hasModel {
		return l.Release, l.Release, outcome
	}
	polished, refused := l.polish(ordering)
	outcome.Effects, outcome.Refused = slices.Concat(l.effects, polished.Effects), refused
	outcome.Warnings = append(outcome.Warnings, polished.Warnings...)
	return polished.Release, l.Release, outcome
}

func joinSections(earlier, later []changelog.Section) []changelog.Section {
	joined := slices.Clone(earlier)
	for _, section := range later {
		at := slices.IndexFunc(joined, func(s changelog.Section) bool {
			return strings.EqualFold(s.Title, section.Title)
		})
		switch {
		case at < 0:
			joined = append(joined, section)
		case strings.Contains(section.Body, joined[at].Body):
			joined[at] = section
		default:
			joined[at].Body += "\n\n" + section.Body
		}
	}
	return joined
}

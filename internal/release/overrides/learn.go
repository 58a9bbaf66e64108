package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/render"
)

// Learned is the result of comparing an edited draft with the generated notes.
type Learned struct {
	File File
	// Release is the notes with File applied.
	Release changelog.Release
	// Warnings name the text of the draft that was moved elsewhere, or is not stored.
	Warnings []string
	// Hidden are the changes that the draft newly leaves out.
	Hidden []Selector
}

// Learn returns the smallest file that turns release into the edited notes.
// previous is the file that the draft was made with; what it holds for changes
// that are not in the release now is kept. The layout may be empty. kept are changes
// that stay though the draft lacks them, such as those merged after it was made.
func Learn(
	release changelog.Release, previous File, edited string, layout render.Layout, kept ...changelog.Refs,
) (Learned, error) {
	before := apply(release, "", previous)
	layout = cmp.Or(layout, render.DefaultLayout(before.Release))
	unedited, err := Draft(before.Release, layout)
	if err != nil || sameText(edited, unedited) {
		return Learned{File: previous, Release: before.Release}, err
	}
	d, err := readDraft(edited, before.Release, layout)
	if err != nil {
		return Learned{}, err
	}
	l := &learner{index: before.index, release: release, previous: previous, before: before,
		layout: layout, warnings: d.warnings}
	l.readEdited(d.lines)

	file := previous
	file.Entries = l.learnEntries()
	file.Hide = l.learnHidden(slices.Concat(kept, d.replacedByDependencies(before.Release)))
	l.learnOrder(&file)
	l.learnParts(&file, d)
	hidden := sliceutil.Filter(file.Hide, func(s Selector) bool { return !slices.Contains(previous.Hide, s) })
	return Learned{file, apply(release, "", file).Release, l.warnings, hidden}, nil
}

type learner struct {
	*index
	release  changelog.Release
	previous File
	before   *applier // the notes that the draft was made from
	layout   render.Layout
	edited   []editedEntry
	warnings []string
}

func (l *learner) warn(line int, format string, args ...any) {
	l.warnings = append(l.warnings, atLine(line, format, args...))
}

func (l *learner) learnEntries() (entries []Entry) {
	uses := map[int]int{}
	for _, e := range l.edited {
		for _, group := range bySource(e.changes) {
			uses[group[0].source]++
		}
	}
	for at := range l.edited {
		e := &l.edited[at]
		override, onlyListed := l.overrideFor(*e)
		e.override = noOverride
		if !override.onlyLists() || onlyListed || l.sources[e.changes[0].source].omitted ||
			uses[e.changes[0].source] > 1 {
			e.override = len(entries)
			entries = append(entries, override)
		}
	}
	for at, override := range l.previous.Entries {
		applied := slices.ContainsFunc(l.before.entries, func(entry resultEntry) bool { return entry.override == at })
		if !applied && !slices.ContainsFunc(override.For, l.isCited) {
			entries = append(entries, override) // it may match again, as with a token or on another branch
		}
	}
	return entries
}

// overrideFor returns the fields in which an edited entry differs from what is generated.
// A field that was set before stays, though today's generated value is the same.
func (l *learner) overrideFor(e editedEntry) (override Entry, onlyListed bool) {
	var earlier Entry
	if e.original != nil && e.original.override != noOverride {
		earlier = l.previous.Entries[e.original.override]
		onlyListed = earlier.onlyLists()
	}
	override = Entry{For: e.selectors, ByHand: e.byHand}
	if !earlier.ByHand && !e.byHand {
		unmatched := sliceutil.Filter(earlier.For, func(s Selector) bool { return l.find(s) == nil })
		override.For = sliceutil.AppendNew(override.For, unmatched...)
	}
	generated := l.merge(e.changes, override)
	if !sameText(e.Text, generated.Text) || e.byHand || len(bySource(e.changes)) > 1 ||
		sameText(e.Text, earlier.Text.String()) {
		override.Text = Markdown(e.Text)
	}
	if !sameText(e.Migration, generated.Migration) ||
		earlier.Migration != nil && sameText(e.Migration, earlier.Migration.String()) {
		override.Migration = new(Markdown(e.Migration))
	}
	if e.Kind != generated.Kind || e.Kind == earlier.Kind {
		override.Kind = e.Kind
	}
	if l.headingOf(e.Entry) != l.headingOf(l.withOverride(generated, override)) {
		override.Section = &e.Section
	}
	if key := areaKey(e.Area); key != areaKey(generated.Area) || earlier.Area != "" && key == areaKey(earlier.Area) {
		override.Area = l.area(e.Area)
	}
	override.Breaking = boolOverride(e.Breaking, generated.Breaking, earlier.Breaking)
	override.Dependency = boolOverride(e.Dependency, generated.Dependency, earlier.Dependency)
	return override, onlyListed
}

func boolOverride(wanted, generated bool, earlier *bool) *bool {
	if wanted != generated || earlier != nil && *earlier == wanted {
		return &wanted
	}
	return nil
}

func (l *learner) isCited(selector Selector) bool {
	return slices.ContainsFunc(l.find(selector), func(one changeRef) bool {
		return slices.ContainsFunc(l.edited, func(e editedEntry) bool { return slices.Contains(e.changes, one) })
	})
}

// learnParts stores what differs beside the entries, and leaves alone what the draft didn't change.
func (l *learner) learnParts(file *File, d *draft) {
	before := l.before.Release
	if !sameText(d.intro, before.Intro) {
		file.Intro = nilIf(sameText(d.intro, l.release.Intro), Markdown(d.intro))
	}
	if !sameSections(d.sections, before.Sections) {
		sections := []Section{}
		for _, section := range d.sections {
			sections = append(sections, Section{section.Title, Markdown(section.Body)})
		}
		file.Sections = nilIf(sameSections(d.sections, l.release.Sections), sections)
	}
	if !sameImages(d.images, before.Images) {
		file.Images = nilIf(sameImages(d.images, l.release.Images), append([]string{}, d.images...))
	}
	if len(before.Contributors) > 0 && !d.listsContributors {
		file.Contributors = new(false)
	}
}

func nilIf[T any](generated bool, value T) *T {
	if generated {
		return nil
	}
	return &value
}

func sameSections(a, b []changelog.Section) bool {
	return slices.EqualFunc(a, b, func(x, y changelog.Section) bool {
		return x.Title == y.Title && sameText(x.Body, y.Body)
	})
}

func sameImages(names []string, images []changelog.Image) bool {
	return slices.EqualFunc(names, images, func(name string, image changelog.Image) bool { return name == image.Ref })
}

// sameText ignores what editors change unasked: line ends, and white space at the ends of lines.
func sameText(a, b string) bool {
	return slices.EqualFunc(strings.Split(strings.TrimSpace(a), "\n"),
		strings.Split(strings.TrimSpace(b), "\n"), func(x, y string) bool {
			return strings.TrimRight(x, " \t\r") == strings.TrimRight(y, " \t\r")
		})
}

package overrides

import (
	"cmp"
	"reflect"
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

// Edited is notes that a person has changed.
type Edited struct {
	// Text is a whole file. Its Name, which may be empty, tells its markup.
	Name, Text string
	// Section is the release's, where the file has several.
	Section *changelog.Notes
	// IsChangelog is set where the notes have a changelog's style, and not that of Layout, which may be empty.
	IsChangelog bool
	Layout      render.Layout
	// HasOwnForm is set where a template of the project writes the changelog's entries.
	HasOwnForm bool
	// Kept are changes that stay though the notes lack them, such as those merged after a draft was made.
	Kept []changelog.Refs
}

// Learn returns the smallest file that turns the layers into the edited notes. previous is the file that
// those were made with; what it holds for changes that are not in the release now is kept.
func (l Layers) Learn(previous File, edited Edited) (Learned, error) {
	shown, _, _ := l.Apply("", previous)
	edited.Layout = cmp.Or(edited.Layout, render.DefaultLayout(shown))
	if unedited, err := Draft(shown, edited.Layout); err != nil || sameText(edited.Text, unedited) {
		return Learned{File: previous, Release: shown}, err
	}
	base := l.under(previous)
	file, warnings, err := learn(base, previous, edited)
	// An edit to a part of a model's line does away with that line, and what is left of it becomes the person's.
	const mostRounds = 3 // each can only take more away from the model
	for range mostRounds {
		next := l.under(file)
		if err != nil || reflect.DeepEqual(next, base) {
			break
		}
		base = next
		file, _, err = learn(base, file, edited)
	}
	release, _, _ := l.Apply("", file)
	hidden := sliceutil.Filter(file.Hide, func(s Selector) bool { return !slices.Contains(previous.Hide, s) })
	return Learned{file, release, warnings, hidden}, err
}

// under returns the release without the edits of the file's people, but with those of the model that they allow.
func (l Layers) under(file File) changelog.Release {
	if file.Model == nil && l.model.isEmpty() {
		return l.Release
	}
	limited, _ := l.with("", file)
	limited.Release = l.Release
	polished, _ := limited.polish(File{})
	return polished.Release
}

// readAsShown reads the draft against the entries as the person saw them.
func readAsShown(
	release changelog.Release, previous File, edited Edited, showsKinds bool,
) (changelog.Release, *applier, *draft, error) {
	release.Entries = sliceutil.Map(release.Entries, func(entry changelog.Entry) changelog.Entry {
		if !showsKinds {
			entry = entry.AsFix()
		}
		return entry.WithRemark()
	})
	before := apply(release, "", previous)
	d, err := readDraft(edited, before.Release)
	return release, before, d, err
}

func learn(generated changelog.Release, previous File, edited Edited) (file File, warnings []string, err error) {
	showsKinds := edited.IsChangelog || edited.Layout == render.ByKind || edited.Layout == render.ByProviderKind
	release, before, d, err := readAsShown(generated, previous, edited, showsKinds)
	underFixed := func(l line) bool { return l.under.kind == changelog.Fixed }
	if err == nil && !showsKinds && slices.ContainsFunc(d.lines, underFixed) {
		release, before, d, err = readAsShown(generated, previous, edited, true) // it was written in another layout
	}
	if err != nil {
		return previous, nil, err
	}
	l := &learner{index: before.index, release: release, previous: previous, before: before,
		layout: edited.Layout, isChangelog: edited.IsChangelog, warnings: d.warnings, kept: map[changeRef]bool{}}
	l.readEdited(d.lines)

	file = previous
	for _, refs := range slices.Concat(edited.Kept, d.replacedByDependencies(before.Release), []changelog.Refs{d.cited}) {
		for _, selector := range SelectorsOf(refs) {
			for _, one := range l.find(selector) {
				l.kept[one] = true
			}
		}
	}
	file.Entries, file.Hide = l.learnEntries(), l.learnHidden()
	if !l.isChangelog { // there, entries stand in the order in which they were added
		l.learnOrder(&file)
	}
	l.learnParts(&file, d)
	return file, l.warnings, nil
}

type learner struct {
	*index
	release  changelog.Release
	previous File
	before   *applier // the notes that the draft was made from
	layout   render.Layout
	// isChangelog is that of Edited.
	isChangelog bool
	edited      []editedEntry
	// kept are the changes that stay as they are where no line stands for them.
	kept     map[changeRef]bool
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
		shown := slices.ContainsFunc(l.before.entries, func(entry resultEntry) bool {
			return entry.override == at && !slices.ContainsFunc(entry.changes, func(one changeRef) bool { return l.kept[one] })
		})
		// One that matches nothing may match again, as with a token or on another branch.
		if !shown && !slices.ContainsFunc(override.For, l.isCited) {
			entries = append(entries, override)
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
	// Not every changelog has a place for highlights, images or people, so there their absence is no edit.
	shows := func(present bool) bool { return present || !l.isChangelog }
	if !sameText(d.intro, before.Intro) {
		file.Intro = nilIf(sameText(d.intro, l.release.Intro), Markdown(d.intro))
	}
	if shows(d.highlights != nil) && !l.sameHighlights(d.highlights, before.Highlights) {
		file.Highlights = nilIf(l.sameHighlights(d.highlights, l.release.Highlights), append([]Line{}, d.highlights...))
	}
	if !sameSections(d.sections, before.Sections) {
		sections := []Section{}
		for _, section := range d.sections {
			sections = append(sections, Section{section.Title, Markdown(section.Body)})
		}
		file.Sections = nilIf(sameSections(d.sections, l.release.Sections), sections)
	}
	if shows(d.images != nil) && !sameImages(d.images, before.Images) {
		file.Images = nilIf(sameImages(d.images, l.release.Images), append([]string{}, d.images...))
	}
	if shows(false) && len(before.Contributors) > 0 && !d.listsContributors {
		file.Contributors = new(false)
	}
}

func nilIf[T any](generated bool, value T) *T {
	if generated {
		return nil
	}
	return &value
}

func (l *learner) sameHighlights(lines []Line, highlights []changelog.Highlight) bool {
	return slices.EqualFunc(lines, highlights, func(line Line, highlight changelog.Highlight) bool {
		written := changelog.Item{Entry: changelog.Entry{Text: line.Text.String()}}
		return slices.Equal(line.For, SelectorsOf(highlight.Refs)) && (sameText(written.Text, highlight.Text) ||
			l.isChangelog && written.Says(changelog.Entry{Text: highlight.Text}))
	})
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

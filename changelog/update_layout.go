package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// grouping is what a file's sections stand for.
type grouping int

const (
	kindSections grouping = iota
	areaSections
	noSections
)

// layout decides, from a sample of the file's entries, where new ones go and what their sections are called.
type layout struct {
	grouping grouping
	// sections are the sample's, each name once.
	sections []sampleEntry
	byKey    map[string]sampleEntry
	// tags are nil unless most entries start with one, such as "[BUGFIX]".
	tags sectionOrder
	// configured are the project's declared headings, which need not be in the file yet.
	configured, order sectionOrder
	// level is that of a new section where the sample has none.
	level int
	// version is the release's, or "Unreleased", for headings that repeat it.
	version string
	// nested is set where the release has a section that a deeper one can stand under.
	nested bool
	// whole is where a file without sections puts all entries: under a line such as "Changes:", or under nothing.
	whole targetSection
	file  *outline.File
}

// targetSection is a section to write into. Its name is empty for directly under the release.
type targetSection struct {
	name, heading string
	topic         classify.Topic
	// exact is set where the entry names the section, so that one about the same topic won't do.
	exact bool
}

// sectionEntries is the entries for one place, and their Markdown.
type sectionEntries struct {
	targetSection
	entries []Entry
	texts   []string
}

func layoutOf(f *outline.File, sample []sampleEntry, target *outline.Release, configured []string, entries []Entry) layout {
	l := layout{file: f, level: target.Heading.Level + 1, byKey: map[string]sampleEntry{}, configured: configured}
	l.version = target.Name()
	l.nested = slices.ContainsFunc(target.Sections, func(s *outline.Section) bool { return s.Parent != nil })
	l.order = sectionOrder(slices.Clone(configured)).with(titlesOf(target)...)
	var kinds, others, loose, tagged int
	var tags []string // of the release at hand
	inBrackets := false
	for i, one := range sample {
		if i > 0 && one.release != sample[i-1].release || i == 0 && one.release != target {
			l.order, l.tags, tags = l.order.with(titlesOf(one.release)...), l.tags.with(tags...), nil
		}
		l.addSection(one)
		if one.tag.name != "" && !slices.Contains(tags, one.tag.name) {
			tags = append(tags, one.tag.name)
		}
		inBrackets = inBrackets || one.tag.form == bracketed
		switch {
		case i >= maxSampledTexts:
		case one.tag.name != "":
			tagged++
		case one.section == nil:
			loose++
		case !isUsual(one.section) && l.configured.index(one.section.Title) < 0:
			others++
		default:
			kinds++
		}
	}
	// "Fix:" alone shows no habit, since fixes get that word in any file without sections.
	if l.tags = l.tags.with(tags...); tagged <= kinds+others+loose || len(l.tags) == 1 && !inBrackets {
		l.tags = nil
	}
	namesArea := slices.ContainsFunc(entries, func(e Entry) bool { return l.has(e.Area) })
	switch {
	case slices.ContainsFunc(target.Sections, func(s *outline.Section) bool { return s.Topic.Kind() }):
	case others > kinds && others >= loose && (l.has(General) || namesArea):
		l.grouping = areaSections
	case l.tags == nil && len(target.Entries) == 0 && l.followLast(sample, len(entries)):
	case kinds < others+loose+tagged && (kinds*2 < others || kinds < loose+tagged):
		l.grouping = noSections
	}
	// GitHub's heading takes changes of any kind, whatever others the file has had.
	if only := onlySection(sample); only != nil && len(target.Entries) == 0 && only.Topic == classify.Changed &&
		(l.grouping == noSections || classify.NameOf(only.Title) == "what s changed") {
		l.grouping = noSections
		l.whole, _ = l.existing(only.Title)
	}
	return l
}

// onlySection returns the section that has all the entries of the sample's first release, or nil.
func onlySection(sample []sampleEntry) *outline.Section {
	if len(sample) == 0 || slices.ContainsFunc(sample, func(one sampleEntry) bool {
		return one.release == sample[0].release && one.section != sample[0].section
	}) {
		return nil
	}
	return sample[0].section
}

// isUsual reports whether a section is about a usual topic, or about several as "Fixes and improvements" is.
func isUsual(s *outline.Section) bool {
	return s.Topic != "" || slices.ContainsFunc(partsOf(s.Title), func(part string) bool {
		return classify.TopicOf(part).Kind()
	})
}

// partsOf returns the names that a title joins, or nil.
func partsOf(title string) []string {
	parts := strings.Split(classify.NameOf(strings.NewReplacer("&", " and ", "/", " and ").Replace(title)), " and ")
	if len(parts) == 1 {
		return nil
	}
	return parts
}

// followLast groups as the last release with entries did, and reports false if that one leaves it open.
// A few entries that went without headings say nothing of a release with many more.
func (l *layout) followLast(sample []sampleEntry, entries int) bool {
	const few = 3
	var all, loose, usual int
	for _, one := range sample {
		if one.release != sample[0].release {
			break
		}
		if all++; one.section == nil {
			loose++
		} else if isUsual(one.section) {
			usual++
		}
	}
	if all > 0 && loose == all && entries <= max(few, 2*all) {
		l.grouping = noSections
		return true
	}
	return loose == 0 && usual > 0
}

// titlesOf returns the titles of a release's sections, without those of its list of dependencies.
func titlesOf(release *outline.Release) (titles []string) {
	for _, section := range release.Sections {
		if !section.Parent.Under(classify.Dependencies) {
			titles = append(titles, section.Title)
		}
	}
	return titles
}

// addSection skips a section at another level than the newest, which is from an earlier style.
func (l *layout) addSection(one sampleEntry) {
	if one.section == nil || l.sections != nil &&
		(one.section == l.sections[len(l.sections)-1].section || one.section.Level != l.sections[0].section.Level) {
		return
	}
	if !l.has(one.section.Title) {
		l.sections, l.byKey[sectionKey(one.section.Title)] = append(l.sections, one), one
	}
}

func (l layout) has(name string) bool {
	_, ok := l.existing(name)
	return ok
}

// existing returns the file's first section that has one of the names.
func (l layout) existing(names ...string) (targetSection, bool) {
	for _, name := range names {
		if model, ok := l.byKey[sectionKey(name)]; ok && name != "" {
			s := model.section
			heading := l.headingLike(model, s.Heading.Text.In(model.file.Source))
			return targetSection{name: s.Title, heading: heading, topic: s.Topic}, true
		}
	}
	return targetSection{}, false
}

// headingLike returns a heading in the model's form. It moves up where it would skip the level of the model's parent.
func (l layout) headingLike(model sampleEntry, text string) string {
	if version := model.release.Version.Text; version != "" && !strings.Contains(model.section.Title, version) {
		text = strings.Replace(text, version, l.version, 1)
	}
	if s := model.section; s.Parent != nil && s.Level > l.level && s.Level < outline.LabelLevel && !l.nested {
		return l.file.NewHeading(l.level, text)
	}
	return model.file.Retitle(model.section.Heading, text)
}

// byTag returns the entries in the order in which the file lists their tags.
func (l layout) byTag(entries []Entry) (sorted []Entry) {
	if l.tags == nil {
		return entries
	}
	order, tagged := slices.Clone(l.tags), map[int][]Entry{}
	tags := make([]string, len(entries))
	for i, entry := range entries {
		tags[i] = l.tagOf(entry)
		order = order.with(tags[i])
	}
	for i, entry := range entries {
		at := order.index(tags[i])
		tagged[at] = append(tagged[at], entry)
	}
	for at := range order {
		sorted = append(sorted, tagged[at]...)
	}
	return sorted
}

// groupBySection groups entries by their places, in the file's order.
func (l *layout) groupBySection(entries []Entry) (groups []sectionEntries) {
	type traits struct {
		kind                 Kind
		area, section, typ   string
		bump                 Bump
		breaking, dependency bool
	}
	found := map[traits]int{} // finding a place is slow, and most entries are alike
	for _, entry := range l.byTag(entries) {
		key := traits{entry.Kind, entry.Area, entry.Section, entry.Type, entry.Bump, entry.Breaking, entry.Dependency}
		at, known := found[key]
		if !known {
			p := l.placeOf(entry)
			if at = slices.IndexFunc(groups, func(g sectionEntries) bool { return g.name == p.name }); at < 0 {
				at, groups = len(groups), append(groups, sectionEntries{targetSection: p})
			}
			found[key] = at
		}
		groups[at].entries = append(groups[at].entries, entry)
	}
	for _, group := range groups {
		if group.name != "" {
			l.order = l.order.with(group.name)
		}
	}
	position := func(g sectionEntries) int {
		if g.name == "" {
			return -1
		}
		return l.order.index(g.name)
	}
	slices.SortStableFunc(groups, func(a, b sectionEntries) int { return position(a) - position(b) })
	return groups
}

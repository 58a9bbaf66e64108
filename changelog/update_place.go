package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// placeOf prefers a configured section, then the file's own for breaking changes, then the one that the entry names.
func (l layout) placeOf(entry Entry) targetSection {
	if l.tags != nil && l.grouping == noSections {
		return l.whole
	}
	if l.configured.index(entry.Section) >= 0 && entry.Section != "" {
		return l.named(entry.Section)
	}
	if l.grouping != noSections {
		if l.groupsByBump() {
			return l.named(bumpSections[cmp.Or(entry.Bump, Semver.Needs("1.0.0", entry))])
		}
		if found, ok := l.existing(classify.Breaking.Names()...); ok && entry.Breaking {
			return found
		}
	}
	// A heading of breaking changes would mark the entry as one.
	if l.has(entry.Section) && (entry.Breaking || classify.TopicOf(entry.Section) != classify.Breaking) {
		return l.named(entry.Section)
	}
	if name := l.titles().ofType(entry); name != "" && l.grouping == kindSections {
		return l.named(name)
	}
	if found, ok := l.existing(classify.Dependencies.Names()...); ok && entry.Dependency && l.grouping != noSections {
		return found
	}
	switch l.grouping {
	case noSections:
		return l.whole
	case areaSections:
		return l.named(markdown.Plain(cmp.Or(entry.Area, General)))
	}
	kind := classify.Topic(cmp.Or(entry.Kind, Changed))
	found := l.placeOfKind(kind)
	// A heading that a fragment's tool declares is new to the file, unless the file has another word for it.
	if topic := classify.TopicOf(entry.Section); entry.Section != "" && entry.Type != "" && !l.usesKeepAChangelog() &&
		(topic == classify.Breaking) == entry.Breaking && (topic != found.topic || !l.has(found.name)) {
		return l.named(markdown.Plain(entry.Section))
	}
	if entry.Breaking && !l.has(found.name) && !l.usesKeepAChangelog() {
		return l.newPlace("Breaking Changes")
	}
	return found
}

func (l layout) titles() (titles sectionOrder) {
	for _, model := range l.sections {
		titles = append(titles, model.section.Title)
	}
	return titles
}

// ofType returns the title that is the word for an entry's type, as ENHANCEMENTS is for "enhancement" and
// "Performance Improvements" for "perf", or "". A title that would read as another kind does not count.
func (o sectionOrder) ofType(entry Entry) string {
	const shortest = 3
	key := sectionKey(entry.Type)
	if other, ok := map[string]string{"enhancement": "improvement", "improvement": "enhancement"}[key]; ok &&
		o.index(key) < 0 {
		key = other
	}
	for _, title := range o {
		topic, words := classify.TopicOf(title), strings.Fields(classify.NameOf(title))
		names := sectionKey(title) == key || topic == classify.OtherSection && len(key) >= shortest &&
			slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, key) })
		fits := topic == classify.Topic(entry.Kind) ||
			slices.Contains(classify.Topic(entry.Kind).Names(), classify.NameOf(title)) ||
			topic == "" || topic == classify.OtherSection && entry.Kind == Changed
		if key != "" && names && fits && !entry.Dependency {
			return title
		}
	}
	return ""
}

// bumpSections are those of a file that changesets has written.
var bumpSections = map[Bump]string{Major: "Major Changes", Minor: "Minor Changes", Patch: "Patch Changes"}

// groupsByBump tells such a file from one that has Minor Changes beside sections such as Bug Fixes.
func (l layout) groupsByBump() bool {
	bumps := sectionOrder{bumpSections[Major], bumpSections[Minor]}
	isOther := func(title string) bool { return bumps.index(title) < 0 }
	return l.has(bumpSections[Patch]) || l.sections != nil && !slices.ContainsFunc(l.titles(), isOther)
}

// named returns the section of that name, whether or not the file has one.
func (l layout) named(name string) targetSection {
	found, ok := l.existing(name)
	if !ok {
		found = l.newPlace(name)
	}
	found.exact = true
	return found
}

// alternativeHeadings are for files that don't use Keep a Changelog's.
var alternativeHeadings = map[classify.Topic]string{
	classify.Added: "Features", classify.Changed: "Changes", classify.Fixed: "Bug Fixes",
	classify.Deprecated: "Deprecations", classify.Removed: "Removals",
}

// placeOfKind takes the kind's own section, unless later releases have one that it shares with another kind.
func (l layout) placeOfKind(kind classify.Topic) targetSection {
	found, ok := l.existing(kind.Names()...)
	for _, model := range l.sections {
		if ok && model.release == l.byKey[sectionKey(found.name)].release {
			break
		}
		if s := model.section; s.Topic == "" &&
			slices.ContainsFunc(partsOf(s.Title), func(part string) bool { return slices.Contains(kind.Names(), part) }) {
			shared, _ := l.existing(s.Title)
			return shared
		}
	}
	if ok {
		return l.renamed(found)
	}
	kinds := 0
	for _, model := range l.sections {
		if model.section.Topic.Kind() {
			kinds++
		}
	}
	catchAll, hasChanges := l.existing(classify.Changed.Names()...)
	switch translated := classify.Translate(kind, l.order); {
	case translated != "":
		return l.newPlace(translated)
	case l.usesKeepAChangelog():
		return l.newPlace(Kind(kind).Heading())
	case hasChanges && kinds == 1: // as in "What's Changed"
		return catchAll
	case kind == classify.Security:
		return l.placeOfKind(classify.Fixed)
	case (kind == classify.Deprecated || kind == classify.Removed) &&
		!slices.Contains(classify.Added.Names(), classify.NameOf(catchAll.name)): // neither is an enhancement
		return l.placeOfKind(classify.Changed)
	default:
		return l.newPlace(alternativeHeadings[kind])
	}
}

// renamed returns the section as later releases call it, where "Features" has become "New Features",
// or "Added" has become "Features".
func (l layout) renamed(p targetSection) targetSection {
	key := sectionKey(p.name)
	for _, newer := range l.sections {
		if newer.release == l.byKey[key].release {
			break
		}
		other := sectionKey(newer.section.Title)
		if newer.section.Topic == p.topic && p.topic != classify.Changed &&
			(strings.HasSuffix(other, key) || strings.HasSuffix(key, other) ||
				other == sectionKey(alternativeHeadings[p.topic])) {
			p, _ = l.existing(newer.section.Title)
			break
		}
	}
	return p
}

// usesKeepAChangelog reports whether the file uses Keep a Changelog's section names, in any language, or none yet.
func (l layout) usesKeepAChangelog() bool {
	return l.sections == nil || classify.Translate(classify.Added, l.order) != "" ||
		slices.ContainsFunc(l.sections, func(s sampleEntry) bool {
			topic := s.section.Topic
			return topic.Kind() && topic != classify.Security && classify.NameOf(s.section.Title) == string(topic)
		})
}

// newPlace writes a heading for a name that the file doesn't have yet, like those it has.
func (l layout) newPlace(name string) targetSection {
	made := targetSection{name: name, topic: classify.TopicOf(name)}
	made.heading = l.file.NewHeading(l.level, l.file.Markup(name))
	shouted := func(text string) bool { return text == strings.ToUpper(text) && text != strings.ToLower(text) }
	for _, model := range l.sections {
		s := model.section
		before, after, found := strings.Cut(s.Heading.Text.In(model.file.Source), s.Title)
		// A paragraph reads back as a section only if its name is a usual one, or in capitals.
		readsBack := s.Level < outline.LabelLevel || made.topic != "" ||
			shouted(s.Title) && strings.Count(name, " ") < 4
		if !found || !readsBack || s.Topic == "" && l.grouping != areaSections && l.configured.index(s.Title) < 0 {
			continue
		}
		if shouted(s.Title) && l.grouping != areaSections {
			name = strings.ToUpper(name)
		}
		if strings.Trim(before, "*_") != "" { // an emoji suits only its own section
			before = ""
		}
		made.heading = l.headingLike(model, before+l.file.Markup(name)+after)
		break
	}
	return made
}

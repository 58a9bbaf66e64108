package classify

import (
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Topic is what a section, a label or a type is about, whatever the project calls it.
type Topic string

// The topics. The first six are Keep a Changelog's kinds, spelled as changelog.Kind is.
const (
	Added        Topic = "added"
	Changed      Topic = "changed"
	Deprecated   Topic = "deprecated"
	Removed      Topic = "removed"
	Fixed        Topic = "fixed"
	Security     Topic = "security"
	Breaking     Topic = "breaking"
	Dependencies Topic = "dependencies"
	Images       Topic = "images"
	Contributors Topic = "contributors"
	// OtherSection is any other usual section, such as "Documentation" or "Known issues".
	OtherSection Topic = "aside"
)

// Kinds returns the six kinds in order of precedence.
func Kinds() []Topic { return []Topic{Security, Removed, Deprecated, Added, Fixed, Changed} }

// Kind reports whether the topic is one of Keep a Changelog's six.
func (t Topic) Kind() bool { return slices.Contains(Kinds(), t) }

// Names returns the section names that suit an entry of the topic, best first, as NameOf spells them.
func (t Topic) Names() []string { return index().names[t] }

// vocabularyIndex is the vocabulary, ready for look-ups.
type vocabularyIndex struct {
	names             map[Topic][]string
	byHeading, byTag  map[string]Topic
	usual, unreleased []string
}

var index = sync.OnceValue(func() vocabularyIndex {
	x := vocabularyIndex{names: map[Topic][]string{}, byHeading: make(map[string]Topic, 512), byTag: map[string]Topic{}}
	translated := translations()
	for _, term := range vocabulary {
		x.names[term.topic] = append(split(term.headings), translated[term.topic]...)
		for _, name := range x.names[term.topic] {
			x.byHeading[name] = term.topic
		}
		for _, tag := range split(term.tags) {
			x.byTag[tag] = term.topic
		}
		x.usual = append(x.usual, split(term.usual)...)
	}
	x.unreleased = translated[unreleased]
	return x
})

func split(list string) []string {
	var items []string
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

var shortcodes = lazyre.New(`(^|[^\pL\d])(?::[a-z0-9_+-]+:)+`)

// withoutShortcodes drops emoji that are written by name, such as ":bug:".
func withoutShortcodes(text string) string {
	if strings.Count(text, ":") < 2 { // for speed
		return text
	}
	return shortcodes().ReplaceAllString(text, "$1 ")
}

// NameOf reduces a section's title to its lower-case words, without emoji, shortcodes or punctuation.
func NameOf(title string) string {
	return strings.Join(strings.FieldsFunc(withoutShortcodes(strings.ToLower(title)), isSeparator), " ")
}

// TopicOf returns the topic of a section's title, or "" if that is not a usual one.
func TopicOf(title string) Topic {
	name := NameOf(title)
	topic := index().byHeading[name]
	// Looking for "dep" first spares most titles the pattern.
	if topic == "" && strings.Contains(name, "dep") && aboutDependencies().MatchString(name) {
		return Dependencies
	}
	return topic
}

// aboutDependencies takes "Go dependencies" and "Dependency bumps", but not the feature "Dependency injection".
var aboutDependencies = lazyre.New(`^(?:\S+ ){0,2}(?:dependencies|deps|dependency (?:change|bump|update|upgrade|removal)s?)` +
	`(?: (?:changes|bumps|updates|upgrades|updated|added|changed|removed))?$`)

// TopicOfType returns the kind, or Breaking, that the type of a commit, block or fragment stands for, or "".
func TopicOfType(typ string) Topic { return index().byTag[spelling.Key(typ)] }

// TopicOfNote returns the topic that a note's type stands for or, failing that, the heading that its project
// gives the type. It returns "" where they leave the kind open, as "Patch Changes" and "Misc" do.
func TopicOfNote(typ, heading string) Topic {
	switch topic := TopicOfType(typ); {
	case strings.HasPrefix(typ, "new"):
		return Added
	case strings.HasPrefix(typ, "breaking"):
		return Breaking
	case topic != "" || heading == "":
		return topic
	}
	topics := TopicsIn(heading)
	if topic := TopicOf(heading); topic != "" && (topic != Changed || len(topics) > 0) {
		topics = []Topic{topic}
	}
	if len(topics) != 1 || topics[0] == Changed && slices.Contains(Fixed.Names(), NameOf(heading)) {
		return ""
	}
	return topics[0]
}

// UsualSections returns the commonest section names, to suggest for a misspelt one.
func UsualSections() []string { return index().usual }

var (
	conjunction = lazyre.New(`(?i)\band\b|[&,/]`)
	notBreaking = lazyre.New(`\b(?:non|not|no) ?breaking`)
)

// TopicsIn returns the kinds, or Breaking, that a free-form title speaks of: Security for
// "🔒 Security fixes", Added and Fixed for "Features and fixes".
func TopicsIn(title string) []Topic {
	var topics []Topic
	for _, part := range conjunction().Split(title, -1) {
		words := WordsOf(notBreaking().ReplaceAllString(NameOf(part), ""))
		// "Feature fixes" are fixes, though a feature outranks a fix among labels.
		for _, topic := range []Topic{Breaking, Security, Deprecated, Removed, Fixed, Added, Changed} {
			at := slices.IndexFunc(vocabulary, func(t term) bool { return t.topic == topic })
			if List(vocabulary[at].stems).Find(words) != "" {
				topics = sliceutil.AppendNew(topics, topic)
				break
			}
		}
	}
	return topics
}

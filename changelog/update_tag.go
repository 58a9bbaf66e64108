package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
)

// usualTags are those of Prometheus, for files that start entries with a tag.
var usualTags = map[Kind]string{Added: "FEATURE", Fixed: "BUGFIX", Security: "SECURITY"}

// tagOf returns "" for a file without tags.
func (l layout) tagOf(entry Entry) string {
	if len(l.tags) == 0 {
		return ""
	}
	names := classify.Topic(cmp.Or(entry.Kind, Changed)).Names()
	if entry.Breaking || entry.Kind == Removed || entry.Kind == Deprecated {
		names = []string{string(entry.Kind), "change", "changed"}
	}
	if entry.Section != "" {
		if at := l.tags.index(entry.Section); at >= 0 {
			return l.tags[at]
		} else if l.configured.index(entry.Section) >= 0 {
			return strings.Trim(entry.Section, "[]")
		}
	}
	if tag := l.tags.ofType(entry); tag != "" && !entry.Breaking {
		return tag
	}
	for _, name := range names {
		if at := slices.IndexFunc(l.tags, func(tag string) bool { return classify.NameOf(tag) == name }); at >= 0 {
			return l.tags[at]
		}
	}
	return inCaseOf(l.tags[0], cmp.Or(usualTags[entry.Kind], "CHANGE"))
}

// inCaseOf writes a word that is in capitals as the model is written: "FIX", "Fix" or "fix".
func inCaseOf(model, word string) string {
	switch model {
	case strings.ToUpper(model):
		return word
	case strings.ToLower(model):
		return strings.ToLower(word)
	}
	return word[:1] + strings.ToLower(word[1:])
}

package changelog

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/classify"
)

// sectionKey is the same for "🐛 Bug Fixes", "BUGFIX" and the type "bug-fix".
func sectionKey(title string) string {
	key := strings.ReplaceAll(classify.NameOf(title), " ", "")
	if stem, ok := strings.CutSuffix(key, "xes"); ok {
		return stem + "x"
	}
	return strings.TrimSuffix(key, "s")
}

// sectionOrder is the titles of sections in the order in which a project lists them.
type sectionOrder []string

// maxSections is how many of one release count; some have a heading for every change.
const maxSections = 30

var topicOrder = []classify.Topic{
	classify.Breaking, classify.Added, classify.Changed, classify.Deprecated, classify.Removed,
	classify.Fixed, classify.Security, classify.Dependencies, classify.Contributors, classify.Images,
}

func (o sectionOrder) index(title string) int {
	key := sectionKey(title)
	return slices.IndexFunc(o, func(other string) bool { return sectionKey(other) == key })
}

// follows reports whether both titles have a place, and the first one's is later.
func (o sectionOrder) follows(title, other string) bool {
	return other != "" && o.index(other) >= 0 && o.index(title) > o.index(other)
}

// with adds the titles that are new, between those that they stand between.
// Where that leaves a choice, they go in Keep a Changelog's order, and unusual ones last.
func (o sectionOrder) with(titles ...string) sectionOrder {
	rank := func(title string) int { return slices.Index(topicOrder, classify.TopicOf(title)) }
	first := 0
	titles = titles[:min(len(titles), maxSections)]
	for i, title := range titles {
		if at := o.index(title); at >= 0 {
			first = max(first, at+1)
			continue
		}
		last := len(o)
		for _, later := range titles[i+1:] {
			if at := o.index(later); at >= first {
				last = min(last, at)
			}
		}
		for first < last && rank(title) != 0 && (rank(title) < 0 || rank(o[first]) <= rank(title)) {
			first++
		}
		o, first = slices.Insert(o, first, title), first+1
	}
	return o
}

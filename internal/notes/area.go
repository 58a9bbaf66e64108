package notes

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/history"
)

// A provider's change often needs an option and some wiring in the core. Below
// one file in minorShare it is rather a core change that had to touch the provider.
const minorShare = 10

var general = config.Area{Name: changelog.General}

func (r *rules) area(s subject) (config.Area, string) {
	for _, labels := range s.labels {
		if areas, label := r.areasByLabels(labels); len(areas) == 1 {
			return areas[0], "the label " + label
		}
	}
	if len(r.Areas) == 0 {
		return general, "there are no providers"
	}
	counts, sources := r.countSources(s.files)
	named := r.areasInTitle(s, counts)
	switch {
	case len(named) == 1 && len(counts) > 1:
		return named[0], "it changes several providers, and the title names this one"
	case len(named) == 1 && len(counts) == 0:
		return named[0], "the title names it"
	case len(counts) > 1:
		return general, fmt.Sprintf("it changes %d providers", len(counts))
	}
	for at, count := range counts {
		if len(named) == 1 || count*minorShare >= sources {
			return r.Areas[at], fmt.Sprintf("%d of its %d source files are this provider's, and none another's", count, sources)
		}
	}
	return general, "no label, title or share of its files points to a provider"
}

func (r *rules) areasByLabels(labels []string) (areas []config.Area, decisive string) {
	for _, label := range labels {
		if area, ok := r.areaOfLabel(label); ok && !slices.ContainsFunc(areas, func(a config.Area) bool { return a.Name == area.Name }) {
			areas, decisive = append(areas, area), label
		}
	}
	return areas, decisive
}

func (r *rules) areaOfLabel(label string) (config.Area, bool) {
	if at := slices.IndexFunc(r.Areas, func(a config.Area) bool { return hasLabel(a.Labels, label) }); at >= 0 {
		return r.Areas[at], true
	}
	families, name := labelTopic(label)
	ofProvider := slices.ContainsFunc(families, func(family string) bool { return strings.HasSuffix(strings.TrimSuffix(family, "s"), "provider") })
	ofArea := slices.ContainsFunc(families, func(family string) bool { return family == "area" || family == "cloud" || family == "platform" })
	if at := r.areaNamed(name); at >= 0 && (ofProvider || ofArea || len(families) == 0) {
		return r.Areas[at], true
	}
	if r.Config.DetectsAreas() && config.Key(name) != "" && (ofProvider || ofArea && config.IsVendor(name)) {
		return config.DetectedArea(name), true
	}
	return config.Area{}, false
}

// areaNamed prefers an area's own name to another's alias.
func (r *rules) areaNamed(name string) int {
	key := config.Key(name)
	if at := slices.IndexFunc(r.Areas, func(a config.Area) bool { return config.Key(a.Name) == key }); at >= 0 {
		return at
	}
	return slices.IndexFunc(r.Areas, func(a config.Area) bool { return a.Answers(name) })
}

// countSources counts source files by the index of their area. A change with no
// source files, listed for its note, goes by the files that it has.
func (r *rules) countSources(files []classifiedFile) (byArea map[int]int, total int) {
	byArea = map[int]int{}
	hasSource := slices.ContainsFunc(files, func(f classifiedFile) bool { return f.class == source })
	last := -1 // neighbouring files are mostly one provider's
	for _, file := range files {
		if file.class == dependency || hasSource && file.class != source {
			continue
		}
		total++
		if last < 0 || !config.MatchesAny(r.Areas[last].Paths, file.Path) {
			last = slices.IndexFunc(r.Areas, func(a config.Area) bool { return config.MatchesAny(a.Paths, file.Path) })
		}
		if last >= 0 {
			byArea[last]++
		}
	}
	return byArea, total
}

// areasInTitle returns the areas that the title names and the files don't speak against.
// Where no provider's source changed, a name counts as a scope, or with some file to back it.
func (r *rules) areasInTitle(s subject, touched map[int]int) []config.Area {
	phrases := phrasesOf(s.title.text)
	var named []config.Area
	for at, area := range r.Areas {
		if !slices.ContainsFunc(r.areaKeys[at], func(key string) bool { return phrases[key] }) {
			continue
		}
		asScope := slices.ContainsFunc(s.title.scopes, func(sc scope) bool {
			inScope := phrasesOf(sc.name)
			return slices.ContainsFunc(r.areaKeys[at], func(key string) bool { return inScope[key] })
		})
		backed := len(area.Paths) == 0 && !r.areasFromTitles || slices.ContainsFunc(s.files, func(f classifiedFile) bool {
			return f.class != dependency && slices.ContainsFunc(r.areaKeys[at], func(key string) bool { return strings.Contains(config.Key(f.Path), key) })
		})
		if touched[at] > 0 || len(touched) == 0 && (asScope || backed) {
			named = append(named, area)
		}
	}
	return named
}

// phrasesOf returns the keys of each word and pair of words, so that "Cluster API" finds "clusterapi".
func phrasesOf(text string) map[string]bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	phrases := make(map[string]bool, 2*len(words))
	for i, word := range words {
		if phrases[word] = true; i > 0 {
			phrases[words[i-1]+word] = true
		}
	}
	return phrases
}

func keysOf(areas []config.Area) [][]string {
	keys := make([][]string, len(areas))
	for i, area := range areas {
		for _, name := range append([]string{area.Name}, area.Words...) {
			keys[i] = append(keys[i], config.Key(name))
		}
	}
	return keys
}

// areasInTitles finds providers where the tree shows none. One cloud alone is
// what the whole project is about, so it takes two.
func areasInTitles(changes []*history.Change) []config.Area {
	var areas []config.Area
	for _, change := range changes {
		for _, s := range readTitle(change).scopes {
			if config.IsVendor(s.name) && !slices.ContainsFunc(areas, func(a config.Area) bool { return a.Answers(s.name) }) {
				areas = append(areas, config.DetectedArea(s.name))
			}
		}
	}
	if len(areas) < 2 {
		return nil
	}
	return areas
}

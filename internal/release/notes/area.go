package notes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// A provider's change often needs an option and some wiring in the core. Below
// one file in minorShare it is rather a core change that had to touch the provider.
const minorShare = 10

var general = config.Area{Name: changelog.General}

// provider is an area made ready for many changes.
type provider struct {
	config.Area
	// keys are those of its names, its heading first.
	keys  []string
	paths config.PathSet
	// titleIsEnough is set where it is configured with no paths that could back a title.
	titleIsEnough bool
}

func providersOf(scope Scope, titles []title) []provider {
	areas := scope.Areas
	if len(areas) == 0 && scope.Config.DetectsAreas() {
		areas = areasInScopes(titles)
	}
	providers := make([]provider, len(areas))
	for i, area := range areas {
		providers[i] = provider{
			Area: area, keys: []string{spelling.Key(area.Name)}, paths: config.NewPathSet(area.Paths),
			titleIsEnough: len(area.Paths) == 0 && len(scope.Areas) > 0,
		}
		for _, word := range area.Words {
			providers[i].keys = append(providers[i].keys, spelling.Key(word))
		}
	}
	return providers
}

// isIn reports whether words name the provider. A name as short as "do" needs to stand as a scope.
func (p provider) isIn(words map[string]bool, asScope bool) bool {
	return slices.ContainsFunc(p.keys, func(key string) bool { return words[key] && (asScope || len(key) > 2) })
}

func (r *rules) area(s *changeFacts) (config.Area, string) {
	for _, labels := range s.labels {
		if areas, label := r.areasByLabels(labels); len(areas) == 1 {
			return areas[0], "the label " + label
		}
	}
	if len(r.providers) == 0 {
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
		// A scope such as "metrics:", or a word such as "deps", says that the change is about something else.
		elsewhere := classify.MentionsDependencies(s.title.Bare) || slices.ContainsFunc(s.title.Scopes, func(sc classify.Scope) bool {
			return !r.isRedundantScope(sc.Name, r.providers[at].Area)
		})
		if len(named) == 1 && (!elsewhere || !named[0].IsPlugin()) || count*2 > sources || !elsewhere && count*minorShare >= sources {
			rule := fmt.Sprintf("%d of its %d source files are this provider's, and none another's", count, sources)
			return r.providers[at].Area, rule
		}
	}
	return general, "no label, title or share of its files points to a provider"
}

func (r *rules) areasByLabels(labels []string) (areas []config.Area, decisive string) {
	for _, label := range labels {
		area, ok := r.areaOfLabel(label)
		if ok && !slices.ContainsFunc(areas, func(a config.Area) bool { return a.Name == area.Name }) {
			areas, decisive = append(areas, area), label
		}
	}
	return areas, decisive
}

func (r *rules) areaOfLabel(label string) (config.Area, bool) {
	if at := slices.IndexFunc(r.providers, func(p provider) bool { return hasLabel(p.Labels, label) }); at >= 0 {
		return r.providers[at].Area, true
	}
	families, name := labelTopic(label)
	ofProvider := slices.ContainsFunc(families, func(family string) bool {
		return strings.HasSuffix(strings.TrimSuffix(family, "s"), "provider")
	})
	ofArea := slices.ContainsFunc(families, func(family string) bool {
		return family == "area" || family == "cloud" || family == "platform"
	})
	if at := r.areaNamed(name); at >= 0 && (ofProvider || ofArea || len(families) == 0) {
		return r.providers[at].Area, true
	}
	if r.Config.DetectsAreas() && spelling.Key(name) != "" && (ofProvider || ofArea && spelling.IsVendor(name)) {
		return config.DetectedArea(name), true
	}
	return config.Area{}, false
}

// areaNamed prefers an area's own name to another's alias.
func (r *rules) areaNamed(name string) int {
	key := spelling.Key(name)
	if at := slices.IndexFunc(r.providers, func(p provider) bool { return p.keys[0] == key }); at >= 0 {
		return at
	}
	return slices.IndexFunc(r.providers, func(p provider) bool { return slices.Contains(p.keys, key) })
}

// countSources counts source files by the index of their area. A change with no
// source files, listed for its note, goes by the files that it has.
func (r *rules) countSources(files []classify.File) (byArea map[int]int, total int) {
	byArea = map[int]int{}
	hasSource := slices.ContainsFunc(files, func(f classify.File) bool { return f.Class == classify.SourceFile })
	last := -1 // neighbouring files are mostly one provider's
	for _, file := range files {
		if file.Class == classify.DependencyFile || hasSource && file.Class != classify.SourceFile {
			continue
		}
		total++
		if last < 0 || !r.providers[last].paths.Has(file.Path) {
			last = r.providerOf(file.Path)
		}
		if last >= 0 {
			byArea[last]++
		}
	}
	return byArea, total
}

func (r *rules) providerOf(file string) int {
	for at := range r.providers {
		if r.providers[at].paths.Has(file) {
			return at
		}
	}
	return -1
}

// areasInTitle returns the areas that the title names and the files don't speak against.
// Where no provider's source changed, a name counts as a scope, written as a name, or with some file to back it.
func (r *rules) areasInTitle(s *changeFacts, touched map[int]int) []config.Area {
	words, scopes := wordKeys(s.title.Text), wordKeys(strings.TrimSuffix(s.title.Text, s.title.Bare))
	var named []config.Area
	for at, p := range r.providers {
		asScope := p.isIn(scopes, true)
		if !asScope && !p.isIn(words, false) {
			continue
		}
		backs := func(f classify.File) bool {
			return f.Class != classify.DependencyFile && !p.IsPlugin() && p.isInPath(f.Path)
		}
		// A plugin is often named after what the core does too, so a scope such as "core:" overrules it.
		inText := p.isNamedIn(s.title.Bare) && (!p.IsPlugin() || len(s.title.Scopes) == 0)
		if touched[at] > 0 || len(touched) == 0 &&
			(asScope || p.titleIsEnough || inText || slices.ContainsFunc(s.files, backs)) {
			named = append(named, p.Area)
		}
	}
	return named
}

// isNamedIn reports whether a title uses one of the area's names as a name, and not as a common word or within a
// module's path: it is a cloud's, has a capital letter within the sentence, or stands beside a word such as "plugin".
func (p provider) isNamedIn(title string) bool {
	words := append(append([]string{""}, strings.Fields(title)...), "")
	for i := 1; i < len(words)-1; i++ {
		word := strings.Trim(strings.TrimSuffix(words[i], "'s"), "`\"'()[],.:;")
		if slices.Contains([]string{"as", "like", "unlike", "except"}, strings.ToLower(words[i-1])) {
			continue // the change is to something else
		}
		key, pair := spelling.Key(word), spelling.Key(words[i-1]+word)
		if slices.Contains(p.keys, pair) && pair != key && (spelling.IsVendor(pair) || spelling.IsFamily(words[i-1])) {
			return true
		}
		if len(key) > 2 && slices.Contains(p.keys, key) && (spelling.IsVendor(key) || strings.Contains(word, "/") ||
			i > 1 && word != strings.ToLower(word) || spelling.IsFamily(words[i+1])) {
			return true
		}
	}
	return false
}

func (p provider) isInPath(file string) bool {
	file = spelling.Key(file)
	return slices.ContainsFunc(p.keys, func(key string) bool { return len(key) > 2 && strings.Contains(file, key) })
}

// wordKeys returns the keys of each word and pair of words, so that "Cluster API" finds "clusterapi".
func wordKeys(text string) map[string]bool {
	words := strings.Fields(classify.NameOf(text))
	keys := make(map[string]bool, 2*len(words))
	for i, word := range words {
		if keys[word] = true; i > 0 {
			keys[words[i-1]+word] = true
		}
	}
	return keys
}

// areasInScopes finds providers where the tree shows none. One cloud alone is
// what the whole project is about, so it takes two.
func areasInScopes(titles []title) []config.Area {
	var areas []config.Area
	for _, t := range titles {
		for _, s := range t.Scopes {
			known := slices.ContainsFunc(areas, func(a config.Area) bool { return a.Answers(s.Name) })
			if !known && spelling.IsVendor(s.Name) {
				areas = append(areas, config.DetectedArea(s.Name))
			}
		}
	}
	if len(areas) < 2 {
		return nil
	}
	return areas
}

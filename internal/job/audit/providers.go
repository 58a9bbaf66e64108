package audit

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

var providerPrefix = lazyre.New(`^\*\*([^*]+?):?\*\*`)

func (a *audit) checkProvider(item changelog.Item) (findings []finding.Finding) {
	listed, ok := a.providerOf(item)
	if !ok {
		return nil
	}
	for _, number := range citedNumbers(item) {
		for _, d := range a.byNumber[number] {
			actual, isProvider := a.provider(d.Entries[0].Area)
			if !isProvider || actual.Name == listed.Name || touches(d.Change, listed) ||
				!touches(d.Change, actual) && len(actual.Paths) > 0 {
				return nil // one change that may be this provider's is reason enough for the entry's place
			}
			findings = append(findings,
				wrongProvider.Findingf("%s is under %s, but the only provider it changes is %s; move the entry there",
					a.links().Cite(number), listed.Name, actual.Name))
		}
	}
	return slices.Compact(findings)
}

// providerOf returns the provider that leads the entry, or else heads it.
func (a *audit) providerOf(item changelog.Item) (config.Area, bool) {
	names := item.Headings
	if lead := providerPrefix().FindStringSubmatch(item.Markdown); lead != nil {
		names = append(slices.Clone(names), lead[1])
	}
	for _, name := range slices.Backward(names) {
		if area, ok := a.provider(name); ok {
			return area, true
		}
	}
	return config.Area{}, false
}

func (a *audit) provider(name string) (config.Area, bool) {
	at := slices.IndexFunc(a.areas, func(area config.Area) bool {
		return spelling.Key(area.Name) == spelling.Key(name)
	})
	if at < 0 {
		at = slices.IndexFunc(a.areas, func(area config.Area) bool { return area.Answers(name) })
	}
	if at < 0 || name == changelog.General {
		return config.Area{}, false
	}
	return a.areas[at], true
}

func touches(change *history.Change, area config.Area) bool {
	return slices.ContainsFunc(change.Files, func(file git.File) bool {
		return config.MatchesAny(area.Paths, file.Path)
	})
}

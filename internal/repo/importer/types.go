package importer

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// usualTypes are the Conventional Commits types of the Angular convention.
var usualTypes = []string{"feat", "fix", "perf", "revert", "docs", "style", "refactor", "test", "build", "ci", "chore"}

// section returns the section of that title, which it adds if need be. The
// first whose title speaks of a kind also takes the untyped changes of that kind.
func (im *Imported) section(title string) *config.Section {
	sections := &im.Config.Sections
	at := slices.IndexFunc(*sections, func(s config.Section) bool { return strings.EqualFold(s.Title, title) })
	if at >= 0 {
		return &(*sections)[at]
	}
	section := config.Section{Title: title}
	for _, topic := range classify.TopicsIn(title) {
		// Every change of no known kind is "changed", which a heading such as "Performance" doesn't mean.
		if topic != classify.Changed || !strings.Contains(classify.NameOf(title), "perf") {
			im.assignKind(&section, topic)
		}
	}
	*sections = append(*sections, section)
	return &(*sections)[len(*sections)-1]
}

// assignKind gives a kind to a section, unless another has it.
func (im *Imported) assignKind(section *config.Section, kind classify.Topic) {
	hasIt := func(s config.Section) bool { return slices.Contains(s.Kinds, string(kind)) }
	if !slices.ContainsFunc(im.Config.Sections, hasIt) {
		section.Kinds = append(section.Kinds, string(kind))
	}
}

// listType gives the commits of a type a section, and has them listed.
func (im *Imported) listType(typ, title string) {
	addNew(&im.section(title).Types, typ)
	if reason := classify.OmissionOfType(typ); reason != "" {
		addNew(&im.Config.Skip.Keep, reason)
	}
}

func (im *Imported) skipTitles(pattern string) {
	im.Config.Skip.Titles = sliceutil.AppendNew(im.Config.Skip.Titles, config.Pattern(pattern))
}

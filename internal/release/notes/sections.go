package notes

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// section returns the heading that the config's sections give an entry, and the rule. A break goes to the
// section for breaks. Then a label says more than a type, and a type more than a kind.
func (r *rules) section(entry changelog.Entry, usualType string, labels []string) (title, rule string) {
	first := func(takes func(config.Section) bool) string {
		if at := slices.IndexFunc(r.Config.Sections, takes); at >= 0 {
			return r.Config.Sections[at].Title
		}
		return ""
	}
	ofKind := func(kind string) string {
		return first(func(s config.Section) bool { return slices.Contains(s.Kinds, kind) })
	}
	if title := ofKind(string(classify.Breaking)); entry.Breaking && title != "" {
		return title, "sections takes breaking changes there"
	}
	for _, s := range r.Config.Sections {
		if label := findLabel(labels, s.Labels, nil); label != "" {
			return s.Title, "sections takes the label " + label + " there"
		}
	}
	// A title's "enhancement:" is also a feat.
	for _, typ := range []string{entry.Type, usualType} {
		if title := first(func(s config.Section) bool { return hasLabel(s.Types, typ) }); typ != "" && title != "" {
			return title, "sections takes the type " + typ + " there"
		}
	}
	if title := ofKind(string(classify.Dependencies)); entry.Dependency && title != "" {
		return title, "sections takes dependencies there"
	}
	if entry.Dependency {
		return "", ""
	}
	return ofKind(string(entry.Kind)), "sections takes the kind " + string(entry.Kind) + " there"
}

// SectionOrder returns the project's own headings in order: the config's, else the learned ones.
func (s Scope) SectionOrder() []string {
	var titles []string
	for _, section := range s.Config.Sections {
		titles = append(titles, section.Title)
	}
	if titles == nil && s.Precedent != nil {
		for _, section := range s.Precedent.Sections {
			titles = append(titles, section.Title)
		}
	}
	return titles
}

// isForFixes reports whether a heading says that its entries are fixes: by its words, or
// because the config puts nothing else there.
func (r *rules) isForFixes(title string) bool {
	isOther := func(name string) bool { return classify.TopicOf(name) != classify.Fixed }
	return !isOther(title) || slices.ContainsFunc(r.Config.Sections, func(s config.Section) bool {
		takes := slices.Concat(s.Kinds, s.Types, s.Labels)
		return s.Title == title && len(takes) > 0 && !slices.ContainsFunc(takes, isOther)
	})
}

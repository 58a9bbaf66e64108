package overrides

import (
	"fmt"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// Effect is one thing that a file did to a change.
type Effect struct {
	changelog.Refs
	File string
	// What completes a sentence that starts with the file's name, as in "moves it from AWS to Azure".
	What string
	// ByModel is set for one of a model's edits.
	ByModel bool
}

func (a *applier) record(refs changelog.Refs, descriptions ...string) {
	for _, what := range descriptions {
		a.Effects = append(a.Effects, Effect{refs, a.name, what, a.byModel})
	}
}

func (x *index) describe(changes []changeRef, before, after changelog.Entry) (descriptions []string) {
	if len(changes) == 0 {
		return []string{fmt.Sprintf("adds %q by hand", excerpt(after.Text))}
	}
	say := func(applies bool, format string, args ...any) {
		if applies {
			descriptions = append(descriptions, fmt.Sprintf(format, args...))
		}
	}
	groups := bySource(changes)
	for _, group := range groups {
		s := x.sources[group[0].source]
		say(s.omitted, "lists %q, which was omitted as %s", excerpt(s.Text), s.reason)
	}
	say(len(groups) > 1, "merges %d entries into one", len(groups))
	say(after.Text != before.Text, "rewords it as %q", markdown.OneLine(after.Text))
	say(after.Migration != before.Migration, "sets its migration note to %q", markdown.OneLine(after.Migration))
	say(after.Kind != before.Kind, "changes its kind from %s to %s", before.Kind, after.Kind)
	say(after.Section != before.Section &&
		x.headingOf(after) != after.Kind.Heading(), "puts it under %s", after.Section)
	say(after.Area != before.Area, "moves it from %s to %s", before.Area, after.Area)
	say(after.Breaking && !before.Breaking, "marks it as breaking")
	say(!after.Breaking && before.Breaking, "marks it as not breaking")
	say(after.Dependency && !before.Dependency, "lists it under Dependencies")
	say(!after.Dependency && before.Dependency, "takes it out of Dependencies")
	return descriptions
}

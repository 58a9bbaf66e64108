package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// merge returns the one entry that changes make, citing them in the override's order.
func (x *index) merge(changes []changeRef, override Entry) changelog.Entry {
	entry := changelog.Entry{Kind: changelog.Changed, KindGuessed: true, Area: changelog.General}
	var migrations []string
	for at, group := range bySource(changes) {
		part := x.entryOfRefs(group)
		if at == 0 {
			entry = part
		}
		entry.Refs = entry.Join(part.Refs)
		entry.Authors = sliceutil.AppendNew(slices.Clone(entry.Authors), part.Authors...)
		entry.Sources = sliceutil.AppendNew(slices.Clone(entry.Sources), part.Sources...)
		entry.Advisories = sliceutil.AppendNew(slices.Clone(entry.Advisories), part.Advisories...)
		entry.Breaking, entry.Bump = entry.Breaking || part.Breaking, max(entry.Bump, part.Bump)
		entry.Dependency = entry.Dependency && part.Dependency
		migrations = sliceutil.AppendNew(migrations, part.Migration)
	}
	entry.Migration = strings.Join(sliceutil.Filter(migrations, func(text string) bool { return text != "" }), "\n\n")
	entry.PRs = sliceutil.AppendNew(x.citedInOrder(changes, override), entry.PRs...)
	return entry
}

func (x *index) citedInOrder(changes []changeRef, override Entry) (prs []int) {
	for _, selector := range override.For {
		found := x.find(selector)
		if number, ok := selector.number(); ok && override.ByHand && found == nil {
			prs = sliceutil.AppendNew(prs, number)
		}
		for _, one := range found {
			if one.pr != 0 && slices.Contains(changes, one) {
				prs = sliceutil.AppendNew(prs, one.pr)
			}
		}
	}
	return prs
}

func (x *index) withOverride(entry changelog.Entry, override Entry) changelog.Entry {
	if text := strings.TrimSpace(override.Text.String()); text != "" {
		if text != entry.WithRemark().Text {
			entry.FromChangelog, entry.InManifest = false, false
		}
		entry.Text, entry.FixText, entry.Remark = text, "", "" // it reads the same in every layout
	}
	if override.Migration != nil {
		entry.Migration = override.Migration.String()
	}
	if override.Kind != "" {
		if override.Kind != entry.Kind {
			entry.Section = x.sectionOf(override.Kind)
		}
		entry.Kind, entry.KindGuessed = override.Kind, false
	}
	if markdown.OneLine(override.Area) != "" {
		entry.Area = x.area(override.Area)
	}
	if override.Section != nil {
		entry.Section = cmp.Or(x.sections[strings.ToLower(markdown.OneLine(*override.Section))],
			markdown.OneLine(*override.Section))
	}
	if override.Breaking != nil && *override.Breaking != entry.Breaking {
		entry.Breaking, entry.Bump = *override.Breaking, 0 // or the declared bump would have the last word
	}
	entry.Dependency = *cmp.Or(override.Dependency, &entry.Dependency)
	return entry
}

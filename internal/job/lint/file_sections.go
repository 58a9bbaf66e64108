package lint

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/nearest"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

var (
	ruleSectionLevel = finding.Define("section-level", finding.Error,
		"A section such as Fixed has a heading as large as a release's, or stands above the first release. --fix "+
			"makes the large heading smaller.")
	ruleSectionEmpty = finding.Define("section-empty", finding.Warning,
		"A release, or a section of one, has nothing in it. Unreleased may be empty. --fix removes the heading of an "+
			"empty section.")
	ruleSectionRepeated = finding.Define("section-repeated", finding.Error,
		"A release has two sections of one name.")
	ruleSectionMisspelt = finding.Define("section-misspelt", finding.Warning,
		"A section's name is one typo away from a usual one.")
)

// minUsesOfConvention is how often a file must use a heading for it to count as intended, and not as a mistake.
const minUsesOfConvention = 3

// sectionUse counts the headings of one name that are level with their release, and those within it.
type sectionUse struct{ level, nested int }

func (c *fileCheck) checkSections() {
	if len(c.Releases) > 0 {
		c.checkOrphanSections(c.Releases[0])
	}
	uses, total := map[string]sectionUse{}, sectionUse{}
	for _, release := range c.Releases {
		for _, section := range release.Sections {
			use := uses[section.Title]
			if section.Level > release.Heading.Level {
				use.nested, total.nested = use.nested+1, total.nested+1
			} else {
				use.level, total.level = use.level+1, total.level+1
			}
			uses[section.Title] = use
		}
	}
	for _, release := range c.Releases {
		c.checkRepeats(release)
		if len(release.Body) == 0 && !release.Unreleased {
			c.report(ruleSectionEmpty, release.Heading.Text.Start,
				"%s has no notes; say what changed, or that nothing did", release.Name())
		}
		for _, section := range release.Sections {
			use := uses[section.Title]
			if total.level <= max(1, total.nested) && use.level < minUsesOfConvention {
				c.checkLevel(release, section)
			}
			if use.level+use.nested < minUsesOfConvention {
				c.checkSpelling(section)
			}
			c.checkEmptySection(release, section)
		}
	}
}

func (c *fileCheck) checkLevel(release *outline.Release, section *outline.Section) {
	// conventional-changelog gives patch releases the level of their sections.
	const sectionLevel = 3
	if section.Topic == "" || section.Level > release.Heading.Level || section.Level >= sectionLevel {
		return
	}
	// After the last release, "Security" over prose is the file's appendix.
	if release == c.Releases[len(c.Releases)-1] && !slices.ContainsFunc(section.Blocks, markdown.IsItem) {
		return
	}
	marks := strings.Repeat("#", release.Heading.Level+1)
	found := c.report(ruleSectionLevel, section.Heading.Start, "%q is at the level of a release; start it with %s",
		section.Title, marks)
	lead := markdown.Span{Start: section.Heading.Start, End: section.Heading.Text.Start}
	if strings.Contains(lead.In(c.Source), "#") {
		found.fixWith(lead, marks+" ")
	}
}

// checkOrphanSections finds entries above the first release, whose own heading has gone missing.
func (c *fileCheck) checkOrphanSections(first *outline.Release) {
	for i, block := range c.Blocks {
		if block.Start >= first.Start {
			return
		}
		if block.Kind != markdown.Heading || block.Level < first.Heading.Level || !markdown.IsItem(c.Blocks[i+1]) {
			continue
		}
		title := block.Text.In(c.Source)
		// At the releases' own level, "Features" or "Dependencies" may introduce the project.
		topic := classify.TopicOf(title)
		isNested := block.Level > first.Heading.Level && (topic.Kind() || topic == classify.Dependencies || topic == classify.Breaking)
		if topic != classify.Security && (isNested || topic.Kind() && classify.NameOf(title) == string(topic)) {
			c.report(ruleSectionLevel, block.Start,
				`%q belongs to no release; put a heading such as "Unreleased" above it`, title)
			return
		}
	}
}

func (c *fileCheck) checkEmptySection(release *outline.Release, section *outline.Section) {
	// Without a usual name, a heading may be a statement of its own.
	listsChanges := section.Topic.Kind() || section.Topic == classify.Dependencies
	if section.Filled || release.Unreleased || section.Topic == "" ||
		section.Level == outline.LabelLevel && !listsChanges {
		return
	}
	found := c.report(ruleSectionEmpty, section.Heading.Text.Start,
		"%q has nothing under it; remove it, or add its entries", section.Title)
	if listsChanges && section.Heading.Kind == markdown.Heading && len(section.Blocks) == 0 {
		found.fixWith(c.spanToRemove(section.Heading), "")
	}
}

func (c *fileCheck) checkRepeats(release *outline.Release) {
	type sibling struct {
		parent *outline.Section
		level  int
		name   string
	}
	first := map[sibling]*outline.Section{}
	for _, section := range release.Sections {
		key := sibling{section.Parent, section.Level, classify.NameOf(section.Title)}
		switch other := first[key]; {
		case section.Topic == "":
			clear(first) // an unknown heading may start a part with sections of its own
		case other == nil:
			first[key] = section
		default:
			c.report(ruleSectionRepeated, section.Heading.Text.Start, "%s already has %q at line %d; merge the two",
				release.Name(), section.Title, c.Line(other.Heading.Start))
		}
	}
}

func (c *fileCheck) checkSpelling(section *outline.Section) {
	name := classify.NameOf(section.Title)
	if section.Topic != "" || len(name) < 4 || len(name) > 20 {
		return
	}
	meant, edits := nearest.Word(name, classify.UsualSections())
	lower := strings.ToLower(meant)
	swapped := edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(name))),
		slices.Sorted(slices.Values([]byte(lower))))
	typo := edits == 1 || swapped || edits == 2 && len(name) >= 10
	if typo && name[0] == lower[0] && strings.TrimSuffix(name, "s") != strings.TrimSuffix(lower, "s") {
		c.report(ruleSectionMisspelt, section.Heading.Text.Start, "%q is not a usual section; did you mean %q?",
			section.Title, meant)
	}
}

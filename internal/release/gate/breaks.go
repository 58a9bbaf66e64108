package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/surface"
	"github.com/relnotes/relnotes/internal/text/finding"
)

const undeclared = ", and no entry declares it or the version is too small."

var (
	goAPIBreak    = finding.Define("go-api-break", finding.Warning, "Exported Go API was removed or changed"+undeclared)
	goFlagRemoved = finding.Define("go-flag-removed", finding.Warning, "A command-line flag was removed"+undeclared)
	crdBreak      = finding.Define("crd-break", finding.Warning,
		"A CRD lost a version, a field or a value of an enum, or a field changed type or became required"+undeclared)
	chartBreak = finding.Define("chart-break", finding.Warning,
		"A chart's value was removed or changed type"+undeclared)

	goBreakDeclared = finding.Define("go-break-declared", finding.Note,
		"Go API or a flag broke, an entry says so, and the version allows it.")
	schemaBreakDeclared = finding.Define("schema-break-declared", finding.Note,
		"A CRD or a chart's values broke, an entry says so, and the version allows it.")
)

// A change with more breaks than maxSeparateBreaks gets one finding, which names maxNamedBreaks of them.
const maxSeparateBreaks, maxNamedBreaks = 3, 6

// anyBreakRuleOn reports whether comparing files could give a finding that matters.
func anyBreakRuleOn(severities finding.Severities) bool {
	rules := []finding.Rule{goAPIBreak, goFlagRemoved, crdBreak, chartBreak}
	return slices.ContainsFunc(rules, func(rule finding.Rule) bool { return severities[rule.Name] != finding.Off })
}

// breakGroup is the key of the breaks that are reported in one finding.
type breakGroup struct {
	by       string
	typ      changelog.InterfaceType
	declared bool
}

// rules returns the rule for an undeclared break, and the one for a break that is declared and allowed.
func (g breakGroup) rules() (broken, declared finding.Rule) {
	switch g.typ {
	case changelog.Flag:
		return goFlagRemoved, goBreakDeclared
	case changelog.CRD:
		return crdBreak, schemaBreakDeclared
	case changelog.HelmValue:
		return chartBreak, schemaBreakDeclared
	default:
		return goAPIBreak, goBreakDeclared
	}
}

// Breaks checks the items that break against the candidate's entries and version: Go API
// last, and one change's breaks together unless each is set.
func Breaks(c Candidate, items []surface.Item, each bool, severities finding.Severities) []finding.Finding {
	declaring := sliceutil.Filter(c.Entries(), func(e changelog.Entry) bool {
		return e.Breaking || e.Bump == changelog.Major || e.Kind == changelog.Removed
	})
	breaks := sliceutil.Filter(items, func(item surface.Item) bool { return item.Breaks })
	slices.SortStableFunc(breaks, func(a, b surface.Item) int {
		return cmp.Compare(breakPriority(a), breakPriority(b))
	})
	var order []breakGroup
	groups := map[breakGroup][]surface.Item{}
	for _, b := range breaks {
		declared := slices.ContainsFunc(declaring, func(entry changelog.Entry) bool { return declares(entry, b) })
		key := breakGroup{nameRefs(b.Refs, c.Links), b.Type, declared}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], b)
	}

	var findings []finding.Finding
	for _, key := range order {
		size := len(groups[key])
		if each || size <= maxSeparateBreaks {
			size = 1
		}
		for together := range slices.Chunk(groups[key], size) {
			// Turning a rule off also silences its declared breaks.
			if rule, _ := key.rules(); severities[rule.Name] != finding.Off {
				findings = append(findings, c.breakFinding(key, together))
			}
		}
	}
	return severities.Apply(findings)
}

// breakPriority puts first what most users would meet.
func breakPriority(b surface.Item) int {
	switch {
	case b.IsInterface():
		return 0
	case b.Change == changelog.Removed:
		return 1
	default:
		return 2
	}
}

// declares reports whether a breaking or removing entry cites the change or names what
// broke. "Remove dead code", a removal by its wording alone, declares nothing.
func declares(entry changelog.Entry, b surface.Item) bool {
	if b.Overlaps(entry.Refs) && (entry.Breaking || entry.Bump == changelog.Major || !entry.KindGuessed) {
		return true
	}
	return b.NamedIn(entry.Text + " " + entry.Migration)
}

func (c Candidate) breakFinding(group breakGroup, breaks []surface.Item) finding.Finding {
	what := cmp.Or(group.by, "a change that could not be traced") + " " + describeBreaks(breaks)
	tooSmall := ""
	if needs := c.tagNeededForBreak(); needs != "" {
		tooSmall = fmt.Sprintf("it needs %s, not %s", needs, c.Tag(c.Version))
	}
	var found finding.Finding
	switch broken, declared := group.rules(); {
	case group.declared && tooSmall == "":
		found = declared.Findingf("%s, as the notes say", what)
	case group.declared:
		found = broken.Findingf("%s, as the notes say; %s", what, tooSmall)
	case tooSmall == "":
		found = broken.Findingf("%s; no entry declares it, so mark the change as breaking", what)
	default:
		found = broken.Findingf("%s; no entry declares it, and %s", what, tooSmall)
	}
	return found.At(breaks[0].File, breaks[0].Line, min(breaks[0].Line, 1))
}

func describeBreaks(breaks []surface.Item) string {
	if len(breaks) == 1 {
		return describeBreak(breaks[0])
	}
	names := sliceutil.Map(breaks, nameOf)
	switch {
	case breaks[0].Type == changelog.Flag:
		return "removed the flags " + strings.Join(names, ", ")
	case len(names) > maxNamedBreaks:
		return "broke " + report.List(names, maxNamedBreaks) + " (--each lists them)"
	default:
		return "broke " + strings.Join(names, ", ")
	}
}

func nameOf(b surface.Item) string {
	if b.IsInterface() {
		return b.Name
	}
	return b.ShortName()
}

func describeBreak(b surface.Item) string {
	name := nameOf(b)
	if b.IsInterface() {
		name = "the " + b.Noun() + " " + name
	}
	switch {
	case b.Change == changelog.Removed:
		return "removed " + name
	case b.Change == changelog.Added && b.IsInterface():
		return "added " + name + ", which is required"
	case b.Change == changelog.Added:
		return "added the interface method " + name + ", which implementations lack"
	case len(b.EnumValues(changelog.Removed)) > 0:
		return "removed " + strings.Join(b.EnumValues(changelog.Removed), ", ") + " from the enum of " + name
	case b.Property == "required":
		return "made " + name + " required"
	case b.Property == "served":
		return "stopped serving " + name
	case b.Property != "":
		name = "the " + b.Property + " of " + name
	}
	return fmt.Sprintf("changed %s from %s to %s", name, b.From, b.To)
}

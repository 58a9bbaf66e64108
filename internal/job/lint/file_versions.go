package lint

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

var (
	ruleVersionDuplicate = finding.Define("version-duplicate", finding.Error,
		"A version, or Unreleased, has more than one heading.")
	ruleVersionOrder = finding.Define("version-order", finding.Error,
		"A release is out of order. Release lines may be interleaved, and releases may go by date.")
	ruleDateOrder = finding.Define("date-order", finding.Warning,
		"A release is dated before the one that it follows.")
)

// checkVersions takes the releases of one component, and returns those that are out, lowest version first.
func (c *fileCheck) checkVersions(releases []*outline.Release) (byVersion []*outline.Release) {
	newestFirst := outline.NewestFirst(releases)
	c.checkUnreleased(newestFirst)

	byVersion = outline.Released(newestFirst)
	slices.SortStableFunc(byVersion, func(a, b *outline.Release) int { return a.Version.Compare(b.Version) })
	repeated := c.checkDuplicates(byVersion)
	c.checkOrder(slices.DeleteFunc(outline.Released(newestFirst), func(r *outline.Release) bool { return repeated[r] }))

	var previous *outline.Release // the highest stable release so far
	before := map[string]*outline.Release{}
	for _, release := range byVersion {
		if release.Version.Stable() && !repeated[release] {
			c.checkDateOrder(release, before)
		}
		if previous != nil && !repeated[release] && !isCalendarVersion(release) {
			_, isTagged := c.tagOf(release)
			c.checkBump(previous, release, isTagged || release != byVersion[len(byVersion)-1])
		}
		if release.Version.Stable() {
			previous = release
		}
	}
	for _, release := range releases {
		if release.Unreleased && release.Version.Text != "" {
			c.checkStillUndated(release, byVersion)
		}
	}
	return byVersion
}

func (c *fileCheck) checkUnreleased(newestFirst []*outline.Release) {
	var first, released *outline.Release
	for _, release := range newestFirst {
		switch at := release.Heading.Text.Start; {
		case !release.Unreleased:
			released = release
		case release.Version.Text != "": // a planned version has its place among the others
		case first != nil:
			c.report(ruleVersionDuplicate, at, "line %d has unreleased changes too; merge the two sections",
				c.Line(first.Heading.Start))
		case released != nil:
			first = release
			c.report(ruleVersionOrder, at,
				"unreleased changes stand among the releases; move them to the newest end of the file")
		default:
			first = release
		}
	}
}

// checkDuplicates reports each heading of a version that has several, and returns all but the first.
func (c *fileCheck) checkDuplicates(byVersion []*outline.Release) map[*outline.Release]bool {
	repeated := map[*outline.Release]bool{}
	for i := 1; i < len(byVersion); i++ {
		a, b := byVersion[i-1], byVersion[i]
		if !a.Version.Same(b.Version) {
			continue
		}
		repeated[b] = true
		if a.Remark != b.Remark || a.Also != nil || b.Also != nil { // as in "2.0 beta" and "2.0"
			continue
		}
		const message = "%s also has a heading at line %d; merge the two sections, or correct one version"
		if !repeated[a] {
			c.report(ruleVersionDuplicate, a.Heading.Text.Start, message, a.Name(), c.Line(b.Heading.Start))
		}
		c.report(ruleVersionDuplicate, b.Heading.Text.Start, message, b.Name(), c.Line(a.Heading.Start))
	}
	return repeated
}

// checkOrder compares each release with the one above it in its own line, the
// first of each line with that of the line above, and likewise for majors.
func (c *fileCheck) checkOrder(newestFirst []*outline.Release) {
	above := map[string]*outline.Release{}
	for i, release := range newestFirst {
		var others []*outline.Release
		for _, chain := range seriesOf(release.Version) {
			others, above[chain] = append(others, above[chain]), release
		}
		if i > 0 && !newestFirst[i-1].Date.Time.IsZero() && release.Date.Time.After(newestFirst[i-1].Date.Time) {
			others = append(others, newestFirst[i-1]) // interleaving can't excuse what is newer by date too
		}
		if at := slices.IndexFunc(others,
			func(other *outline.Release) bool { return other != nil && misordered(other, release) }); at >= 0 {
			c.report(ruleVersionOrder, release.Heading.Text.Start,
				"%s is listed as older than %s (line %d); move it, or correct the version",
				release.Name(), others[at].Name(), c.Line(others[at].Heading.Start))
		}
	}
}

// seriesOf returns the keys of the series that a version must be in order within: its major.minor line, its major
// version, and all major versions.
func seriesOf(v version.Version) []string {
	switch {
	case !v.Stable() || v.IsPatch():
		return []string{v.Line()}
	case strings.HasSuffix(v.Line(), ".0"):
		return []string{v.Line(), fmt.Sprint(v.Major()), "majors"}
	default:
		return []string{v.Line(), fmt.Sprint(v.Major())}
	}
}

// misordered reports whether the release listed as older has the higher version, with no date to excuse it.
func misordered(newer, older *outline.Release) bool {
	if !newer.Version.Stable() && !older.Version.Stable() && newer.Version.Stage() != older.Version.Stage() {
		return false // names such as "next" and "beta" have no agreed order
	}
	if strings.HasPrefix(newer.Version.Text, older.Version.Text+"-") &&
		strings.Trim(newer.Version.Stage(), "0123456789") == "" {
		return false // packagers put 1.2.0-2 after 1.2.0
	}
	byDate := !older.Date.Time.IsZero() && newer.Date.Time.After(older.Date.Time)
	return older.Version.Compare(newer.Version) > 0 && !byDate
}

// checkDateOrder compares a stable release with the one before it in its series. An
// older line may have been maintained since, so its patches don't count for a newer one.
func (c *fileCheck) checkDateOrder(release *outline.Release, before map[string]*outline.Release) {
	day, reported := release.Date.Time, false
	for _, chain := range seriesOf(release.Version) {
		if previous := before[chain]; previous != nil && !reported && !day.IsZero() && day.Before(previous.Date.Time) {
			c.report(ruleDateOrder, release.Date.Start,
				"%s is dated %s, before %s (%s, line %d); correct one of the dates",
				release.Name(), release.Date.ISO(), previous.Name(), previous.Date.ISO(),
				c.Line(previous.Heading.Start))
			reported = true
		}
		before[chain] = release
	}
}

// checkStillUndated finds a version that still waits for its date, though a later one is out.
func (c *fileCheck) checkStillUndated(planned *outline.Release, byVersion []*outline.Release) {
	at := sort.Search(len(byVersion), func(i int) bool { return byVersion[i].Version.Compare(planned.Version) > 0 })
	if at == len(byVersion) {
		return
	}
	next := byVersion[at].Version
	if next.Stable() && (next.Line() == planned.Version.Line() ||
		!planned.Version.IsPatch() && next.Major() == planned.Version.Major()) {
		c.report(ruleDateMissing, planned.Heading.Text.Start,
			"%s is marked as not released, but %s is out; add the day it was released", planned.Name(), next.Text)
	}
}

// isCalendarVersion reports whether a release's first number is its year, which promises nothing.
func isCalendarVersion(release *outline.Release) bool {
	return version.Scheme{{Version: release.Version, Date: release.Date.Time}}.Calendar()
}

// checkBump only warns about a release that has shipped, since it can't be renumbered.
func (c *fileCheck) checkBump(previous, release *outline.Release, shipped bool) {
	if strings.Count(release.Version.Text, ".") < 2 {
		return
	}
	at := slices.IndexFunc(release.Entries, func(e outline.Entry) bool { return e.Breaking })
	if at < 0 {
		return
	}
	text := release.Entries[at].Text
	entry := changelog.Entry{Text: text.In(c.Source), Breaking: true}
	candidate := gate.Candidate{Policy: c.options.Policy, Previous: previous.Version.Text,
		Version: release.Version.Text, Generated: []changelog.Entry{entry}}
	for _, found := range gate.Gate(candidate, nil) {
		if problem := c.report(gate.VersionBreaking, text.Start, "%s", found.Message); shipped {
			problem.Severity = finding.Warning
			problem.Message += "; as it has shipped, --since or a relnotes-disable comment passes over it"
		}
	}
}

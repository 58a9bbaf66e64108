package gate

import (
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// Gate checks that the version is large enough for its entries. A finding about a guessed kind is always a note, so
// that a guess can't fail a release.
func Gate(c Candidate, severities finding.Severities) []finding.Finding {
	var findings []finding.Finding
	entries := c.Entries()
	reported := map[changelog.Cause][]changelog.Entry{}
	for _, violation := range c.violations(entries...) {
		entry, written := entries[violation.Index], violation.Index < len(c.Written)
		same := func(other changelog.Entry) bool { return SameChange(entry, other) }
		if !written && slices.ContainsFunc(reported[violation.Cause], same) {
			continue
		}
		found := c.violationFinding(violation, entry)
		if written {
			item := c.Written[violation.Index]
			found = found.At(c.File, item.Line, item.Column)
			reported[violation.Cause] = append(reported[violation.Cause], entry)
		}
		for _, found := range severities.Apply([]finding.Finding{found}) {
			switch {
			case IsGuess(entry):
				found.Severity, found.Message = finding.Note, found.Message+" (its kind is a guess)"
			case entry.Bump != 0 && !c.declaresMore(entry) && found.Severity == finding.Error:
				found.Severity = finding.Warning
				found.Message += " (it declares only a " + entry.Bump.String() + " release)"
			}
			findings = append(findings, found)
		}
	}
	return findings
}

func (c Candidate) violationFinding(violation changelog.Violation, entry changelog.Entry) finding.Finding {
	name, tag, smallest := NameEntry(entry, c.Links), c.Tag(c.Version), c.Tag(c.Spell(violation.Smallest).Text)
	switch {
	case c.declaresMore(entry):
		rule := versionFeature
		if violation.Cause == changelog.CauseBreaking {
			rule = VersionBreaking
		}
		return rule.Findingf("%s calls for a %s release, so %s is too small; it needs %s",
			name, entry.Bump, tag, smallest)
	case violation.Cause == changelog.CauseBreaking:
		otherwise := ""
		if changelog.Kubernetes.Check(c.Previous, c.Version, []changelog.Entry{entry}) == nil {
			otherwise = ", or check.policy: kubernetes if minor releases may break"
		}
		return VersionBreaking.Findingf("%s is a breaking change, so %s is too small; it needs %s%s",
			name, tag, smallest, otherwise)
	case violation.Cause == changelog.CauseRemoval:
		return versionRemoval.Findingf("%s removes something and is not marked breaking; "+
			"if users relied on it, it needs %s, not %s", name, smallest, tag)
	default:
		return versionFeature.Findingf("%s is listed as %s, and %s is a patch release; it needs %s",
			name, entry.Kind, tag, smallest)
	}
}

// declaresMore reports whether the entry declares a bump that the version does not make.
func (c Candidate) declaresMore(entry changelog.Entry) bool {
	return entry.Bump != 0 && c.violations(changelog.Entry{Bump: entry.Bump}) != nil
}

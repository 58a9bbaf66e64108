// Package gate checks that a version fits its changes.
package gate

import (
	"slices"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// The rules on a version's size. lint reports VersionBreaking too, for the releases in a file.
var (
	VersionBreaking = finding.Define("version-breaking", finding.Error,
		"A release has a breaking change, and its version is too small for one.")
	versionFeature = finding.Define("version-feature", finding.Warning, "A patch release adds or deprecates something.")
	versionRemoval = finding.Define("version-removal", finding.Warning,
		"A release that may not break removes something, and does not mark that as breaking.")
)

// Candidate is a version, and the entries that it must be large enough for.
type Candidate struct {
	Policy changelog.Policy
	// Versioning is what release-please's config says of the component's steps.
	Versioning manifest.Versioning
	// Previous is empty for a first release. Neither version has a "v".
	Previous, Version string
	// Scheme is the component's releases, which show how it spells versions and whether they follow the calendar.
	Scheme version.Scheme
	// TagFor, if set, gives the tag of a version.
	TagFor func(version string) string
	// Links say how the forge cites a pull request.
	Links     link.Links
	Generated []changelog.Entry
	// Written are the release's entries in the changelog, File.
	Written []changelog.Item
	File    string

	// Sections are the versions in File that Written comes from.
	Sections []string
}

// Tag returns a version's tag.
func (c Candidate) Tag(version string) string {
	if c.TagFor == nil {
		return version
	}
	return c.TagFor(version)
}

// Spell writes a version that the policy chose as the project would: "1.3" or "1.2.0.2" for its three numbers.
func (c Candidate) Spell(core string) version.Version {
	previous, next := version.Parse(c.Previous), version.Parse(core)
	switch {
	case c.Previous == "" || c.Scheme == nil:
		return next
	case previous.LeadsTo(next):
		return c.Scheme.Final(previous)
	default:
		return c.Scheme.Next(previous, version.Step(previous, next), time.Time{})
	}
}

// Entries returns the written entries, then the generated ones. A changelog records neither a declared
// bump nor that a kind was guessed, so a written entry takes those from the generated one that it repeats.
func (c Candidate) Entries() []changelog.Entry {
	var entries []changelog.Entry
	declaring := sliceutil.Filter(c.Generated, func(e changelog.Entry) bool { return e.Bump != 0 })
	for _, item := range c.Written {
		if at := slices.IndexFunc(declaring, func(e changelog.Entry) bool { return repeats(item.Entry, e) }); at >= 0 {
			item.Bump = declaring[at].Bump
		}
		item.KindGuessed = item.KindGuessed || slices.ContainsFunc(c.Generated, func(e changelog.Entry) bool {
			return e.KindGuessed && e.Text == item.Text && repeats(item.Entry, e)
		})
		entries = append(entries, item.Entry)
	}
	return append(entries, c.Generated...)
}

// violations is empty for calendar versions, whose numbers promise nothing, and where every release takes one step.
func (c Candidate) violations(entries ...changelog.Entry) []changelog.Violation {
	if c.Scheme.Calendar() || c.Versioning.Always() != 0 {
		return nil
	}
	return slices.DeleteFunc(c.Policy.Check(c.Previous, c.Version, entries), func(v changelog.Violation) bool {
		return v.Cause == changelog.CauseFeature && c.Versioning.PatchForFeature && version.Parse(c.Previous).Major() == 0
	})
}

// objectsTo reports whether any of some written entries is too large for the version.
func (c Candidate) objectsTo(written []changelog.Item) bool {
	c.Written = written
	return len(c.violations(c.Entries()[:len(written)]...)) > 0
}

// canBeTooSmall reports whether any entry could be too large for the version. If not, the changelog need not be
// read.
func (c Candidate) canBeTooSmall() bool {
	return c.tagNeededForBreak() != "" || c.violations(c.Generated...) != nil
}

// tagNeededForBreak returns the tag that a breaking change would need, or "" if this version will do.
func (c Candidate) tagNeededForBreak() string {
	for _, violation := range c.violations(changelog.Entry{Breaking: true}) {
		return c.Tag(c.Spell(violation.Smallest).Text)
	}
	return ""
}

package changelog

import (
	"fmt"

	"github.com/Masterminds/semver/v3"

	"github.com/relnotes/relnotes/internal/text/version"
)

// Policy says which releases may break their users. The zero value is Semver.
//
// Its methods take versions with or without a "v". previous is the release that
// the entries are counted from, and is empty before the first release.
type Policy string

const (
	// Semver lets major releases break, and minor ones under 0.x.
	Semver Policy = "semver"
	// Kubernetes lets minor releases break too.
	Kubernetes Policy = "kubernetes"
)

// Bump is the size of the step between two versions. A larger step compares greater.
type Bump int

// The bumps.
const (
	Patch Bump = iota + 1
	Minor
	Major
)

// String is "patch", "minor" or "major".
func (b Bump) String() string {
	return map[Bump]string{Patch: "patch", Minor: "minor", Major: "major"}[b]
}

// MarshalText encodes the bump by its name.
func (b Bump) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText decodes what MarshalText wrote.
func (b *Bump) UnmarshalText(text []byte) error {
	for *b = range Major + 1 {
		if b.String() == string(text) {
			return nil
		}
	}
	return fmt.Errorf("%q is no bump; use patch, minor or major", text)
}

// Cause is what makes an entry too large for a version.
type Cause string

// The causes. Only CauseBreaking breaks the policy's promise; the others are advice.
const (
	// CauseBreaking is a breaking change in a release that may not break, or a declared major bump that is not made.
	CauseBreaking Cause = "breaking"
	// CauseFeature is an addition, a deprecation or a declared minor bump in a patch release.
	CauseFeature Cause = "feature"
	// CauseRemoval is a removal, not marked breaking, in a release that may not break.
	CauseRemoval Cause = "removal"
)

// Violation is an entry that asks for a higher version than its release has.
// One whose cause is not CauseBreaking may rest on Entry.KindGuessed, and should then fail nothing.
type Violation struct {
	// Index is the entry's place in the list that was checked.
	Index int
	Cause Cause
	// Smallest is the lowest version that could hold the entry, without a "v".
	Smallest string
}

// Needs returns the bump that an entry calls for. A declared one is taken as declared.
// Nothing else leaves 0.x: moving to 1.0.0 is a decision for people. So is calling a removal breaking.
func (p Policy) Needs(previous string, entry Entry) Bump {
	switch {
	case entry.Bump != 0:
		return entry.Bump
	case entry.Breaking:
		from, _ := parseSemantic(previous)
		return p.breakingBump(from)
	case entry.Dependency:
		return Patch
	case entry.isFeature(), entry.Kind == Removed && !entry.KindGuessed:
		return Minor
	default:
		return Patch
	}
}

// Next returns the lowest stable version after previous that can hold the entries,
// without a "v". A first release is 0.1.0. It fails if previous is a calendar
// version or no version.
func (p Policy) Next(previous string, entries []Entry) (string, error) {
	if previous == "" {
		return "0.1.0", nil
	}
	from, ok := parseSemantic(previous)
	if !ok {
		return "", fmt.Errorf("%s is not a semantic version, so the changes don't decide the next one", previous)
	}
	bump := Patch
	for _, entry := range entries {
		bump = max(bump, p.Needs(previous, entry))
	}
	return increase(from, bump), nil
}

// Check returns the entries that version is too small for, in their order. A
// prerelease is held to the rules of the release it leads to. There is nothing
// to break, and so no violation, in a first release, between versions that are
// not semantic, or where version is not above previous.
func (p Policy) Check(previous, version string, entries []Entry) []Violation {
	from, fromOK := parseSemantic(previous)
	to, toOK := parseSemantic(version)
	if !fromOK || !toOK || to.Compare(from) <= 0 {
		return nil
	}
	var violations []Violation
	made := bumpMade(from, to)
	for i, entry := range entries {
		if cause, needed := p.demand(from, entry); needed > made {
			violations = append(violations, Violation{i, cause, increase(from, needed)})
		}
	}
	return violations
}

func (p Policy) demand(from version.Version, entry Entry) (Cause, Bump) {
	switch {
	case entry.Breaking, entry.Bump == Major:
		return CauseBreaking, max(p.breakingBump(from), entry.Bump)
	case entry.Bump != 0:
		return CauseFeature, entry.Bump
	case entry.Dependency: // dropping a module removes nothing that users had
		return "", Patch
	case entry.Kind == Removed:
		return CauseRemoval, p.breakingBump(from)
	case entry.isFeature():
		return CauseFeature, Minor
	default:
		return "", Patch
	}
}

func (p Policy) breakingBump(from version.Version) Bump {
	if p == Kubernetes || from.Major() == 0 {
		return Minor
	}
	return Major
}

// isFeature counts deprecations, as rule 7 of the specification does.
func (e Entry) isFeature() bool {
	return e.Kind == Added || e.Kind == Deprecated
}

// parseSemantic refuses a version that starts with a year: its numbers promise nothing.
func parseSemantic(text string) (version.Version, bool) {
	v := version.Parse(text)
	return v, v.Numbered() && !v.Calendar()
}

// bumpMade counts the step that a prerelease has begun.
func bumpMade(from, to version.Version) Bump {
	return max(Bump(version.Step(from, to)), pendingBump(from))
}

// pendingBump is the step that a prerelease has begun: 2.0.0-rc.1 is part of a
// major release. It is zero for a stable version.
func pendingBump(v version.Version) Bump {
	switch {
	case v.Stable():
		return 0
	case v.Patch() > 0:
		return Patch
	case v.Minor() > 0:
		return Minor
	default:
		return Major
	}
}

func increase(from version.Version, bump Bump) string {
	next := *semver.New(from.Major(), from.Minor(), from.Patch(), "", "")
	switch {
	case bump <= pendingBump(from):
	case bump == Major:
		next = next.IncMajor()
	case bump == Minor:
		next = next.IncMinor()
	default:
		next = next.IncPatch()
	}
	return next.String()
}

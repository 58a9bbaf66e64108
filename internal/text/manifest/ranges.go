package manifest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

const workspaceProtocol = "workspace:"

var (
	// oneVersion is a range with one operator and one version.
	oneVersion = lazyre.New(`^((?:\^|~=?|={1,3}|>=)?\s*v?)(\d+(?:\.\d+)*)([-+.a-z][\w.+-]*)?$`)
	compatible = lazyre.New(`~=\s*((\d+(?:\.\d+)*)\.\d+)`)
	bareCrate  = lazyre.New(`(^|,)\s*(\d[\w.+-]*\s*(?:,|$))`)
	// workspaceAlias is the start of pnpm's "workspace:core@^1.0.0".
	workspaceAlias = lazyre.New(`^workspace:((?:@[^/@]+/)?[^./@][^/@]*)@`)
	pep440         = lazyre.New(`(?i)^v?\d+(\.\d+)*([-_.]?(a|b|c|rc|alpha|beta|pre|preview)[-_.]?\d*)?` +
		`(-\d+|[-_.]?(post|rev|r)[-_.]?\d*)?([-_.]?dev[-_.]?\d*)?(\+[a-z\d]+([-_.][a-z\d]+)*)?$`)
)

// IsPythonVersion reports whether PEP 440, and so every Python tool, accepts a version.
func IsPythonVersion(version string) bool { return pep440().MatchString(version) }

// Range is the versions that a dependency accepts, in the syntax of its manifest's format.
type Range struct {
	Format Format
	Text   string
}

// Linked reports whether the range says that the package comes from the workspace.
func (r Range) Linked() bool { return strings.HasPrefix(r.Text, workspaceProtocol) }

// split parts "workspace:" and any alias from the versions.
func (r Range) split() (protocol, versions string) {
	if r.Linked() {
		protocol = cmp.Or(workspaceAlias().FindString(r.Text), workspaceProtocol)
	}
	return protocol, r.Text[len(protocol):]
}

// floating returns the operator with which a range such as "workspace:^" or "workspace:../core" is published.
func (r Range) floating() (operator string, ok bool) {
	_, versions := r.split()
	if versions == "^" || versions == "~" {
		return versions, r.Linked()
	}
	return "", r.Linked() && (versions == "*" || versions == "" || strings.Contains(versions, "/") ||
		strings.Trim(versions, "xX") != "" && !strings.ContainsAny(versions, "0123456789"))
}

// Allows reports whether a version is in the range. released is the dependency's last release, which
// pnpm's "workspace:*" and "workspace:^" were published with. known is false if either can't be read.
func (r Range) Allows(version, released string) (allows, known bool) {
	_, written := r.split()
	text := written
	switch operator, floats := r.floating(); {
	case floats:
		text = operator + released
	case r.Format == Cargo:
		text = bareCrate().ReplaceAllString(text, "$1^$2")
	case r.Format == PyProject:
		text = compatible().ReplaceAllString(text, ">=$1,$2.*")
		text = strings.NewReplacer("===", "=", "==", "=").Replace(text)
	}
	if text == written && oneVersion().MatchString(text) && strings.TrimLeft(text, "=v ") == version {
		return true, true // also in a spelling that is not semver
	}
	if _, err := semver.NewConstraint(cmp.Or(text, "*")); err != nil {
		return false, false
	}
	v, err := semver.NewVersion(version)
	if err != nil {
		pinned, exact := strings.CutPrefix(text, "=")
		return exact && pinned == version, exact
	}
	for choice := range strings.SplitSeq(text, "||") {
		constraint, err := semver.NewConstraint(cmp.Or(strings.TrimSpace(choice), "*"))
		if err == nil && constraint.Check(v) && r.admitsStage(choice, v) {
			return true, true
		}
	}
	return false, true
}

// admitsStage is npm's and Cargo's rule that a prerelease satisfies only a range with a prerelease of the same numbers.
func (r Range) admitsStage(text string, v *semver.Version) bool {
	if v.Prerelease() == "" || r.Format != NPM && r.Format != Cargo {
		return true
	}
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" ,<>=^~", c) }) {
		if strings.HasPrefix(strings.TrimPrefix(word, "v"), fmt.Sprintf("%d.%d.%d-", v.Major(), v.Minor(), v.Patch())) {
			return true
		}
	}
	return false
}

// parts returns the operator, the numbers and the suffix of a range that is built on one version, or nil.
func (r Range) parts() []string {
	_, versions := r.split()
	match := oneVersion().FindStringSubmatch(versions)
	if match == nil || strings.HasPrefix(strings.ToLower(match[3]), ".x") {
		return nil
	}
	return match[1:]
}

// Simple reports whether the range is built on one version, which is raised with every release.
func (r Range) Simple() bool { return r.parts() != nil }

// Minimum reports whether the range only has a lowest version, as in ">=1.2.0".
func (r Range) Minimum() bool { return r.Simple() && strings.HasPrefix(r.parts()[0], ">=") }

// Raised returns the range for a new version, in the style of the old one.
func (r Range) Raised(version string) string {
	protocol, versions := r.split()
	_, floats := r.floating()
	switch parts := r.parts(); {
	case floats:
		return r.Text
	case parts != nil:
		// "1.2" stays that short, unless the short form would not allow the version.
		numbers := strings.Split(version, ".")
		kept := min(strings.Count(parts[1], ".")+1, len(numbers))
		short := Range{r.Format, protocol + parts[0] + strings.Join(numbers[:kept], ".")}
		if allows, _ := short.Allows(version, ""); allows && parts[2] == "" && kept < 3 &&
			!strings.Contains(parts[0], "==") {
			return short.Text
		}
		return protocol + parts[0] + version
	case strings.Contains(versions, "||"):
		return r.Text + " || ^" + version
	case r.Format != PyProject:
		return protocol + "^" + version
	}
	v, err := semver.NewVersion(version)
	switch {
	case err != nil:
		return ">=" + version
	case v.Major() == 0:
		return fmt.Sprintf(">=%s,<0.%d", version, v.Minor()+1)
	default:
		return fmt.Sprintf(">=%s,<%d", version, v.Major()+1)
	}
}

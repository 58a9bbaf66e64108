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
	oneVersion = lazyre.New(`^((?:workspace:)?(?:\^|~=?|={1,3})?\s*v?)(\d+(?:\.\d+)*)([-+.a-z][\w.+-]*)?$`)
	compatible = lazyre.New(`~=\s*((\d+(?:\.\d+)*)\.\d+)`)
	bareCrate  = lazyre.New(`(^|,)\s*(\d[\w.+-]*\s*(?:,|$))`)
)

// Range is the versions that a dependency accepts, in the syntax of its manifest's format.
type Range struct {
	Format Format
	Text   string
}

// Allows reports whether a version is in the range. released is the dependency's last release, which
// pnpm's "workspace:*" and "workspace:^" were published with. known is false if either can't be read.
func (r Range) Allows(version, released string) (allows, known bool) {
	text := r.Text
	switch rest, linked := strings.CutPrefix(text, workspaceProtocol); {
	case linked && (rest == "*" || rest == "^" || rest == "~"):
		text = strings.TrimPrefix(rest, "*") + released
	case linked:
		text = rest
	case r.Format == Cargo:
		text = bareCrate().ReplaceAllString(text, "$1^$2")
	case r.Format == PyProject:
		text = compatible().ReplaceAllString(text, ">=$1,$2.*")
		text = strings.NewReplacer("===", "=", "==", "=").Replace(text)
	}
	if text == r.Text && oneVersion().MatchString(text) && strings.TrimLeft(text, "=v ") == version {
		return true, true // also in a spelling that is not semver
	}
	constraint, err := semver.NewConstraint(cmp.Or(text, "*"))
	if err != nil {
		return false, false
	}
	v, err := semver.NewVersion(version)
	if err != nil {
		pinned, exact := strings.CutPrefix(text, "=")
		return exact && pinned == version, exact
	}
	return constraint.Check(v), true
}

// Simple reports whether the range is built on one version, which is raised with every release.
func (r Range) Simple() bool {
	match := oneVersion().FindStringSubmatch(r.Text)
	return match != nil && !strings.ContainsAny(match[3], "xX")
}

// Raised returns the range for a new version, in the style of the old one.
func (r Range) Raised(version string) string {
	numbers := strings.Split(version, ".")
	switch match := oneVersion().FindStringSubmatch(r.Text); {
	case strings.HasPrefix(r.Text, workspaceProtocol) && !strings.ContainsAny(r.Text, "0123456789"):
		return r.Text
	case r.Simple():
		// "1.2" stays that short, unless the short form would not allow the version.
		kept := min(strings.Count(match[2], ".")+1, len(numbers))
		short := Range{r.Format, match[1] + strings.Join(numbers[:kept], ".")}
		if allows, _ := short.Allows(version, ""); allows && match[3] == "" && kept < 3 &&
			!strings.Contains(match[1], "==") {
			return short.Text
		}
		return match[1] + version
	case strings.Contains(r.Text, "||"):
		return r.Text + " || ^" + version
	case r.Format != PyProject:
		return strings.TrimSuffix(r.Text, strings.TrimPrefix(r.Text, workspaceProtocol)) + "^" + version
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

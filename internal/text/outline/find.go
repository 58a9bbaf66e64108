package outline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ErrAmbiguous is returned, wrapped, for a version that only a component's name can settle.
var ErrAmbiguous = errors.New("several components have that section")

// Find returns the release that a version or a whole tag names, or nil. An empty
// version finds the unreleased changes. The component settles between equal versions.
func (f *File) Find(component, version string) (*Release, error) {
	wanted, prefix := SplitTag(version)
	unreleased := version == "" || strings.EqualFold(version, "unreleased")
	if component == "" {
		component = prefix
	}
	var found []*Release
	for _, release := range f.Releases {
		if unreleased && release.Unreleased || release.Is(wanted) || version != "" && release.Version.Text == version {
			found = append(found, release)
		}
	}
	if component != "" && len(Components(f.Releases)) > 1 {
		if own := ofComponent(found, component); own != nil || ofComponent(f.Releases, component) != nil {
			found = own
		} else if plain := PlainComponents(f.Releases); len(plain) == 1 && ofComponent(found, "") == nil {
			found = ofComponent(found, plain[0])
		} else {
			found = ofComponent(found, "")
		}
	}
	if names := Components(found); len(names) > 1 {
		if found = ofComponent(found, ""); found == nil {
			return nil, fmt.Errorf("%w (%s); name one with --component", ErrAmbiguous, strings.Join(names, ", "))
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	if unreleased {
		return Pending(found), nil
	}
	return found[0], nil
}

// Pending returns the section that collects the next release's changes, or nil. Where a later
// version is planned beside it, such as "2.0.0 - TBD" above "Unreleased", that is not the one.
func Pending(releases []*Release) (pending *Release) {
	for _, release := range releases {
		switch {
		case !release.Unreleased, release.passedOver:
		case pending == nil,
			pending.Version.Text != "" && pending.releasedAbove == release.releasedAbove &&
				release.Version.Compare(pending.Version) < 0:
			pending = release
		}
	}
	return pending
}

// SplitTag returns the version in "v1.2.3" or in a tag such as "name-1.2.3", and the name.
func SplitTag(tag string) (version.Version, string) {
	at := findVersion(tag)
	if at.Empty() {
		return version.Parse(tag), ""
	}
	name, _ := componentIn(tag[:at.Start])
	return version.Parse(tag[at.Start:]), name
}

// ofComponent returns the releases whose headings name the component.
func ofComponent(releases []*Release, component string) []*Release {
	key := Letters(component)
	return sliceutil.Filter(releases, func(r *Release) bool { return Letters(r.Component) == key })
}

// Components returns the components of the releases, each once. Releases that name none count as "".
func Components(releases []*Release) []string {
	var names []string
	seen := map[string]bool{}
	for _, release := range releases {
		if key := Letters(release.Component); !seen[key] && (key != "" || release.Version.Text != "") {
			names, seen[key] = append(names, release.Component), true
		}
	}
	return names
}

// PlainComponents is Components without headings such as "1.0 Migration Guide".
func PlainComponents(releases []*Release) []string {
	return Components(sliceutil.Filter(releases, func(r *Release) bool { return r.Remark == "" }))
}

// Released returns the releases that are out.
func Released(releases []*Release) []*Release {
	return slices.DeleteFunc(slices.Clone(releases), func(r *Release) bool { return r.Unreleased })
}

// Ascending reports whether the releases mostly run from oldest to newest.
func Ascending(releases []*Release) bool {
	released := Released(releases)
	rising := 0
	for i := 1; i < len(released); i++ {
		if order := released[i].Version.Compare(released[i-1].Version); order > 0 {
			rising++
		} else if order < 0 {
			rising--
		}
	}
	if len(released) > 0 && released[0].Version.Compare(released[len(released)-1].Version) > 0 {
		return false // it is only the prereleases under each that rise
	}
	// Two releases in the wrong order are more likely a slip than a dialect, unless Unreleased follows them.
	return rising > 1 || rising >= 0 && len(released) > 0 && releases[len(releases)-1].Unreleased &&
		!releases[len(releases)-1].passedOver && !releases[0].Unreleased
}

// NewestFirst returns the releases in file order, or reversed if the file is ascending.
func NewestFirst(releases []*Release) []*Release {
	ordered := slices.Clone(releases)
	if Ascending(releases) {
		slices.Reverse(ordered)
	}
	return ordered
}

// ByComponent groups releases by component, in file order. Unreleased changes
// that name no component go with the component that comes first.
func ByComponent(releases []*Release) [][]*Release {
	names := Components(releases)
	groups, index := make([][]*Release, max(1, len(names))), map[string]int{}
	for i, name := range names {
		index[Letters(name)] = i
	}
	for _, release := range releases {
		at := 0
		if release.Component != "" || release.Version.Text != "" {
			at = index[Letters(release.Component)]
		}
		groups[at] = append(groups[at], release)
	}
	return groups
}

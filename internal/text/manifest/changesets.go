package manifest

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// ChangesetsConfig is the path of changesets' config.
const ChangesetsConfig = ".changeset/config.json"

// Changesets is what changesets' config declares. Its names may be globs.
type Changesets struct {
	// Fixed are the groups of packages that are always released together, with one version.
	Fixed [][]string
	// Linked are the groups whose packages, when they are released, go on from the group's highest version.
	Linked [][]string
	// Ignore are the packages that are not released.
	Ignore []string
	// VersionsPrivate is set if private packages get versions and changelogs, and TagsPrivate if they get tags too.
	VersionsPrivate, TagsPrivate bool
	// ProtocolOnly is set if a range without "workspace:" means the registry's copy.
	ProtocolOnly bool
	// SparesPatches is set if a range that still holds is not raised for a patch release.
	SparesPatches bool
	// AlwaysDependents is set if a package is released with each of its dependencies, whatever its ranges allow.
	AlwaysDependents bool
	// RaisesPeers is set if a peer dependency's range is raised even though it allows the new version.
	RaisesPeers bool
}

// ParseChangesets reads changesets' config.
func ParseChangesets(data []byte) (Changesets, error) {
	root, err := parseTree(ChangesetsConfig, data)
	experimental := root.get("___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH")
	config := Changesets{
		Ignore:           root.strings("ignore"),
		TagsPrivate:      root.text("privatePackages") == "true" || root.text("privatePackages", "tag") == "true",
		VersionsPrivate:  root.text("privatePackages") != "false" && root.text("privatePackages", "version") != "false",
		ProtocolOnly:     root.text("bumpVersionsWithWorkspaceProtocolOnly") == "true",
		SparesPatches:    root.text("updateInternalDependencies") == "minor",
		AlwaysDependents: experimental.text("updateInternalDependents") == "always",
		RaisesPeers:      experimental.text("onlyUpdatePeerDependentsWhenOutOfRange") != "true",
	}
	for _, group := range root.each("fixed") {
		config.Fixed = append(config.Fixed, group.strings())
	}
	for _, group := range root.each("linked") {
		config.Linked = append(config.Linked, group.strings())
	}
	return config, err
}

// Ignores reports whether a package is never released.
func (c Changesets) Ignores(name string) bool { return MatchesNames(c.Ignore, name) }

// MatchesNames reads globs as changesets does: one that starts with "!" takes back what earlier ones matched.
func MatchesNames(globs []string, name string) (matches bool) {
	for _, glob := range globs {
		negated := strings.HasPrefix(glob, "!") && !strings.HasPrefix(glob, "!(")
		if negated {
			glob = glob[1:]
		}
		if matchesName(glob, name) {
			matches = !negated
		}
	}
	return matches
}

var extendedGlob = lazyre.New(`([!@+?]?)\(([^()]*)\)`)

// matchesName also knows @(a|b), ?(a|b) and !(a|b).
func matchesName(glob, name string) bool {
	at := extendedGlob().FindStringSubmatchIndex(glob)
	if at == nil {
		return doublestar.MatchUnvalidated(glob, name)
	}
	before, operator, choices, after := glob[:at[0]], glob[at[2]:at[3]], glob[at[4]:at[5]], glob[at[1]:]
	if operator == "?" {
		choices += "|"
	}
	chosen := matchesName(before+"{"+strings.ReplaceAll(choices, "|", ",")+"}"+after, name)
	if operator == "!" {
		return !chosen && doublestar.MatchUnvalidated(before+"*"+after, name)
	}
	return chosen
}

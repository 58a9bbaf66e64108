package manifest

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
	// TagsPrivate is set if private packages get tags too.
	TagsPrivate bool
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

package version

// Step returns the highest part in which two versions differ, and at least Patch.
func Step(from, to Version) Part {
	switch {
	case from.Major() != to.Major():
		return Major
	case from.Minor() != to.Minor():
		return Minor
	default:
		return Patch
	}
}

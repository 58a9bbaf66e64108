package classify

import (
	"slices"
	"strings"
)

// IsBot reports whether a login or a name is an automation's.
func IsBot(name string) bool {
	name = strings.ToLower(name)
	endsIn := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return slices.ContainsFunc([]string{"[bot]", "-bot", " bot", "-robot", " robot"}, endsIn) ||
		name == "dependabot" || name == "renovate" || name == "github-actions"
}

// IsUpdateBot reports whether a login or a name is that of a bot that updates dependencies.
func IsUpdateBot(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "dependabot") || strings.Contains(name, "renovate")
}

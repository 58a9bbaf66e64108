package config

import (
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Channels has the name of the prereleases, such as "beta", for each branch or glob of branches.
type Channels map[string]string

// Of returns a branch's channel, or "". Its own name counts before any glob, and a longer glob before a shorter.
func (c Channels) Of(branch string) string {
	if channel, named := c[branch]; named {
		return channel
	}
	best := ""
	for _, glob := range slices.Sorted(maps.Keys(c)) {
		if len(glob) > len(best) && doublestar.MatchUnvalidated(glob, branch) {
			best = glob
		}
	}
	return c[best]
}

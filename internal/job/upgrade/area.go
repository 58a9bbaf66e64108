package upgrade

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// areaFilter keeps General and the providers that the user named. The zero value keeps all.
type areaFilter struct {
	// wanted has the keys of the names.
	wanted map[string]bool
	// ofPR has the area of each pull request.
	ofPR map[int]string
}

// newAreaFilter refuses a name that is no provider in any of the releases, since a typo would hide changes.
func newAreaFilter(names []string, all []*release.Notes) (areaFilter, error) {
	if len(names) == 0 {
		return areaFilter{}, nil
	}
	general := spelling.Key(changelog.General)
	f := areaFilter{map[string]bool{general: true, "": true}, map[int]string{}}
	known := map[string]string{general: changelog.General}
	for _, n := range all {
		for _, area := range n.Scope.Areas {
			known[spelling.Key(area.Name)] = area.Name
		}
		for _, entry := range n.Release.Entries {
			known[spelling.Key(entry.Area)] = entry.Area
			for _, pr := range entry.PRs {
				if earlier, seen := f.ofPR[pr]; seen && earlier != entry.Area {
					f.ofPR[pr] = changelog.General
				} else {
					f.ofPR[pr] = entry.Area
				}
			}
		}
	}
	for _, name := range names {
		key := spelling.Key(name)
		if known[key] == "" { // it may be a folder's name, such as "gce"
			key = spelling.Key(spelling.Spell(name))
		}
		if known[key] == "" {
			return f, report.Hint(fmt.Errorf("these releases have no provider %q", name),
				"give --area one of: "+strings.Join(slices.Sorted(maps.Values(known)), ", "))
		}
		f.wanted[key] = true
	}
	return f, nil
}

func (f areaFilter) keeps(area string) bool { return f.wanted == nil || f.wanted[spelling.Key(area)] }

// keepsAny reports false only if each of the pull requests is known to be another provider's.
func (f areaFilter) keepsAny(prs []int) bool {
	return len(prs) == 0 || slices.ContainsFunc(prs, func(pr int) bool { return f.keeps(f.ofPR[pr]) })
}

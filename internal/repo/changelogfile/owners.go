package changelogfile

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/overlap"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Owners are the components whose releases one file holds.
type Owners []*history.Component

// OwnersByFile returns the owners of each changelog, by its path from the top.
func OwnersByFile(w *workspace.Workspace) (map[string]Owners, error) {
	owners := map[string]Owners{}
	for _, component := range w.Components.All {
		names, err := namesOf(w, component)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			owners[name] = append(owners[name], component)
		}
	}
	return owners, nil
}

// HasTags reports whether the clone shows which of the file's releases are out.
func (o Owners) HasTags() bool {
	return slices.ContainsFunc(o, func(c *history.Component) bool { return len(c.Releases) > 0 })
}

// TagOf returns the tag of a section, given the name and the version in its heading.
func (o Owners) TagOf(name, release string) (history.Tag, bool) {
	at := slices.IndexFunc(o, func(c *history.Component) bool { return spelling.Key(c.Name) == spelling.Key(name) })
	if at < 0 && len(o) != 1 || release == "" {
		return history.Tag{}, false
	}
	return o[max(at, 0)].Release(version.Parse(release))
}

// Added returns the entries that a section has got since an earlier state of it. One that is reworded is not new.
func Added(before, after changelog.Notes) []changelog.Item {
	without := func(items, others []changelog.Item) []changelog.Item {
		texts := map[string]bool{}
		for _, other := range others {
			texts[strings.Join(strings.Fields(other.Text), " ")] = true
		}
		return slices.DeleteFunc(slices.Clone(items), func(item changelog.Item) bool {
			return texts[strings.Join(strings.Fields(item.Text), " ")]
		})
	}
	gone := without(before.Items, after.Items)
	return slices.DeleteFunc(without(after.Items, before.Items), func(item changelog.Item) bool {
		words := overlap.Of(item.Text)
		return item.Overlaps(before.Cited) || slices.ContainsFunc(gone, func(old changelog.Item) bool {
			return overlap.Of(old.Text).In(words) >= 0.5
		})
	})
}

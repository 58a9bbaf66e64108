package history

import (
	"cmp"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Tag is a git tag that names a version.
type Tag struct {
	git.Tag
	Prefix  string
	Version version.Version
}

// readTags returns the tags that name versions, and by commit the names of those that only look as if they did.
func readTags(tags []git.Tag) (versions []Tag, unread map[string][]string) {
	var loose []Tag
	unread, full := map[string][]string{}, 0
	for _, tag := range tags {
		if prefix, v, ok := version.SplitTag(tag.Name); ok {
			if versions = append(versions, Tag{tag, prefix, v}); !v.Short() {
				full++
			}
		} else if prefix, v, ok := version.SplitLooseTag(tag.Name); ok {
			loose = append(loose, Tag{tag, prefix, v})
		} else if version.Resembles(tag.Name) {
			unread[tag.Commit] = append(unread[tag.Commit], tag.Name)
		}
	}
	// Dates and lone numbers are snapshots and aliases, unless most releases are named so.
	if len(versions) > 0 {
		loose = slices.DeleteFunc(loose, func(tag Tag) bool { return prefixName(tag.Prefix) != "" })
	}
	if len(loose) > 2*full {
		versions = append(versions, loose...)
	}
	return versions, unread
}

// splitTag is like version.SplitTag, but also reads dates and lone numbers where releases are named so.
func splitTag(components []*Component, name string) (prefix string, v version.Version, ok bool) {
	if prefix, v, ok = version.SplitTag(name); ok {
		return prefix, v, ok
	}
	prefix, v, ok = version.SplitLooseTag(name)
	return prefix, v, ok && slices.ContainsFunc(components, func(c *Component) bool {
		return slices.ContainsFunc(c.Releases, func(tag Tag) bool {
			_, _, loose := version.SplitLooseTag(tag.Name)
			return loose
		})
	})
}

// distinctVersions sorts tags, and drops moving aliases and second spellings.
// Of two spellings it keeps the one that is more usual in the component.
func distinctVersions(tags []Tag) []Tag {
	uses, fullByLine := map[string]int{}, map[string][]Tag{}
	for _, tag := range tags {
		if uses[tag.Prefix]++; !tag.Version.Short() && tag.Version.Stable() {
			fullByLine[tag.Version.Line()] = append(fullByLine[tag.Version.Line()], tag)
		}
	}
	releases := slices.DeleteFunc(slices.Clone(tags), func(alias Tag) bool {
		return alias.Version.Short() && slices.ContainsFunc(fullByLine[alias.Version.Line()], func(full Tag) bool {
			return full.Commit == alias.Commit || full.Version.Same(alias.Version)
		})
	})
	slices.SortStableFunc(releases, func(a, b Tag) int {
		return cmp.Or(a.Version.Order(b.Version), cmp.Compare(uses[b.Prefix], uses[a.Prefix]))
	})
	return slices.CompactFunc(releases, func(a, b Tag) bool { return a.Version.Same(b.Version) })
}

// Latest returns the tag of the highest version, or the zero Tag if there is no release.
func (c *Component) Latest() Tag {
	if len(c.Releases) == 0 {
		return Tag{}
	}
	return c.Releases[len(c.Releases)-1]
}

// Release returns the tag of a version. For one without build metadata, that may be its last build.
func (c *Component) Release(v version.Version) (tag Tag, found bool) {
	at, found := c.search(v)
	if found {
		return c.Releases[at], true
	}
	for ; v.Build() == "" && at < len(c.Releases) && c.Releases[at].Version.Compare(v) == 0; at++ {
		tag, found = c.Releases[at], true
	}
	return tag, found
}

// search returns where v is among the releases, or would be.
func (c *Component) search(v version.Version) (at int, found bool) {
	return slices.BinarySearchFunc(c.Releases, v, func(tag Tag, v version.Version) int { return tag.Version.Order(v) })
}

// Scheme tells how the component numbers and spells its versions.
func (c *Component) Scheme() (scheme version.Scheme) {
	for _, tag := range c.Releases {
		scheme = append(scheme, version.Release{Version: tag.Version, Date: tag.Date})
	}
	return scheme
}

// sameRelease returns the other versions on a tag's commit. A stable version and
// a prerelease are never the same release.
func (c *Component) sameRelease(of Tag) []Tag {
	var same []Tag
	for _, tag := range c.Releases {
		if tag.Commit == of.Commit && tag.Version.Stable() == of.Version.Stable() && !tag.Version.Same(of.Version) {
			same = append(same, tag)
		}
	}
	return same
}

// highestOnCommit returns the highest version that is the same release as tag.
func (c *Component) highestOnCommit(tag Tag) Tag {
	if same := c.sameRelease(tag); len(same) > 0 && same[len(same)-1].Version.Order(tag.Version) > 0 {
		return same[len(same)-1]
	}
	return tag
}

// listed returns one tag for each release that has notes of its own, highest first.
func (c *Component) listed() (tags []Tag) {
	onlyMarkers := sliceutil.All(c.Releases, func(tag Tag) bool { return tag.Version.Marker() })
	covered := map[string]bool{} // by commit: a higher tag there stands for the release
	for _, tag := range slices.Backward(c.Releases) {
		repeats := covered[tag.Commit] && (!tag.Version.Stable() || c.highestOnCommit(tag).Name != tag.Name)
		if !repeats && (onlyMarkers || !tag.Version.Marker()) {
			covered[tag.Commit], tags = true, append(tags, tag)
		}
	}
	return tags
}

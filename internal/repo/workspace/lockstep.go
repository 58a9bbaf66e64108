package workspace

import (
	"slices"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// hadOwnTags is false for a release from before a nested package's first, when it still went out with its parent.
func hadOwnTags(r history.Range, nested *history.Component) bool {
	return !r.Tagged() || len(nested.Releases) == 0 ||
		slices.ContainsFunc(nested.Releases, func(tag history.Tag) bool { return !tag.Date.After(r.Tag.Date) })
}

// InLockstep reports whether another component is tagged together with a release: with the same version
// on the same commit. A release that has no such tag yet keeps the habit of the one before, unless the
// other has gone its own way since.
func InLockstep(r history.Range, other *history.Component) bool {
	if hasSameTag(other, r.Tag) {
		return true
	}
	if !hasSameTag(other, r.Previous) {
		return false
	}
	next := slices.IndexFunc(other.Releases,
		func(tag history.Tag) bool { return tag.Version.Compare(r.Previous.Version) > 0 })
	return next < 0 || hasSameTag(r.Component, other.Releases[next])
}

// hasSameTag reports whether a component has the version of another's tag, on the same commit.
func hasSameTag(c *history.Component, tag history.Tag) bool {
	twin, ok := c.Release(tag.Version)
	return ok && twin.Commit == tag.Commit
}

// usesParentVersion reports whether a package has given up its own tags for its parent's: at HEAD its manifest has
// the version of a release of the parent, which has made several since the package's last tag.
func (l *locator) usesParentVersion(c, parent *history.Component) bool {
	const established = 3 // with fewer, the package may have been raised to the same number for its own next tag
	if l.atHead == nil || len(c.Releases) == 0 {
		return false
	}
	named := l.atHead.byName[nameKey(c.Name)]
	at := slices.IndexFunc(named, func(m *manifest.Manifest) bool { return m.File == l.atHeadOf[c].declaredBy })
	if at < 0 {
		return false
	}
	own := version.Parse(named[at].Version.Text)
	twin, ok := parent.Release(own)
	if !ok || !own.Numbered() || own.Compare(c.Latest().Version) <= 0 {
		return false
	}
	since, ended := 0, lastTagged(c)
	for _, tag := range parent.Releases {
		if tag.Date.After(ended) && !tag.Date.After(twin.Date) {
			since++
		}
	}
	return since >= established
}

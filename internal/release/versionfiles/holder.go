package versionfiles

import (
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Holder is a component as the holder of packages and version files.
type Holder struct {
	*history.Component
	Folder string
	// Group has those that share its version, itself too. It is nil if none does.
	Group []*Holder
	// Previous is the branch's last release, and Prerelease the one that the next prerelease follows, if any.
	Previous, Prerelease history.Tag
	// Prepared is the version that an earlier run wrote, and Next the one to write. Either may be zero.
	Prepared, Next version.Version
	// Date is the release's, as 2024-01-31.
	Date string

	// Untagged is set for a private package that changesets gives versions and a changelog, and no tags.
	Untagged bool

	resolved *component.Component
	packages []*pkg
	// declared is the version that its files have, if it has no tag yet. 0.0.0 is none.
	declared version.Version
	// byLerna tells for the packages that Lerna versions whether they take the new version.
	byLerna map[*pkg]bool
}

// Released reports whether the component gets a new version.
func (c *Holder) Released() bool { return c != nil && c.Next.Text != "" }

// Members returns the component's group, or the component alone.
func (c *Holder) Members() []*Holder {
	if c.Group == nil {
		return []*Holder{c}
	}
	return c.Group
}

// IsAmong reports whether one of the globs names the component or a package in its folder.
func (c *Holder) IsAmong(globs []string) bool { return c.resolved.IsAmong(globs) }

// lastStable is the highest release that is no prerelease, or else the highest.
func (c *Holder) lastStable() history.Tag {
	for _, tag := range slices.Backward(c.Releases) {
		if tag.Version.Stable() {
			return tag
		}
	}
	return c.Latest()
}

// lastPrerelease is the highest below the new version, or the zero value.
func (c *Holder) lastPrerelease() history.Tag {
	for _, tag := range slices.Backward(c.Releases) {
		if !tag.Version.Stable() && !tag.Version.Marker() && tag.Version.Compare(c.Next) < 0 {
			return tag
		}
	}
	return history.Tag{}
}

// IsCrate reports whether Cargo's is the only kind of manifest in the component's own folder.
func (c *Holder) IsCrate() bool {
	own := sliceutil.Filter(c.packages, func(p *pkg) bool { return p.Folder() == c.Folder })
	return own != nil && sliceutil.All(own, func(p *pkg) bool { return p.Format == manifest.Cargo })
}

func (c *Holder) previous() version.Version { return c.Previous.Version }

// Follow compares the component's files with its last release. Previous and Prepared are set first.
func (s *Set) Follow(c *Holder) {
	if !c.previous().Numbered() {
		c.declared = s.declaredVersion(c)
	}
	s.findUnrelated(c)
}

// lastTag is the release or prerelease that the new version follows.
func (c *Holder) lastTag() history.Tag {
	if c.Prerelease.Name != "" {
		return c.Prerelease
	}
	return c.Previous
}

// OwnVersion returns the version of the published package in the component's own folder, if there is one.
func (c *Holder) OwnVersion() (file string, value manifest.Value) {
	for _, p := range c.packages {
		if file, value = p.version(); p.Folder() == c.Folder && !p.Private && value.Text != "" {
			return file, value
		}
	}
	return "", manifest.Value{}
}

// wasVersion reports whether text is one that the component's files may have from its last release or an earlier run.
func (c *Holder) wasVersion(text string) bool {
	v := version.Parse(text)
	later := func(tag history.Tag) bool { return tag.Version.Same(v) && v.Compare(c.previous()) > 0 && !v.Stable() }
	return v.Numbered() && (v.Same(c.current()) || v.Same(c.Prepared) || v.Same(c.Next) ||
		slices.ContainsFunc(c.Releases, later))
}

// current is the last release's version or, before the first, the declared one.
func (c *Holder) current() version.Version {
	if c.previous().Numbered() {
		return c.previous()
	}
	return c.declared
}

// knownVersions are those to look for in text files, where only they tell how much of a suffix belongs to a version.
func (c *Holder) knownVersions() []string {
	known := []string{c.current().Text, c.Prepared.Text, c.Next.Text}
	for _, tag := range c.Releases {
		if tag.Version.Compare(c.previous()) > 0 {
			known = append(known, tag.Version.Text)
		}
	}
	return known
}

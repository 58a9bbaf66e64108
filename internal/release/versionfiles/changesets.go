package versionfiles

import (
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// IsIgnored reports whether changesets would leave the component as it is.
func (s *Set) IsIgnored(c *Holder) bool {
	private := slices.ContainsFunc(c.packages,
		func(p *pkg) bool { return p.Folder() == c.Folder && p.Private && c.Folder != "" })
	return c.IsAmong(s.changesets.Ignore) || private && s.usesChangesets && !s.changesets.TagsPrivate && !c.Untagged
}

// Linked returns the components that changesets links with c, itself too, or nil.
func (s *Set) Linked(c *Holder) []*Holder {
	for _, names := range s.changesets.Linked {
		if c.IsAmong(names) {
			return sliceutil.Filter(s.Holders, func(other *Holder) bool { return other.IsAmong(names) })
		}
	}
	return nil
}

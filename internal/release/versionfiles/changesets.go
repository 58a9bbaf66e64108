package versionfiles

import (
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

func (r *Set) readChangesets() error {
	file, err := r.read(manifest.ChangesetsConfig)
	if !file.Exists {
		return err
	}
	r.usesChangesets = true
	r.changesets, err = manifest.ParseChangesets(file.Data)
	return err
}

// IsIgnored reports whether changesets would not tag the component.
func (r *Set) IsIgnored(c *Holder) bool {
	private := slices.ContainsFunc(c.packages,
		func(p *pkg) bool { return p.Folder() == c.Folder && p.Private && c.Folder != "" })
	return c.IsAmong(r.changesets.Ignore) || private && r.usesChangesets && !r.changesets.TagsPrivate
}

// Linked returns the components that changesets links with c, itself too, or nil.
func (r *Set) Linked(c *Holder) []*Holder {
	for _, names := range r.changesets.Linked {
		if c.IsAmong(names) {
			return sliceutil.Filter(r.Holders, func(other *Holder) bool { return other.IsAmong(names) })
		}
	}
	return nil
}

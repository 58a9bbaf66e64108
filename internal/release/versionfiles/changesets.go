package versionfiles

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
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

// breaksPeers reports whether the repository asks for changesets 2, in which a peer's minor or major release gives
// its dependent a major one.
func (s *Set) breaksPeers() bool {
	const tool = "@changesets/cli"
	for _, p := range s.dependents[packageName{manifest.NPM, tool}] {
		for _, dependency := range p.Dependencies {
			if _, entry := p.written(dependency); entry.Name == tool && s.usesChangesets {
				return version.Parse(strings.TrimLeft(entry.Version.Text, "^~=")).Major() == 2
			}
		}
	}
	return false
}

// AddUntagged adds the private packages to which changesets gives versions and a changelog, but no tags. For each, the
// version that HEAD has stands for its last release.
func (s *Set) AddUntagged(ctx context.Context) error {
	if !s.changesets.VersionsPrivate || s.changesets.TagsPrivate {
		return nil
	}
	var newest history.Tag
	for _, c := range s.Holders {
		if c.Latest().Date.After(newest.Date) {
			newest = c.Latest()
		}
	}
	for _, p := range s.packages {
		if !p.Private || p.Format != manifest.NPM || p.workspace == nil || p.workspace == p || p.Name == "" ||
			p.holder != nil && p.holder.Untagged || s.changesets.Ignores(p.Name) {
			continue
		}
		last, err := s.lastVersioning(ctx, p, newest)
		if err != nil {
			return err
		} else if last.Commit == "" {
			continue
		}
		c := history.Unreleased(p.Name, nil)
		c.Paths, c.Tags, c.Releases = []config.Glob{config.Glob(p.Folder())}, []string{last.Prefix}, []history.Tag{last}
		s.Holders = slices.DeleteFunc(s.Holders, func(old *Holder) bool { return old.Folder == p.Folder() })
		added, err := s.add(c)
		if added.Untagged = true; err == nil && slices.ContainsFunc(s.changesets.Fixed, added.IsAmong) {
			err = s.joinGroup(added)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lastVersioning returns a stand-in for the tag of a package's committed version, or zero if it has none. changesets
// versions all packages at once, so mostly the newest tag of any is the place, and history need not be searched.
func (s *Set) lastVersioning(ctx context.Context, p *pkg, newest history.Tag) (last history.Tag, err error) {
	last.Commit = "HEAD"
	v := s.versionAt(last, p)
	if !v.Numbered() {
		return history.Tag{}, nil
	}
	if last = newest; !s.versionAt(newest, p).Same(v) {
		last.Commit, err = s.git.LastWith(ctx, "HEAD", p.File, `"`+v.Text+`"`)
	}
	last.Prefix, last.Version, last.Name = p.Name+"@", v, p.Name+"@"+v.Text
	return last, err
}

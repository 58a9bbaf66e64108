package release

import (
	"bytes"
	"errors"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/ahead"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// RecentChangelog is a changelog without the releases before the previous one, which are most of it
// and would take longer to parse than the notes to write.
type RecentChangelog struct {
	File textfile.File
	*changelog.Document
	// items has those of the sections that were read, by component and version.
	items map[[2]string][]changelog.Item
}

// Items returns the entries of a version, or for "" the unreleased ones. A missing section has none.
func (c *RecentChangelog) Items(component, version string) ([]changelog.Item, error) {
	key := [2]string{component, version}
	if _, known := c.items[key]; !known {
		section, err := c.Find(component, version)
		if err != nil && !errors.Is(err, changelog.ErrNoSection) {
			return nil, err
		}
		c.items[key] = section.Items
	}
	return slices.Clone(c.items[key]), nil
}

// RecentChangelog returns a release's changelog. named is the user's own file, or empty for the component's.
// That is empty if it is in markup that can't be read.
func (g *Generator) RecentChangelog(n *Notes, named string) (*RecentChangelog, error) {
	parsed, err := g.parseRecent(n, named)
	if err != nil {
		return nil, err
	}
	return parsed()
}

// lastParsed is a file, the tags at the ends of the range that it was read for, and what waits for it to be parsed.
type lastParsed struct {
	file textfile.File
	ends [2]string
	wait func() (*RecentChangelog, error)
}

// parseRecent reads the file and starts parsing it, unless it is the same as last time.
func (g *Generator) parseRecent(n *Notes, named string) (wait func() (*RecentChangelog, error), err error) {
	file, err := changelogfile.For(g.Workspace, n.Range.Component, n.Release.Version, named)
	if err != nil {
		return nil, err
	}
	if unreadable := changelogfile.CheckMarkup(file); unreadable != nil && named != "" {
		return nil, unreadable
	} else if unreadable != nil {
		file.Data = nil
	}
	r, ends := n.Range, [2]string{n.Range.Previous.Name, n.Range.Tag.Name}
	if last := g.recent; last.wait != nil && last.ends == ends && last.file.Name == file.Name && bytes.Equal(last.file.Data, file.Data) {
		return last.wait, nil
	}
	links, own := g.Remote.Links, n.Release.Version
	g.recent = lastParsed{file, ends, ahead.Start(func() (*RecentChangelog, error) {
		document, err := parseWithoutOldReleases(file, r, links)
		if err != nil {
			return nil, err
		}
		recent := &RecentChangelog{file, document, map[[2]string][]changelog.Item{}}
		_, _ = recent.Items(r.Component.Name, own) // who asks for them gets the error
		return recent, nil
	})}
	return g.recent.wait, nil
}

// readChangelogAhead starts on what the check of a version needs last of all. That reports any error.
func (g *Generator) readChangelogAhead(n *Notes) {
	// No change is too large for a new major version.
	if r := n.Range; !r.Unreleased() && r.Tag.Version.Major() <= r.Previous.Version.Major() {
		_, _ = g.parseRecent(n, "")
	}
}

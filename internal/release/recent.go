package release

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/ahead"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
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

// lastParsed is a file, and what waits for it to be parsed.
type lastParsed struct {
	file textfile.File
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
	file.Data = withoutOldReleases(file.Data, n.Range)
	if last := g.recent; last.wait != nil && last.file.Name == file.Name && bytes.Equal(last.file.Data, file.Data) {
		return last.wait, nil
	}
	url, forge, component, own := n.Release.RepositoryURL, n.Release.Forge, n.Range.Component.Name, n.Release.Version
	g.recent = lastParsed{file, ahead.Start(func() (*RecentChangelog, error) {
		document, err := changelogfile.Parse(file)
		if err != nil {
			return nil, err
		}
		recent := &RecentChangelog{file, document.In(url, forge), map[[2]string][]changelog.Item{}}
		_, _ = recent.Items(component, own) // who asks for them gets the error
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

var versionInTitle = lazyre.New(`\d+\.\d+[\w.+-]*`)

// withoutOldReleases ends a changelog at the second and lower of two releases before r, if nothing below may be about
// r or names a release above that one. It keeps the link definitions.
func withoutOldReleases(data []byte, r history.Range) []byte {
	if r.Previous.Commit == "" {
		return data
	}
	var definitions []byte
	// above has the last release before r by the lead of its title, and first is the first title that is cut off.
	above, first := map[string]version.Version{}, releaseTitle{}
	at, end := 0, len(data)
	for line := range bytes.Lines(data) {
		at += len(line)
		if line[0] == '[' && bytes.Contains(line, []byte("]: ")) {
			definitions = append(definitions, line...)
			continue
		}
		if bytes.IndexByte([]byte("-*+ \t\r\n"), line[0]) >= 0 {
			continue
		}
		title, cut := titleIn(line), end < len(data)
		v := title.version
		isOwn := !r.Unreleased() && v.Numbered() && v.SameNumbers(r.Tag.Version)
		if isOwn || cut && bytes.Contains(bytes.ToLower(line), []byte("unreleased")) {
			end = len(data)
			clear(above)
			continue
		}
		if !v.Numbered() || cut && v.Compare(first.version) <= 0 {
			continue
		}
		_, tagged := r.Component.Release(v)
		if cut && !tagged && title.lead != first.lead {
			continue
		}
		end = len(data)
		switch higher := above[title.lead]; {
		case v.Compare(r.Previous.Version) > 0:
			delete(above, title.lead)
		case tagged && higher.Numbered() && v.Compare(higher) < 0:
			end, first, definitions = at-len(line), title, nil
		case tagged:
			above[title.lead] = v
		}
	}
	if end == len(data) {
		return data
	}
	return slices.Concat(data[:end], []byte("\n"), definitions)
}

// releaseTitle is a line that may be one. lead is what stands before the version, which tells titles from prose.
type releaseTitle struct {
	lead    string
	version version.Version
}

func titleIn(line []byte) releaseTitle {
	span := versionInTitle().FindIndex(line)
	if span == nil {
		return releaseTitle{}
	}
	return releaseTitle{strings.TrimRight(string(line[:span[0]]), "[v"), version.Parse(string(line[span[0]:span[1]]))}
}

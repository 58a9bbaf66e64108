package gate

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Checker checks versions against their generated entries and those in the changelog.
type Checker struct {
	Generator *release.Generator
	// File is the user's own changelog, or empty for the component's.
	File string
}

// Findings has an error for each change that the version is too small for. Unreleased changes have none.
func (g Checker) Findings(ctx context.Context, n *release.Notes) ([]finding.Finding, error) {
	if n.Range.Unreleased() {
		return nil, nil
	}
	c, err := g.generatedCandidate(ctx, n)
	if err != nil || !c.canBeTooSmall() {
		return nil, err
	}
	if err := g.readWritten(ctx, n, &c, c.objectsTo); err != nil {
		return nil, err
	}
	severities, err := workspace.Severities(g.Generator.Config)
	return Gate(c, severities), err
}

// Notes refuses a File that is not there, which would pass for an empty changelog.
func (g Checker) Notes(ctx context.Context, request release.Request) (*release.Notes, error) {
	if g.File != "" {
		if _, err := g.Generator.Dir.Read(g.File); err != nil {
			return nil, fmt.Errorf("%w; check --file", err)
		}
	}
	return g.Generator.Notes(ctx, request)
}

// Candidate returns the release with all its entries. Unreleased changes have no version yet.
func (g Checker) Candidate(ctx context.Context, n *release.Notes) (c Candidate, err error) {
	if c, err = g.generatedCandidate(ctx, n); err == nil {
		err = g.readWritten(ctx, n, &c, func([]changelog.Item) bool { return true })
	}
	return c, err
}

func (g Checker) generatedCandidate(ctx context.Context, n *release.Notes) (c Candidate, err error) {
	r := n.Range
	c = Candidate{
		Policy: g.Generator.Config.Check.Policy, Scheme: r.Component.Scheme(), TagFor: r.Component.TagFor,
		Links: g.Generator.Remote.Links, Generated: n.Edits.Unpolished.Entries,
	}
	declared, err := g.Generator.Components.ReleasedPackage(r.Component)
	if err != nil {
		return c, err
	}
	c.Versioning = declared.Versioning
	// Where --from chose the changes, the version still follows a release.
	if r.Previous.Commit == "" && r.From.Commit != "" {
		if r, err = g.Generator.History.Range(ctx, r.Target, "", r.To.Commit); err != nil {
			return c, err
		}
	}
	if r.Previous.Commit != "" {
		c.Previous = r.Previous.Version.Text
	}
	if !r.Unreleased() {
		c.Version = r.Tag.Version.Text
	}
	return c, nil
}

// readWritten gives the candidate the changelog's entries for a release, with those under Unreleased that belong to it.
// Finding out whether they do takes time, so it is done only if they matter.
func (g Checker) readWritten(ctx context.Context, n *release.Notes, c *Candidate, matter func([]changelog.Item) bool) error {
	recent, err := g.Generator.RecentChangelog(n, g.File)
	if err != nil {
		return err
	}
	if c.File = filepath.ToSlash(recent.File.Name); g.File == "" && recent.File.Path != "" {
		c.File = path.Join(g.Generator.Git.Prefix, c.File) // findings name the repository's own files from its top
	}
	c.Sections = sectionsOf(n.Range, recent.Document)
	for _, version := range c.Sections {
		items, err := recent.Items(n.Range.Component.Name, version)
		if err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
		c.Written = append(c.Written, items...)
	}
	pending, err := g.pendingEntries(ctx, n, recent, matter)
	if err != nil {
		return err
	}
	shipped, err := g.Generator.ShippedEntries(ctx, n, g.File, pending)
	if err != nil {
		return err
	}
	c.Written = append(c.Written, slices.DeleteFunc(pending, shipped)...)
	return nil
}

// pendingEntries returns the entries under Unreleased that belong to the release: all of them if it ends at HEAD,
// and otherwise those that are not about later work, unless the file already has a later version.
func (g Checker) pendingEntries(
	ctx context.Context, n *release.Notes, recent *release.RecentChangelog, matter func([]changelog.Item) bool,
) ([]changelog.Item, error) {
	// They are read only where they may belong to it, since that takes longer than the rest of the check.
	unreleased := func() []changelog.Item {
		items, _ := recent.Items(n.Range.Component.Name, "") // an ambiguous section has none
		return items
	}
	if head, err := g.Generator.Git.Resolve(ctx, "HEAD"); err != nil || head == n.Range.To.Commit {
		if items := unreleased(); items != nil && matter(items) {
			return items, err
		}
		return nil, nil
	}
	pending := recent.Pending(n.Range.Component.Name, n.Release.Version)
	if n.Range.Unreleased() || pending == nil || !matter(pending) || unreleased() == nil {
		return nil, nil
	}
	later, err := g.Generator.LaterEntries(ctx, n, g.File, pending)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(pending, later), nil
}

// sectionsOf returns the versions whose sections a release holds: its own and those
// of the prereleases that it rolls up. Unreleased changes have any that is written but not released.
func sectionsOf(r history.Range, document *changelog.Document) []string {
	follows := func(v version.Version) bool { return r.Previous.Commit != "" && v.Compare(r.Previous.Version) > 0 }
	if !r.Unreleased() {
		versions := []string{r.Tag.Version.Text}
		for _, tag := range r.Component.Releases {
			if v := tag.Version; follows(v) && v.Compare(r.Tag.Version) < 0 && v.SameNumbers(r.Tag.Version) {
				versions = append(versions, tag.Version.Text)
			}
		}
		return versions
	}
	var versions []string
	sections := slices.Collect(document.NewestFirst(r.Component.Name))
	// A section above Unreleased, such as the next major version's, is planned for later.
	unreleased := slices.IndexFunc(sections, func(s changelog.Notes) bool { return s.Release.Version == "" })
	for _, section := range sections[max(unreleased, 0):] {
		v := version.Parse(section.Release.Version)
		if v.Same(r.Previous.Version) { // a higher version further down belongs to an earlier numbering
			break
		}
		if !v.Numbered() || !follows(v) {
			continue
		}
		released := func(tag history.Tag) bool { return v.Stable() && v.Same(tag.Version) || v.LeadsTo(tag.Version) }
		if !slices.ContainsFunc(r.Component.Releases, released) {
			versions = append(versions, v.Text)
		}
	}
	return versions
}

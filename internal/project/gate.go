package project

import (
	"context"
	"errors"
	"fmt"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/lint"
	"github.com/relnotes/relnotes/internal/textfile"
)

// Gate holds a release's version against its generated entries and those in the
// changelog. An error among the findings is a refusal. file is the user's own
// changelog, or empty for the component's. Unreleased changes have no findings.
func (p *Project) Gate(ctx context.Context, n *Notes, file string) ([]lint.Finding, error) {
	if n.Range.Unreleased() {
		return nil, nil
	}
	c, err := p.generatedCandidate(ctx, n)
	if err != nil || !c.Restricts() {
		return nil, err
	}
	if c.File, c.Written, err = p.writtenEntries(ctx, n.Range, file); err != nil {
		return nil, err
	}
	severities, err := p.Severities()
	return lint.Gate(c, severities), err
}

// candidate returns the release with all its entries. Unreleased changes have no version yet.
func (p *Project) candidate(ctx context.Context, n *Notes, file string) (c lint.Candidate, err error) {
	if c, err = p.generatedCandidate(ctx, n); err == nil {
		c.File, c.Written, err = p.writtenEntries(ctx, n.Range, file)
	}
	return c, err
}

func (p *Project) generatedCandidate(ctx context.Context, n *Notes) (c lint.Candidate, err error) {
	r := n.Range
	c = lint.Candidate{Policy: p.Config.Check.Policy, TagPrefix: r.Component.TagFor(""), Generated: n.Release.Entries}
	if r.Previous.Commit == "" && r.From.Commit != "" { // --from chose the changes, but the version still follows a release
		if r, err = p.History.Range(ctx, r.Target, "", r.To.Commit); err != nil {
			return c, err
		}
	}
	if r.Previous.Commit != "" {
		c.Previous = r.Previous.Version.String()
	}
	if !r.Unreleased() {
		c.Version = r.Tag.Version.String()
	}
	return c, nil
}

// writtenEntries returns the changelog's entries for a release. If it ends at HEAD,
// those under Unreleased are its entries too.
func (p *Project) writtenEntries(ctx context.Context, r history.Range, file string) (name string, items []changelog.Item, err error) {
	name, document, err := p.readChangelog(r.Component, file)
	if document == nil {
		return name, nil, err
	}
	versions := sectionsOf(r, document)
	if head, err := p.Git.Resolve(ctx, "HEAD"); err == nil && head == r.To.Commit {
		versions = append(versions, "")
	}
	for _, version := range versions {
		section, err := document.Find(r.Component.Name, version)
		if err != nil && !errors.Is(err, changelog.ErrNoSection) {
			return name, nil, fmt.Errorf("%s: %w", name, err)
		}
		items = append(items, section.Items...)
	}
	return name, items, nil
}

// sectionsOf returns the versions whose sections a release holds: its own and those
// of the prereleases that it rolls up. Unreleased changes have any that is written but not released.
func sectionsOf(r history.Range, document *changelog.Document) []string {
	follows := func(v history.Version) bool { return r.Previous.Commit != "" && v.Order(r.Previous.Version) > 0 }
	if !r.Unreleased() {
		versions := []string{r.Tag.Version.Written}
		for _, tag := range r.Component.Releases {
			if follows(tag.Version) && tag.Version.Order(r.Tag.Version) < 0 && withoutPrerelease(tag.Version) == withoutPrerelease(r.Tag.Version) {
				versions = append(versions, tag.Version.Written)
			}
		}
		return versions
	}
	var versions []string
	for _, section := range document.All() {
		_, version, ok := history.SplitTag(section.Release.Version)
		if !ok || !follows(version) {
			continue
		}
		if _, released := r.Component.Release(versionOf(withoutPrerelease(version))); !released {
			versions = append(versions, version.Written)
		}
	}
	return versions
}

// readChangelog returns no document, and no error, if there is no such file yet.
func (p *Project) readChangelog(component *history.Component, file string) (name string, document *changelog.Document, err error) {
	name, read := file, textfile.Read
	if file == "" {
		if name, err = p.ChangelogName(component); err != nil {
			return "", nil, err
		}
		read = p.ReadFile
	}
	data, err := read(name)
	if notFound(err) {
		return name, nil, nil
	}
	if err != nil {
		return name, nil, err
	}
	if document, err = changelog.Parse(data); err != nil {
		return name, nil, fmt.Errorf("%s: %w", name, err)
	}
	return name, document, nil
}

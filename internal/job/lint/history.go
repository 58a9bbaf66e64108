package lint

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

var ruleDateTag = finding.Define("date-tag", finding.Warning,
	"A release's date is more than two weeks from its tag and from the tagged commit.")

// tagged is what the repository knows of one changelog's releases.
type tagged struct {
	ctx context.Context
	g   *release.Generator
	// name is the file's path from the top.
	name   string
	owners changelogfile.Owners
}

// taggedIn returns nil for a file that is no component's changelog.
func taggedIn(
	ctx context.Context, g *release.Generator, owners map[string]changelogfile.Owners, file textfile.File,
) *tagged {
	if g == nil {
		return nil
	}
	name := file.Name // without a work tree it is from the top
	if path, err := filepath.Abs(file.Path); err == nil && file.Path != "" {
		// git names the top without symbolic links. A file that is not below it is nobody's.
		folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
		name, _ = filepath.Rel(g.Git.Root, filepath.Join(folder, filepath.Base(path)))
	}
	if name = filepath.ToSlash(name); !owners[name].HasTags() {
		return nil
	}
	return &tagged{ctx, g, name, owners[name]}
}

func (c *fileCheck) tagOf(r *outline.Release) (history.Tag, bool) {
	if c.options.tagged == nil || r.Unreleased {
		return history.Tag{}, false
	}
	return c.options.tagged.owners.TagOf(r.Component, r.Version.Text)
}

// checkTags takes the releases of one component, lowest version first.
func (c *fileCheck) checkTags(byVersion []*outline.Release) error {
	const recent = 3 // a pull request is seldom open for more releases than that
	seen := 0
	for _, r := range slices.Backward(byVersion) {
		tag, ok := c.tagOf(r)
		if !ok {
			continue
		}
		c.checkTagDate(r, tag)
		if seen++; seen <= recent && !c.options.tagged.g.Git.Shallow {
			if err := c.checkMisfiled(r, tag); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkTagDate leaves time for the review of a release. A tag may also have been made long after its commit.
func (c *fileCheck) checkTagDate(r *outline.Release, tag history.Tag) {
	const leeway = 15 * 24 * time.Hour
	near := func(moment time.Time) bool { return r.Date.Time.Sub(moment).Abs() < leeway }
	if r.Date.Time.IsZero() || near(tag.Date) {
		return
	}
	// One that is dated after its commit may have been tagged on that day: such a tag has no date of its own.
	committed, err := c.options.tagged.g.Objects.CommitDate(tag.Commit)
	if err != nil || near(committed) || r.Date.Time.After(committed) && r.Date.Time.Before(tag.Date) {
		return
	}
	c.report(ruleDateTag, r.Date.Start, "%s is dated %s, but %s is of %s; correct the date", r.Name(), r.Date.ISO(),
		tag.Name, tag.Date.Format(time.DateOnly))
}

func (c *fileCheck) checkMisfiled(r *outline.Release, tag history.Tag) error {
	t := c.options.tagged
	data, _ := t.g.Objects.File(tag.Commit + ":" + t.name) // the file may be newer than the tag
	text := markdown.Span{Start: r.Heading.End, End: r.End()}.In(c.Source)
	if len(data) == 0 || bytes.Contains(data, []byte(text)) {
		return nil
	}
	section := func(data []byte) (notes changelog.Notes) {
		if document, err := changelog.ParseFile(t.name, data); err == nil {
			links := t.g.Remote.Links
			notes, _ = document.In(links.URL, string(links.Kind)).Find(r.Component, r.Version.Text)
		}
		return notes
	}
	added := changelogfile.Added(section(data), section([]byte(c.Source)))
	if len(added) == 0 {
		return nil
	}
	changes, err := t.g.MisfiledEntries(t.ctx, tag.Name, t.name, added)
	for _, entry := range r.Entries {
		if change, ok := changes[c.Line(entry.Start)]; ok {
			c.report(release.RuleMisfiled, entry.Text.Start, release.MisfiledMessage, r.Name(), change)
		}
	}
	return err
}

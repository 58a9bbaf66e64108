package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// component is a component on its way to a release.
type component struct {
	*history.Component
	folder   string
	packages []*pkg
	// group has those that share its version, itself too. It is nil if none does.
	group []*component

	// unreleased runs from its last release to HEAD. It is filled in by load, as are the next four.
	unreleased history.Range
	// section is the newest version in its changelog, and prepared that version if it has no tag yet.
	section  changelog.Notes
	prepared version.Version
	// markup is set if its changelog is not in Markdown, and so is left to another tool.
	markup error
	// declared is the version that its files have, if it has no tag yet. 0.0.0 is none.
	declared version.Version

	// changes are the notes of the unreleased range, where they were needed.
	changes *release.Notes
	// next has no Tag unless the component is to be released.
	next gate.Next
	// step is the bump that its changes and dependencies call for. Following a group, the version may rise by more.
	step changelog.Bump
	// raisedBy are the packages whose new versions its ranges did not allow.
	raisedBy []*pkg
	// prerelease is the one that the next prerelease follows, if there is such.
	prerelease history.Tag
	// date is the release's, as 2024-01-31.
	date string
	// byLerna tells for the packages that Lerna versions whether they take the new version.
	byLerna map[*pkg]bool
}

func (c *component) released() bool { return c != nil && c.next.Tag != "" }

func (c *component) previous() version.Version { return c.unreleased.Previous.Version }

func (c *component) nextVersion() version.Version { return version.Parse(c.next.Version) }

// lastTag is the release or prerelease that the new version follows.
func (c *component) lastTag() history.Tag {
	if c.prerelease.Name != "" {
		return c.prerelease
	}
	return c.unreleased.Previous
}

// ownVersion returns the version of the published package in the component's own folder, if there is one.
func (c *component) ownVersion() (file string, value manifest.Value) {
	for _, p := range c.packages {
		if file, value = p.version(); p.Folder() == c.folder && !p.Private && value.Text != "" {
			return file, value
		}
	}
	return "", manifest.Value{}
}

// wasVersion reports whether text is one that the component's files may have from its last release or an earlier run.
func (c *component) wasVersion(text string) bool {
	v := version.Parse(text)
	later := func(tag history.Tag) bool { return tag.Version.Same(v) && v.Compare(c.previous()) > 0 && !v.Stable() }
	return v.Numbered() && (v.Same(c.current()) || v.Same(c.prepared) || v.Same(c.nextVersion()) ||
		slices.ContainsFunc(c.Releases, later))
}

// current is the last release's version or, before the first, the declared one.
func (c *component) current() version.Version {
	if c.previous().Numbered() {
		return c.previous()
	}
	return c.declared
}

// knownVersions are those to look for in text files, where only they tell how much of a suffix belongs to a version.
func (c *component) knownVersions() []string {
	known := []string{c.current().Text, c.prepared.Text, c.next.Version}
	for _, tag := range c.Releases {
		if tag.Version.Compare(c.previous()) > 0 {
			known = append(known, tag.Version.Text)
		}
	}
	return known
}

// load finds the component's last release, and what has been prepared since.
func (r *repository) load(ctx context.Context, c *component) (err error) {
	if c.unreleased.Component != nil {
		return nil
	}
	if c.unreleased, err = r.History.Range(ctx, history.Target{Component: c.Component}, "", ""); err != nil {
		return err
	}
	file, err := changelogfile.Of(r.Workspace, c.Component, "")
	if err != nil {
		return err
	}
	if c.markup = changelogfile.CheckMarkdown(file); c.markup == nil {
		document, err := changelogfile.Parse(file)
		if err != nil {
			return err
		}
		c.section = newestSection(document, c.Name)
	} else if _, value := c.ownVersion(); version.Parse(value.Text).Stable() {
		// The manifest alone tells what is prepared.
		c.section.Release.Version = strings.TrimPrefix(value.Text, "v")
	}
	if c.findPreparedVersion(); !c.previous().Numbered() {
		c.declared = r.declaredVersion(c)
	}
	r.findUnrelated(c)
	return nil
}

func (c *component) findPreparedVersion() {
	v := versionOf(c.section)
	if _, tagged := c.Release(v); !tagged && v.Numbered() && v.Compare(c.previous()) > 0 {
		c.prepared = v
	}
}

// followLineOf lets a version below the last release follow its own line, if that release is on
// another branch. It reports false if this branch has that release, so that the version comes too late.
func (r *repository) followLineOf(ctx context.Context, c *component, v version.Version) (bool, error) {
	last := c.unreleased.Previous
	if last.Name == "" || v.Compare(last.Version) >= 0 {
		return true, nil
	}
	if contained, err := r.History.Contained(ctx, []history.Tag{last}, c.unreleased.To.Commit); err != nil ||
		len(contained) > 0 {
		return false, err
	}
	own, err := r.rangeOf(ctx, c, v, "")
	c.unreleased.Previous, c.unreleased.From = own.Previous, own.From
	c.findPreparedVersion()
	return true, err
}

package next

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/paths"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/version"
)

// findPrepared sets the component's last release, and the version whose section is open. A section
// that has no tag and is history counts as a release. below is the section under the newest.
func (r *Repository) findPrepared(ctx context.Context, c *Component, below changelog.Notes) (err error) {
	c.Previous = c.Unreleased.Previous
	v := prepared.VersionOf(c.Section)
	if !c.awaitsTag(v) {
		return nil
	}
	if c.Record, err = r.recordOf(ctx, c); err != nil {
		return err
	}
	subject := r.Subject(c, v)
	if c.Evidence, err = r.Finder.Find(ctx, subject, c.Unreleased.To.Commit); err != nil {
		return err
	}
	if tag, ok := r.taggedElsewhere(c, subject); ok {
		return r.takeAsReleased(ctx, c, tag)
	}
	chosen := v.Same(r.named) || r.Branch != nil && c.Record.Tag != ""
	// Nobody renames a release to its own patch: whoever names that takes the release to be out.
	patched := c.Evidence.Status == prepared.Ready && v.Stable() && r.named.SameLine(v) && r.named.Compare(v) > 0
	if (c.Evidence.Status == prepared.Shipped || patched) && !chosen {
		return r.takeAsForgotten(ctx, c, v, c.Evidence)
	}
	c.Prepared = v
	earlier := prepared.VersionOf(below)
	if !c.awaitsTag(earlier) || !earlier.Stable() || earlier.Compare(v) >= 0 || earlier.Same(r.named) {
		return nil
	}
	subject = r.Subject(c, earlier)
	if tag, ok := r.taggedElsewhere(c, subject); ok {
		return r.takeAsReleased(ctx, c, tag)
	}
	e, err := r.Finder.Find(ctx, subject, c.Unreleased.To.Commit)
	if err != nil || e.Status < prepared.Ready || c.Evidence.Commit != nil && e.Commit.ID == c.Evidence.Commit.ID {
		return err
	}
	return r.takeAsForgotten(ctx, c, earlier, e)
}

func (c *Component) awaitsTag(v version.Version) bool {
	_, tagged := c.Release(v)
	return !tagged && v.Numbered() && v.Compare(c.Previous.Version) > 0
}

func (r *Repository) recordOf(ctx context.Context, c *Component) (prepared.Record, error) {
	if r.Branch != nil {
		return prepared.RecordOf(r.Branch, c.Component), nil
	}
	if r.checkout == nil {
		records, _, err := prepared.Checkout(ctx, r.notes.Git)
		if err != nil {
			return prepared.Record{}, err
		}
		r.checkout = &records
	}
	record := prepared.RecordOf(*r.checkout, c.Component)
	if _, released := c.Release(version.Parse(record.Version)); released {
		return prepared.Record{}, nil
	}
	return record, nil
}

// Subject names the files that tell whether a version of the component is prepared.
func (r *Repository) Subject(c *Component, v version.Version) prepared.Subject {
	s := prepared.Subject{Component: c.Component, Version: v}
	if r.Branch == nil && c.Record.Version == v.Text {
		s.InCheckout = c.Record
	}
	if s.Manifest, _ = c.OwnVersion(); c.Markup == nil {
		name, _ := changelogfile.NameFor(r.Workspace, c.Component, v.Text) // Load has reported it
		s.Changelog = r.notes.Git.Target(name)
	}
	return s
}

// subjectFiles is the version files as a prepared.Finder asks for them.
type subjectFiles struct{ set *versionfiles.Set }

func (f subjectFiles) Behind(ctx context.Context, s prepared.Subject, commit string) ([]string, error) {
	holder, err := f.set.HolderOf(s.Component)
	if err != nil {
		return nil, err
	}
	return f.set.Behind(ctx, holder, s.Version, commit)
}

func (f subjectFiles) Explains(ctx context.Context, s prepared.Subject, commit string) ([]string, error) {
	holder, err := f.set.HolderOf(s.Component)
	if err != nil {
		return nil, err
	}
	return f.set.Explains(ctx, holder, s.Version, commit)
}

// taggedElsewhere finds the version's tag under another prefix: one that has this section,
// of a component that has no other changelog and lies where this one is.
func (r *Repository) taggedElsewhere(c *Component, s prepared.Subject) (history.Tag, bool) {
	for _, other := range r.notes.Components.All {
		tag, has := other.Release(s.Version)
		if !has || slices.ContainsFunc(c.Members(), func(h *versionfiles.Holder) bool { return h.Component == other }) {
			continue
		}
		name, err := changelogfile.NameFor(r.Workspace, other, s.Version.Text)
		folder := path.Dir(s.Changelog)
		hasNone := !r.notes.Objects.Exists(tag.Commit+":"+name) && (folder == "." || paths.IsUnder(name, folder))
		if err == nil && (name == s.Changelog || hasNone) && r.Finder.SectionAt(tag.Commit, s).Line > 0 {
			return tag, true
		}
	}
	return history.Tag{}, false
}

func (r *Repository) takeAsForgotten(ctx context.Context, c *Component, v version.Version, e prepared.Evidence) error {
	tag := history.Tag{Version: v}
	tag.Name, tag.Commit, tag.Date = c.TagFor(v.Text), e.Commit.ID, e.Commit.Date
	r.notes.Log.Noticef("%s has no tag, and counts as released on %s; `relnotes tag %[1]s` tags it",
		tag.Name, tag.Date.Format(time.DateOnly))
	if last := c.Previous.Commit; last != "" {
		if earlier, err := r.notes.Git.IsAncestor(ctx, tag.Commit, last); err != nil {
			return err
		} else if earlier {
			tag.Commit = last
		}
	}
	return r.takeAsReleased(ctx, c, tag)
}

// takeAsReleased puts a release among the component's own, so that its changes and its version are spent.
func (r *Repository) takeAsReleased(ctx context.Context, c *Component, tag history.Tag) error {
	at, _ := slices.BinarySearchFunc(c.Releases, tag, func(a, b history.Tag) int { return a.Version.Order(b.Version) })
	c.Releases, c.untagged = slices.Insert(slices.Clone(c.Releases), at, tag), tag
	span, err := r.notes.History.Range(ctx, history.Target{Component: c.Component}, "", r.to)
	c.Unreleased, c.Previous = c.linkable(span), span.Previous
	return err
}

// OnlyWritten reports whether a release of the component is one that only its section tells of.
func (c *Component) OnlyWritten(tag history.Tag) bool { return tag.Name == c.untagged.Name }

// linkable names the start of a range by its commit where that has no tag, so that links to it work.
func (c *Component) linkable(span history.Range) history.Range {
	if from := span.From; from.Name != "" && from.Name == c.untagged.Name && c.untagged.Prefix == "" &&
		from.Name == c.TagFor(c.untagged.Version.Text) {
		span.From.Name = from.Commit[:12]
	}
	return span
}

// weighSection tells the decision how far the open section binds it.
func (c *Component) weighSection(facts *Facts) {
	onlyPlanned := prepared.IsWorkInProgress(c.Prepared) || c.Section.Blank && c.Evidence.Status == prepared.InProgress
	switch {
	case !c.Prepared.Numbered():
	case onlyPlanned:
		facts.Prepared, c.planned = version.Version{}, c.Prepared
	case facts.Planned.Stable() && facts.Planned.Compare(c.Prepared) > 0 && c.Prepared.Stable():
		facts.Prepared = facts.Planned // somebody has raised it in the manifest
	case !c.Prepared.Stable() && c.Chosen() && facts.PreMode == "":
		facts.PreMode = c.Prepared.Stage()
	}
	if c.planned.Compare(facts.Planned) > 0 && c.awaitsTag(c.planned) {
		facts.Planned = c.planned
	}
}

// Replaced returns the prepared version if the next one takes its place, or "".
func (c *Component) Replaced() string {
	if !c.Prepared.Numbered() || c.Prepared.Same(c.Next) {
		return ""
	}
	return c.Prepared.Text
}

// Chosen reports whether a person is known to have chosen the Prepared version.
func (c *Component) Chosen() bool {
	return c.Record.Tag != "" && (c.Record.Named || c.Record.Version != c.Prepared.Text)
}

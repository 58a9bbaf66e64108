package next

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Repository is the components that are released, as the files have them now.
type Repository struct {
	Files *versionfiles.Set

	notes    *release.Generator
	byHolder map[*versionfiles.Holder]*Component
	// to is the commit to decide for, or empty for HEAD.
	to string
}

// Component is a component on its way to a release.
type Component struct {
	*versionfiles.Holder
	// Unreleased runs from its last release to HEAD. It is filled in by Load, as are the next two.
	Unreleased history.Range
	// Section is the newest version in its changelog.
	Section changelog.Notes
	// Markup is set if its changelog is not in Markdown, and so is left to another tool.
	Markup error
	// Notes are those of the unreleased range, where they were needed.
	Notes *release.Notes
	// Decided is filled in by Choose.
	Decided Version
}

// Open reads the manifests, and no history.
func Open(g *release.Generator) (*Repository, error) {
	if g.Git.Shallow {
		return nil, history.ErrShallow
	}
	files, err := versionfiles.Read(g.Workspace)
	return &Repository{Files: files, notes: g, byHolder: map[*versionfiles.Holder]*Component{}}, err
}

// Of returns the component that a holder stands for. It may not be loaded yet.
func (r *Repository) Of(holder *versionfiles.Holder) *Component {
	if r.byHolder[holder] == nil {
		r.byHolder[holder] = &Component{Holder: holder}
	}
	return r.byHolder[holder]
}

// Candidates returns all components that are released at all, or the chosen one with its group, loaded.
func (r *Repository) Candidates(
	ctx context.Context, all bool, typed string,
) (found []*Component, target history.Target, err error) {
	switch named := typed != "" || r.notes.Component != ""; {
	case all && named:
		return nil, target, errors.New(
			"--all takes every component; leave out VERSION and --component, or leave out --all")
	case all:
		r.Files.FindGroups()
		found, err = r.loadAll(ctx, slices.DeleteFunc(slices.Clone(r.Files.Holders), func(h *versionfiles.Holder) bool {
			return r.Files.IsIgnored(h) || r.isReplaced(h)
		}))
		return found, target, err
	default:
		if target, err = r.notes.Components.Target(typed); err != nil {
			if !named {
				err = errors.New(report.Message(err) + "; or pass --all")
			}
			return nil, target, err
		}
		chosen, err := r.Files.HolderOf(target.Component)
		if err == nil {
			r.Files.FindGroups()
			found, err = r.loadAll(ctx, chosen.Members())
		}
		return found, target, err
	}
}

func (r *Repository) loadAll(ctx context.Context, holders []*versionfiles.Holder) (found []*Component, err error) {
	for _, holder := range holders {
		c := r.Of(holder)
		if err := r.Load(ctx, c); err != nil {
			return nil, err
		}
		found = append(found, c)
	}
	return found, nil
}

// isReplaced reports whether the tags without a prefix have given way to a package's, which goes on in their changelog.
func (r *Repository) isReplaced(c *versionfiles.Holder) bool {
	if c.Name != "" || c.Changelog != "" {
		return false
	}
	own, err := changelogfile.Locate(r.notes.Workspace, c.Component)
	return err == nil && slices.ContainsFunc(r.Files.Holders, func(other *versionfiles.Holder) bool {
		theirs, _ := changelogfile.Locate(r.notes.Workspace, other.Component) // Load reports it
		return other != c && other.Changelog == "" && theirs == own
	})
}

// Load finds the component's last release, and what has been prepared since.
func (r *Repository) Load(ctx context.Context, c *Component) (err error) {
	if c.Unreleased.Component != nil {
		return nil
	}
	if c.Unreleased, err = r.notes.History.Range(ctx, history.Target{Component: c.Component}, "", r.to); err != nil {
		return err
	}
	file, err := changelogfile.Of(r.Files.Workspace, c.Component, "")
	if err != nil {
		return err
	}
	if c.Markup = changelogfile.CheckMarkdown(file); c.Markup == nil {
		document, err := changelogfile.Parse(file)
		if err != nil {
			return err
		}
		c.Section = NewestSection(document, c.Name)
	} else if _, value := c.OwnVersion(); version.Parse(value.Text).Stable() {
		// The manifest alone tells what is prepared.
		c.Section.Release.Version = strings.TrimPrefix(value.Text, "v")
	}
	c.findPrepared()
	r.Files.Follow(c.Holder)
	return nil
}

func (c *Component) findPrepared() {
	c.Previous = c.Unreleased.Previous
	v := version.Parse(c.Section.Release.Version)
	if _, tagged := c.Release(v); !tagged && v.Numbered() && v.Compare(c.Previous.Version) > 0 {
		c.Prepared = v
	}
}

// FollowLineOf lets a version below the last release follow its own line, if that release is on
// another branch. It reports false if this branch has that release, so that the version comes too late.
func (r *Repository) FollowLineOf(ctx context.Context, c *Component, v version.Version) (bool, error) {
	last := c.Previous
	if last.Name == "" || v.Compare(last.Version) >= 0 {
		return true, nil
	}
	contained, err := r.notes.History.Contained(ctx, []history.Tag{last}, c.Unreleased.To.Commit)
	if err != nil || len(contained) > 0 {
		return false, err
	}
	own, err := r.RangeOf(ctx, c, v, "")
	c.Unreleased.Previous, c.Unreleased.From = own.Previous, own.From
	c.findPrepared()
	return true, err
}

// RangeOf returns the range of a version that has no tag yet, up to a commit or else HEAD.
func (r *Repository) RangeOf(ctx context.Context, c *Component, v version.Version, to string) (history.Range, error) {
	tag := history.Tag{Version: v}
	tag.Name = c.TagFor(v.Text)
	return r.notes.History.Range(ctx, history.Target{Component: c.Component, Tag: tag}, "", to)
}

// NewestSection returns a component's first finished section, or the zero value. A heading
// without a date above dated ones is a plan, such as "2.0.0 (unreleased)".
func NewestSection(document *changelog.Document, component string) (newest changelog.Notes) {
	sections := slices.DeleteFunc(document.All(), func(section changelog.Notes) bool {
		own := section.Release.Component == "" || component == "" ||
			spelling.Key(section.Release.Component) == spelling.Key(component)
		return !own || !version.Parse(section.Release.Version).Numbered()
	})
	unreleased, _ := document.Find(component, "")
	lines := strings.Split(strings.ToLower(string(document.Bytes())), "\n")
	for i, section := range sections {
		planned := section.Line <= len(lines) && strings.Contains(lines[section.Line-1], "unreleased") ||
			i+1 < len(sections) && sections[i+1].Release.Date != ""
		if section.Release.Date == "" && planned {
			continue
		}
		// A release is added below Unreleased, also where another tool has put older ones above that.
		below := section.Line > unreleased.Line
		if newest.Line == 0 || below && version.Parse(section.Release.Version).Compare(version.Parse(newest.Release.Version)) > 0 {
			newest = section
		}
		if below {
			break
		}
	}
	return newest
}

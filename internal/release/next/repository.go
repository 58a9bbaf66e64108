package next

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Repository is the components that are released, as the files have them now.
type Repository struct {
	Files *versionfiles.Set
	// Workspace is where they are read.
	Workspace *workspace.Workspace
	// Finder reads what the history says of a version that has no tag.
	Finder *prepared.Finder
	// Branch has the records of the release branch whose files are read. It is nil for a checkout.
	Branch []prepared.Record

	notes    *release.Generator
	byHolder map[*versionfiles.Holder]*Component
	// to is the commit to decide for, or empty for HEAD.
	to string
	// named is the version that the user gave, which is never taken for history.
	named version.Version
	// checkout has the records of what prepare wrote there, once they are read.
	checkout *[]prepared.Record
}

// Component is a component on its way to a release.
type Component struct {
	*versionfiles.Holder
	// Unreleased runs from its last release to HEAD. It is filled in by Load, as are the next two.
	Unreleased history.Range
	// Section is the newest version in its changelog.
	Section changelog.Notes
	// Markup is set if its changelog is in markup that is left to another tool.
	Markup error
	// Evidence is that for the Prepared version, and Record says how relnotes last wrote its section, if it is known.
	Evidence prepared.Evidence
	Record   prepared.Record
	// Notes are those of the unreleased range, where they were needed.
	Notes *release.Notes
	// Decided is filled in by Choose.
	Decided Version

	// planned is the version of a heading such as "1.3.0 (Unreleased)".
	planned version.Version
	// untagged is a release of the past that has no tag, or the zero value.
	untagged history.Tag
}

// Open reads the manifests, and no history.
func Open(g *release.Generator) (*Repository, error) {
	if g.Git.Shallow {
		return nil, history.ErrShallow
	}
	files, err := versionfiles.Read(g.Workspace)
	r := &Repository{Files: files, Workspace: g.Workspace, notes: g, byHolder: map[*versionfiles.Holder]*Component{}}
	r.Finder = &prepared.Finder{Git: g.Git, Objects: g.Objects, Source: g.History.Source, Files: subjectFiles{files}}
	return r, err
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
		if err := r.Files.AddUntagged(ctx); err != nil {
			return nil, target, err
		}
		found, err = r.loadAll(ctx, slices.DeleteFunc(slices.Clone(r.Files.Holders), r.Files.IsIgnored))
		return found, target, err
	default:
		if target, err = r.notes.Components.Target(typed); err != nil {
			if !named {
				err = errors.New(report.Message(err) + "; or pass --all")
			}
			return nil, target, err
		}
		r.named = target.Tag.Version
		chosen, err := r.Files.HolderOf(target.Component)
		if err == nil {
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

// Load finds the component's last release, and what has been prepared since.
func (r *Repository) Load(ctx context.Context, c *Component) (err error) {
	if c.Unreleased.Component != nil {
		return nil
	}
	if c.Unreleased, err = r.notes.History.Range(ctx, history.Target{Component: c.Component}, "", r.to); err != nil {
		return err
	}
	file, err := changelogfile.Of(r.Workspace, c.Component, "")
	if err != nil {
		return err
	}
	var below changelog.Notes
	if c.Markup = changelogfile.CheckMarkup(file); c.Markup == nil {
		document, err := changelogfile.Parse(file)
		if err != nil {
			return err
		}
		document = document.In(r.notes.Remote.Links.URL, string(r.notes.Remote.Links.Kind))
		c.Section, below = prepared.Newest(document, c.Name)
		pending, _ := document.Find(c.Name, "") // there may be none
		c.planned = version.Parse(pending.Planned)
	} else if _, value := c.OwnVersion(); version.Parse(value.Text).Stable() {
		// The manifest alone tells what is prepared.
		c.Section.Release.Version = strings.TrimPrefix(value.Text, "v")
	}
	err = r.findPrepared(ctx, c, below)
	r.Files.Follow(c.Holder)
	return err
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
	if err != nil {
		return false, err
	}
	c.Unreleased.Previous, c.Unreleased.From = own.Previous, own.From
	return true, r.findPrepared(ctx, c, changelog.Notes{})
}

// RangeOf returns the range of a version that has no tag yet, up to a commit or else HEAD.
func (r *Repository) RangeOf(ctx context.Context, c *Component, v version.Version, to string) (history.Range, error) {
	tag := history.Tag{Version: v}
	tag.Name = c.TagFor(v.Text)
	span, err := r.notes.History.Range(ctx, history.Target{Component: c.Component, Tag: tag}, "", to)
	return c.linkable(span), err
}

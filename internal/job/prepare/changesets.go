package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/textfile"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

func (r *repository) readChangesets() error {
	file, err := r.read(manifest.ChangesetsConfig)
	if !file.Exists {
		return err
	}
	r.usesChangesets = true
	r.changesets, err = manifest.ParseChangesets(file.Data)
	return err
}

// isIgnored reports whether changesets would not tag the component.
func (r *repository) isIgnored(c *component) bool {
	private := slices.ContainsFunc(c.packages,
		func(p *pkg) bool { return p.Folder() == c.folder && p.Private && c.folder != "" })
	return c.isAmong(r.changesets.Ignore) || private && r.usesChangesets && !r.changesets.TagsPrivate
}

// planEndOfPreMode deletes the file that `changeset pre exit` leaves for the stable release to remove.
func (r *repository) planEndOfPreMode(p plan) error {
	const name = ".changeset/pre.json"
	file, err := r.read(name)
	if file.Exists && r.Objects.Exists("HEAD:"+name) {
		p.changes[name] = textfile.Change{File: file, Delete: true}
	}
	return err
}

// alignLinked lets the released packages of a linked group go on from the group's highest
// version, by the largest step of any. The others stay as they are.
func (r *repository) alignLinked(ctx context.Context) error {
	for _, names := range r.changesets.Linked {
		members := sliceutil.Filter(r.components, func(c *component) bool { return c.isAmong(names) })
		var highest version.Version
		for _, c := range members {
			if err := r.load(ctx, c); err != nil {
				return err
			}
			if c.previous().Compare(highest) > 0 {
				highest = c.previous()
			}
		}
		for _, c := range members {
			if !c.released() || !highest.Numbered() {
				continue
			}
			shared := c.Scheme().Next(highest, version.Part(largestStep(members)), r.Now())
			prerelease := strings.TrimPrefix(c.next.Version, c.nextVersion().Core())
			if v := version.Parse(shared.Text + prerelease); v.Compare(c.nextVersion()) > 0 {
				c.take(v)
			}
		}
	}
	return nil
}

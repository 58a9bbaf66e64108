package plan

import (
	"context"
	"path"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/paths"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/versionfiles"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// PackageChangelogs adds to changes the release's section for each package that takes the component's version and
// keeps a changelog of its own, as Lerna's do. A section has the changes to that package's folder.
func PackageChangelogs(
	ctx context.Context, g *release.Generator, set *versionfiles.Set, c *next.Component,
	changes map[string]textfile.Change,
) error {
	for _, p := range set.Packages(c.Holder) {
		name := path.Join(p.Folder, changelogfile.DefaultName)
		if _, planned := changes[name]; planned {
			continue
		}
		file, err := workspace.Optional(g.Files.Read(name))
		if err != nil {
			return err
		}
		if !isKept(file, p.Last) {
			continue
		}
		options := ChangelogOptions{File: file.Name, Replaces: c.Replaced()}
		updated, within := Changelog{File: file}, notesWithin(c.Notes, p.Folder)
		write, err := updated.updateFile(ctx, g, []*release.Notes{within}, options)
		if err == nil {
			err = write()
		}
		if err != nil {
			return err
		}
		updated.noticeWithheld(g, within)
		changes[name] = textfile.Change{File: file, After: updated.Document.Bytes()}
	}
	return nil
}

// isKept reports whether a package's changelog had a section for the version that the package last got.
func isKept(file textfile.File, last version.Version) bool {
	document, err := changelogfile.Parse(file)
	return err == nil && slices.ContainsFunc(document.All(), func(section changelog.Notes) bool {
		return version.Parse(section.Release.Version).Same(last)
	})
}

func notesWithin(all *release.Notes, folder string) *release.Notes {
	own := *all
	touches := func(d *notes.Decision) bool {
		return slices.ContainsFunc(d.Change.Files, func(f git.File) bool { return paths.IsUnder(f.Path, folder) })
	}
	own.Release.Intro, own.Release.Highlights, own.Release.Sections = "", nil, nil
	own.Release.Entries = sliceutil.Filter(all.Release.Entries,
		func(entry changelog.Entry) bool { return slices.ContainsFunc(all.Behind(entry), touches) })
	return &own
}

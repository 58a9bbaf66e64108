package versionfiles

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// editMarkedLines sets the version on marked lines. Docs and tests may only speak of the markers, so there a line
// must have a version of the project's, unless a config lists the file.
func (e *editor) editMarkedLines(ctx context.Context) error {
	names, err := e.markedFiles(ctx)
	if err != nil {
		return err
	}
	for _, name := range sliceutil.SortedSet(slices.AppendSeq(names, maps.Keys(e.listed))) {
		c := e.listed[name]
		if c == nil {
			c = e.byHistory[e.active.Holder(name)]
		}
		if _, vendored := classify.VendorFolder(name); vendored || classify.IsReleaseNotes(name) || !c.Released() {
			continue
		}
		file, err := e.read(name)
		if err != nil {
			return err
		}
		for _, mark := range manifest.Marks(file.Data, c.knownVersions()...) {
			class := classify.ClassOf(name)
			unlisted := mark.ReleasePlease && e.Components.ReleasePlease().Packages != nil
			trusted := e.listed[name] != nil || !unlisted && class != classify.DocsFile && class != classify.TestFile
			_, released := c.Release(version.Parse(mark.Text))
			switch {
			case trusted && mark.Text == "":
				e.Log.Warnf("%s:%d has a %s marker, but nothing like %s to replace, so it is left as it is",
					file.Name, mark.Line, mark.Part, c.textFor(mark))
			case trusted, mark.Part == "version" &&
				(c.wasVersion(mark.Text) || released && !unlisted && class == classify.DocsFile):
				e.set(name, mark.Value, c.textFor(mark))
			}
		}
	}
	return nil
}

// markedFiles returns the tracked files that have a marker, also those that a sparse checkout leaves out.
func (e *editor) markedFiles(ctx context.Context) ([]string, error) {
	names, err := e.grepMarkers(ctx)
	if err != nil || !e.Git.IsEnabled(ctx, "core.sparseCheckout") {
		return names, err
	}
	if partial, err := e.Git.IsPartial(ctx); err != nil {
		return nil, err
	} else if partial { // git would download every file
		e.Log.Warn("marked lines are looked for only inside this sparse checkout; list other files under version-files")
		return names, nil
	}
	committed, err := e.grepMarkers(ctx, "HEAD", "--")
	for _, name := range committed {
		names = append(names, strings.TrimPrefix(name, "HEAD:"))
	}
	return names, err
}

func (e *editor) grepMarkers(ctx context.Context, where ...string) ([]string, error) {
	args := []string{"grep", "-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules",
		"-e", manifest.Marker, "-e", manifest.ReleasePleaseMarker}
	out, err := e.Git.Output(ctx, append(args, where...)...)
	if failed, ok := errors.AsType[*git.Error](err); ok && failed.ExitCode == 1 { // no match
		return nil, nil
	}
	return git.SplitNames(out), err
}

// textFor returns what a marked version, number or date becomes.
func (c *Holder) textFor(mark manifest.Mark) string {
	v := c.Next
	numbers := map[string]uint64{"major": v.Major(), "minor": v.Minor(), "patch": v.Patch()}
	switch number, isNumber := numbers[mark.Part]; {
	case isNumber:
		return strconv.FormatUint(number, 10)
	case mark.Part != "date":
		return c.spell(mark.Text)
	case c.Prepared.Same(v) && mark.Text != "": // like the heading's, it stays the day of the first run
		return mark.Text
	default:
		return c.Date
	}
}

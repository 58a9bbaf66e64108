package versionfiles

import (
	"context"
	"slices"
	"strconv"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// markers are the lines that say that they hold the version, in any file that git tracks. Docs and tests may only
// speak of the markers, so there a line must have a version of the project's. For listed files, see listedFiles.
type markers struct{ set *Set }

func (k markers) edits(ctx context.Context, released []*Holder) (edits []edit, err error) {
	s := k.set
	names, err := s.markedFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		c := s.holderOf(name)
		if _, vendored := classify.VendorFolder(name); vendored || classify.IsReleaseNotes(name) || !c.Released() {
			continue
		}
		if owner, err := s.listerOf(name, released); err != nil {
			return nil, err
		} else if owner != nil {
			continue
		}
		file, err := s.read(name)
		if err != nil {
			return nil, err
		}
		class := classify.ClassOf(name)
		marks := slices.DeleteFunc(manifest.Marks(file.Data, c.knownVersions()...), func(mark manifest.Mark) bool {
			_, released := c.Release(version.Parse(mark.Text))
			switch {
			case mark.Part == "version" && c.wasVersion(mark.Text):
				return false
			case mark.ReleasePlease && s.components.ReleasePlease().Packages != nil: // it reads only listed files
				return true
			default:
				return class == classify.TestFile || class == classify.DocsFile && (mark.Part != "version" || !released)
			}
		})
		edits = append(edits, s.markEdits(c, name, marks)...)
	}
	return edits, nil
}

func (s *Set) markEdits(c *Holder, name string, marks []manifest.Mark) (edits []edit) {
	for _, mark := range marks {
		if mark.Text == "" {
			s.log.Warnf("%s:%d has a %s marker, but nothing like %s to replace, so it is left as it is",
				s.cache[name].Name, mark.Line, mark.Part, c.textFor(mark))
		}
		e := setting(name, mark.Value, c.textFor(mark))
		e.own = mark.Part != "date"
		edits = append(edits, e)
	}
	return edits
}

// markedFiles returns the tracked files that have a marker, also those that a sparse checkout leaves out.
func (s *Set) markedFiles(ctx context.Context) (names []string, err error) {
	if s.marked != nil {
		return *s.marked, nil
	}
	defer func() { s.marked = new(sliceutil.SortedSet(names)) }()
	words := []string{manifest.Marker, manifest.ReleasePleaseMarker}
	if !s.git.Bare {
		if names, err = s.git.FilesWith(ctx, "", words...); err != nil || !s.git.IsEnabled(ctx, "core.sparseCheckout") {
			return sliceutil.SortedSet(names), err
		}
	}
	if partial, err := s.git.IsPartial(ctx); err != nil {
		return nil, err
	} else if partial { // git would download every file
		s.log.Warn("marked lines are looked for only inside this sparse checkout; list other files under version-files")
		return names, nil
	}
	committed, err := s.git.FilesWith(ctx, "HEAD", words...)
	return sliceutil.SortedSet(append(names, committed...)), err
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

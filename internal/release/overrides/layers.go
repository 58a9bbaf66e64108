package overrides

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Changes is an index of one release's changes, for testing many files against it.
type Changes struct{ index *index }

// ChangesOf takes a release's entries and omissions.
func ChangesOf(release changelog.Release) Changes { return Changes{newIndex(release)} }

// AreNamedIn reports whether a file edits or hides any of the changes.
func (c Changes) AreNamedIn(file File) bool {
	return slices.ContainsFunc(file.named(), func(selector Selector) bool { return c.index.find(selector) != nil })
}

// NamesChanges reports whether the file edits or hides any change.
func (f File) NamesChanges() bool { return len(f.named()) > 0 }

func (f File) named() []Selector {
	named := slices.Clone(f.Hide)
	for _, override := range f.Entries {
		if !override.ByHand {
			named = append(named, override.For...)
		}
	}
	return named
}

// OfChanges returns the edits that name a pull request or a commit, and so hold in whichever release it ships.
func (f File) OfChanges() File {
	return File{
		Hide: sliceutil.Filter(f.Hide, Selector.hasRef),
		Entries: sliceutil.Filter(f.Entries, func(e Entry) bool {
			return !e.ByHand && slices.ContainsFunc(e.For, Selector.hasRef)
		}),
	}
}

// Inherit applies the file of a prerelease, or of unreleased changes, to the release that includes those changes.
// Its sections are added to the release's, its images are ignored, and an override that matches nothing gives no
// warning. A file that names only other changes is for another branch, and does nothing.
func Inherit(release changelog.Release, name string, file File) Result {
	if file.NamesChanges() && !ChangesOf(release).AreNamedIn(file) {
		return Result{Release: release}
	}
	file.Images = nil
	result := Apply(release, name, file)
	result.Warnings = nil
	if file.Sections != nil {
		result.Release.Sections = joinSections(release.Sections, result.Release.Sections)
	}
	return result
}

func joinSections(earlier, later []changelog.Section) []changelog.Section {
	joined := slices.Clone(earlier)
	for _, section := range later {
		at := slices.IndexFunc(joined, func(s changelog.Section) bool {
			return strings.EqualFold(s.Title, section.Title)
		})
		switch {
		case at < 0:
			joined = append(joined, section)
		case strings.Contains(section.Body, joined[at].Body):
			joined[at] = section
		default:
			joined[at].Body += "\n\n" + section.Body
		}
	}
	return joined
}

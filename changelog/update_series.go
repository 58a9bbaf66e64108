package changelog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// series is the part of a file that belongs to one component.
type series struct {
	*outline.File
	document  *Document
	component string
	// renamed is set where the names in headings are those of one product over time.
	renamed bool
	// releases are in file order, and include unreleased changes.
	releases []*outline.Release
}

func seriesOf(d *Document, release Release) (series, error) {
	f := d.file
	names := outline.Components(f.Releases)
	own := slices.IndexFunc(names, func(name string) bool {
		key := outline.Letters(name)
		return key != "" && (key == outline.Letters(release.Component) ||
			release.Component == "" && key == outline.Letters(path.Base(release.RepositoryURL)))
	})
	followed := continuedBy(f.Releases, release)
	var h series
	switch {
	case len(names) == 0:
	case len(names) == 1 || names[0] == "" && (own < 0 || release.Component == ""):
		h.component = names[0]
	case own >= 0:
		h.component = names[own]
	case release.Component == "" && oneSeries(f.Releases, len(names)):
		h.renamed = true
	case len(followed) == 1:
		h.component = followed[0]
	default:
		// A heading that was added by hand settles it.
		found, err := f.Find("", release.Version)
		if err != nil || found == nil || found.Unreleased || found != outline.Released(f.Releases)[0] {
			named := slices.DeleteFunc(names, func(name string) bool { return name == "" })
			return series{}, fmt.Errorf("its headings name several components (%s), and none is this release's; "+
				"use --component or --file, or add the release's heading at the top by hand",
				strings.Join(named[:min(len(named), 5)], ", "))
		}
		h.component = found.Component
	}
	return h.in(d), nil
}

// continuedBy returns the names in the headings of the release before one, or else of all the plain releases.
func continuedBy(all []*outline.Release, release Release) []string {
	previous, _ := outline.SplitTag(release.PreviousTag)
	if same := sliceutil.Filter(all, func(r *outline.Release) bool { return r.Is(previous) }); previous.Numbered() && same != nil {
		return outline.Components(same)
	}
	return outline.PlainComponents(all)
}

// oneSeries reports whether the versions keep falling wherever the name changes, over enough releases to tell.
func oneSeries(releases []*outline.Release, names int) bool {
	released := outline.Released(releases)
	for i := 1; i < len(released); i++ {
		if released[i].Component != released[i-1].Component && released[i].Version.Compare(released[i-1].Version) >= 0 {
			return false
		}
	}
	return len(released) > 2*names
}

// in returns the same component's series in an edited file.
func (h series) in(d *Document) series {
	f := d.file
	h.File, h.document, h.releases = f, d, f.Releases
	if !h.renamed {
		at := slices.IndexFunc(outline.Components(f.Releases), func(name string) bool {
			return outline.Letters(name) == outline.Letters(h.component)
		})
		h.releases = outline.ByComponent(f.Releases)[max(at, 0)]
	}
	return h
}

// find returns the release's section. One that is only planned for the version doesn't count.
func (h series) find(release Release) *outline.Release {
	if release.unreleased() {
		return outline.Pending(h.releases)
	}
	for _, name := range append([]string{release.Version}, release.SameAs...) {
		wanted := version.Parse(name)
		for _, section := range h.releases {
			if !section.Unreleased && section.Is(wanted) {
				return section
			}
		}
	}
	return nil
}

// rollsUp reports whether the release is a prerelease whose stable version has a section already.
func (h series) rollsUp(release Release) bool {
	own := release.parsed()
	return slices.ContainsFunc(h.releases, func(section *outline.Release) bool {
		return !section.Unreleased && own.LeadsTo(section.Version)
	})
}

// prereleases returns the sections of the prereleases that lead to a version.
func (h series) prereleases(stable version.Version) (sections []*outline.Release) {
	for _, section := range h.releases {
		if !section.Unreleased && section.Version.LeadsTo(stable) {
			sections = append(sections, section)
		}
	}
	return sections
}

// split tells the releases that need a section, newest first, from those that have one.
func (h series) split(releases []Release) (missing, present []Release) {
	for _, release := range releases {
		if release.unreleased() {
			release = h.afterUntagged(release)
		}
		switch {
		case h.find(release) != nil:
			present = append(present, release)
		case !release.unreleased() || len(release.Entries) > 0:
			missing = append(missing, release)
		}
	}
	slices.SortStableFunc(missing, func(a, b Release) int {
		if a.unreleased() != b.unreleased() {
			return len(a.Version) - len(b.Version)
		}
		return b.parsed().Compare(a.parsed())
	})
	return slices.CompactFunc(missing, func(a, b Release) bool { return a.parsed().Same(b.parsed()) }), present
}

// afterUntagged starts unreleased changes after the releases that are written down but not tagged yet.
func (h series) afterUntagged(release Release) Release {
	tagged, _ := outline.SplitTag(release.PreviousTag)
	for i, section := range outline.Released(outline.NewestFirst(h.releases)) {
		if section.Version.Compare(tagged) <= 0 {
			break
		}
		release.Entries, _ = h.document.coverageOf(section).missing(release.Entries)
		if i == 0 && tagged.Text != "" {
			release.PreviousTag = strings.Replace(release.PreviousTag, tagged.Text, section.Version.Text, 1)
		}
	}
	return release
}

// repeatsPrereleases reports whether stable releases list their prereleases' entries again,
// going by the newest one that shows it. Without one they do, so that each section is complete.
func (h series) repeatsPrereleases() bool {
	for _, stable := range outline.Released(outline.NewestFirst(h.releases)) {
		var earlier []Entry
		for _, section := range h.prereleases(stable.Version) {
			earlier = append(earlier, h.document.notes(section).Release.Entries...)
		}
		if len(earlier) > 0 {
			missing, matched := h.document.coverageOf(stable).missing(earlier)
			return len(missing)*2 <= len(earlier) || len(matched) > 0
		}
	}
	return true
}

package versionfiles

import (
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
	"github.com/relnotes/relnotes/internal/text/versionline"
)

// Plan is the version that a component's files are ahead with, such as 1.3.0-dev after 1.2.1.
type Plan struct {
	version.Version
	// Kept is set where its last releases were what it had planned, so that the plan tells the size of the next.
	Kept bool
}

// Planned returns the component's plan, or the zero value. A file counts only if it had the last release's version
// at its tag; one that is no manifest must also be among those that have changed since.
func (s *Set) Planned(c *Holder, changed []string) Plan {
	if len(c.Releases) == 0 {
		return Plan{Version: c.declared}
	}
	if c.Previous.Commit == "" {
		return Plan{}
	}
	for _, p := range c.packages {
		file, value := p.version()
		if v := version.Parse(value.Text); p.Folder() == c.Folder && v.Compare(c.previous()) > 0 &&
			s.versionAt(c.Previous, p).SameNumbers(c.previous()) {
			return s.weigh(c, file, v)
		}
	}
	for _, name := range changed {
		if !s.mayPlan(c, name) {
			continue
		}
		if lines := versionline.Find(s.pastOf(c, c.lastReleases(), name).History); lines != nil {
			if v, _ := lines.Has(s.cache[name].Data); v.Compare(c.previous()) > 0 {
				return s.weigh(c, name, v)
			}
		}
	}
	return Plan{}
}

// mayPlan spares `next` the history of all files but those that are likely to hold the version, and have one that
// may come next.
func (s *Set) mayPlan(c *Holder, name string) bool {
	named := strings.Contains(strings.ToLower(path.Base(name)), "version")
	if !named && path.Dir(name) != path.Join(".", c.Folder) || manifest.FormatOf(name) != "" ||
		classify.IsProse(name) || classify.ClassOf(name) == classify.DependencyFile || s.holderOf(name) != c {
		return false
	}
	file, _ := s.read(name) // what can't be read plans nothing, and is reported when it is edited
	last := c.previous()
	return slices.ContainsFunc(manifest.Versions(file.Data), func(value manifest.Value) bool {
		v := version.Parse(value.Text)
		return v.Compare(last) > 0 && (v.Major() == last.Major() && v.Minor() <= last.Minor()+1 ||
			v.Major() == last.Major()+1 && v.Minor() == 0)
	})
}

// weigh asks what became of earlier plans. A project that always goes to the next minor version, and has made a
// patch release from there, plans nothing by it.
func (s *Set) weigh(c *Holder, name string, planned version.Version) Plan {
	if planned.Stable() {
		return Plan{Version: planned}
	}
	lines := versionline.Find(s.pastOf(c, c.lastReleases(), name).History)
	// before returns the last release of a size, and the development version that it replaced.
	before := func(patch bool) (released, had version.Version) {
		tags := c.releasesFrom(c.Previous, func(tag history.Tag) bool { return isPatch(c, tag) == patch })
		if lines == nil || tags == nil {
			return released, had
		}
		data, _ := s.fileAt(tags[0].Commit+"^", name) // without it, nothing is known
		if v, developing := lines.Has(data); developing {
			had = v
		}
		return tags[0].Version, had
	}
	released, had := before(true)
	if version.Step(c.previous(), planned) == version.Minor && had.Compare(released) > 0 {
		return Plan{}
	}
	if minor, plan := before(false); plan.Numbered() {
		released, had = minor, plan
	}
	return Plan{planned, had.Numbered() && had.SameNumbers(released)}
}

// isPatch is false for the first release of a line, which in some projects is 1.2.1.
func isPatch(c *Holder, tag history.Tag) bool {
	return slices.ContainsFunc(c.Releases, func(other history.Tag) bool {
		return other.Version.Stable() && other.Version.SameLine(tag.Version) && other.Version.Compare(tag.Version) < 0
	})
}

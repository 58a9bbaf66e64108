package release

import (
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/images"
	"github.com/relnotes/relnotes/internal/text/link"
)

// Notes is a finished release and how it came about.
type Notes struct {
	Range history.Range
	Scope notes.Scope
	// Decisions has one for each change in the range, newest first.
	Decisions []*notes.Decision
	Release   changelog.Release
	Edits     Edits
	// Unparsed are the changed files that the release's Interface and Dependencies say nothing of.
	Unparsed []string
	// EmptiedByGuess is set if there are no entries, and a guessed folder leaves out most changes.
	EmptiedByGuess bool
	// detected are the images that the release's files name.
	detected images.Result
}

// Releases returns the release of each.
func Releases(all []*Notes) []changelog.Release {
	releases := make([]changelog.Release, len(all))
	for i, n := range all {
		releases[i] = n.Release
	}
	return releases
}

// Header returns what is known of a release without reading its changes: its
// names, date and images. A version that is not tagged yet is dated today.
func (g *Generator) Header(r history.Range) changelog.Release {
	release := changelog.Release{
		Component: r.Component.Name, Title: r.Component.Title,
		Tag: r.Tag.Name, PreviousTag: r.From.Name, RepositoryURL: g.Remote.Links.URL, CompareURL: g.compareURL(r),
	}
	if kind := g.Remote.Links.Kind; kind != link.GitHub {
		release.Forge = string(kind)
	}
	if r.Unreleased() {
		return release
	}
	date := r.Tag.Date
	if !r.Tagged() {
		date = g.options.Now.UTC()
	}
	release.Version, release.Date = r.Tag.Version.Text, date.Format(time.DateOnly)
	for _, twin := range r.SameAs {
		release.SameAs = append(release.SameAs, twin.Version.Text)
	}
	release.Images = g.images(r.Component, r.Tag)
	return release
}

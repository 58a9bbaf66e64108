package changelog

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// ErrNoSection is returned, wrapped, for a version that a document doesn't have.
var ErrNoSection = errors.New("no section")

// Document is a changelog file in any of the usual dialects. It keeps the
// file's bytes, and never changes: an update returns a new Document. Get one
// from Parse; Parse(nil) gives an empty one.
type Document struct {
	file *outline.File
	// links are the repository's, if it is known.
	links link.Links
	// citations is how the file as a whole cites, read on first use.
	citations *fileCitations
}

func newDocument(file *outline.File, links link.Links) *Document {
	return &Document{file, links, &fileCitations{sampler: cite.Sampler{Document: file.Document}}}
}

// Notes is one release as a document has it.
type Notes struct {
	// Release has what the text tells: the version, date, entries and images.
	Release Release
	// Planned is the version that unreleased changes are meant for, as in "1.3.0 (Unreleased)", or empty.
	Planned string
	// Line is the heading's, from 1.
	Line int
	// Body is the Markdown under the heading, with reference links made inline
	// and "\n" line ends, ready to be the body of a GitHub release.
	Body string
	// Blank is set where Body only waits for entries, with empty headings or "Nothing yet".
	Blank bool
	// Cited is what the entries and the text around them cite.
	Cited Refs
	// Numbers are all of the repository's numbers in Body, with those that it only mentions.
	Numbers []int
	// Items are Release.Entries, each with its place.
	Items []Item
}

// Item is an entry and where it stands. Its Section is a tag such as [FEATURE]. Its Kind and Area
// come from that and from the headings above it; KindGuessed is set where none of them names a kind.
type Item struct {
	Entry
	// Line and Column count from 1.
	Line, Column int
	// Headings are those above the entry within its release, outermost first.
	Headings []string
	// Markdown is the entry as written, with its references but without its bullet.
	Markdown string
}

// CutTag takes a tag such as "[BUGFIX]" or "**fixed:**" off Text. The tag comes without its marks,
// and is empty if there is none.
func (item Item) CutTag() (tag, rest string) {
	found, rest := cutAnyTag(item.Text)
	return found.name, rest
}

// Parse reads a changelog in Markdown. It fails only on what is not text or is past the
// limits on lines and nesting; a file without releases is a valid Document.
func Parse(source []byte) (*Document, error) { return ParseFile("", source) }

// ParseFile is Parse for a file that is reStructuredText if its name says so, or its text where the name doesn't tell.
// Its Notes are Markdown all the same, and an update is written in the file's own markup.
func ParseFile(name string, source []byte) (*Document, error) {
	file, err := outline.ParseFile(name, string(source))
	if err != nil {
		return nil, err
	}
	return newDocument(file, link.Links{}), nil
}

// In returns the document as the changelog of a repository, given as a Release names it. Only that
// repository's numbers are citations. Without it, they are those of the one that the file links to most.
func (d *Document) In(repositoryURL, forgeName string) *Document {
	return newDocument(d.file, Release{RepositoryURL: repositoryURL, Forge: forgeName}.links())
}

// Bytes returns the file.
func (d *Document) Bytes() []byte { return []byte(d.file.Source) }

// All returns every release in file order. Unreleased changes have an empty version.
func (d *Document) All() []Notes { return slices.Collect(d.each(d.file.Releases)) }

// NewestFirst yields what All returns, from the end of the file if a component's releases run from old to new.
// It reads each release only when it is reached.
func (d *Document) NewestFirst(component string) iter.Seq[Notes] {
	releases := slices.Clone(d.file.Releases)
	if own, err := seriesOf(d, Release{Component: component}); err == nil && outline.Ascending(own.releases) {
		slices.Reverse(releases)
	}
	return d.each(releases)
}

func (d *Document) each(releases []*outline.Release) iter.Seq[Notes] {
	return func(yield func(Notes) bool) {
		for _, release := range releases {
			if !yield(d.notes(release)) {
				return
			}
		}
	}
}

// Find returns the notes of a version, given as "1.2.3", "v1.2.3" or a whole
// tag. An empty version finds the unreleased changes. The component may be
// empty; it matters only where the file's headings name several.
func (d *Document) Find(component, version string) (Notes, error) {
	release, err := d.file.Find(component, version)
	if err != nil {
		return Notes{}, err
	}
	if release == nil {
		return Notes{}, fmt.Errorf("%w for %s", ErrNoSection, cmp.Or(version, "unreleased changes"))
	}
	return d.notes(release), nil
}

// Whole reads the entire file as the notes of one release, such as a saved
// release body. A title is optional.
func (d *Document) Whole() Notes { return d.notes(d.file.Whole()) }

// IsChangelog tells a file of releases from the notes of one, whose lower headings may name versions too.
func (d *Document) IsChangelog() bool { return d.file.IsChangelog() }

// Prereleases returns the notes of the prereleases that lead to a stable version.
func (d *Document) Prereleases(component, stable string) (all []Notes) {
	if h, err := seriesOf(d, Release{Component: component, Version: stable}); err == nil {
		for _, section := range h.prereleases(version.Parse(stable)) {
			all = append(all, d.notes(section))
		}
	}
	return all
}

// Pending returns the unreleased entries that would become a version's if it were written now,
// with those that UpdateOptions.Later would keep back. There are none once the file has that version or a later one.
func (d *Document) Pending(component, version string) (items []Item) {
	release := Release{Component: component, Version: version}
	h, err := seriesOf(d, release)
	if err != nil || h.find(release) != nil {
		return nil
	}
	w := newHeadingWriter(h, nil, habits{})
	_, newest := w.positionOf(release)
	if planned := w.planned(release, newest); planned != nil {
		items = d.notes(planned).Items
		if planned != w.unreleased && newest {
			items = append(items, d.notes(w.unreleased).Items...)
		}
	}
	return items
}

package changelog

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/relnotes/relnotes/internal/outline"
)

// ErrNoSection is returned, wrapped, for a version that a document doesn't have.
var ErrNoSection = errors.New("no section")

// Document is a changelog file in any of the usual dialects. It keeps the
// file's bytes, and never changes: an update returns a new Document. Get one
// from Parse; Parse(nil) gives an empty one.
type Document struct {
	file *outline.File
}

// Notes is one release as a document has it.
type Notes struct {
	// Release has what the text tells: the version, date, entries and images.
	Release Release
	// Line is the heading's, from 1.
	Line int
	// Body is the Markdown under the heading, with reference links made inline
	// and "\n" line ends, ready to be the body of a GitHub release.
	Body string
	// Items are Release.Entries, each with its place.
	Items []Item
}

// Item is an entry and where it stands. Its Kind and Area come from the
// headings above it; KindGuessed is set where none of them names a kind.
type Item struct {
	Entry
	// Line and Column count from 1.
	Line, Column int
	// Headings are those above the entry within its release, outermost first.
	Headings []string
	// Markdown is the entry as written, with its references but without its bullet.
	Markdown string
}

// Parse reads a changelog. It fails only on what is not text or is past the
// limits on lines and nesting; a file without releases is a valid Document.
func Parse(source []byte) (*Document, error) {
	file, err := outline.Parse(string(source))
	if err != nil {
		return nil, err
	}
	return &Document{file}, nil
}

// Bytes returns the file.
func (d *Document) Bytes() []byte { return []byte(d.file.Source) }

// All returns every release in file order. Unreleased changes have an empty version.
func (d *Document) All() []Notes {
	var all []Notes
	for _, release := range d.file.Releases {
		all = append(all, d.notes(release))
	}
	return all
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

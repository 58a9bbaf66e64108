package changelog

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// UpdateOptions adjust an update. The zero value is ready to use.
type UpdateOptions struct {
	// OnlyMissing leaves the sections that the document already has as they are,
	// and skips a prerelease whose stable version is among them.
	OnlyMissing bool
	// KeepHandWritten adds nothing to a release's existing section unless all its entries are in the generated words.
	KeepHandWritten bool
	// MergedAfter, if set, reports whether all of some changes were merged after all of the others. KeepHandWritten
	// then also keeps a section that passes over a change older than one that it lists, as somebody chose its entries.
	MergedAfter func(some, others Refs) bool
	// Replaces is a version that was written down but never released. Its section, with all that
	// stands in it, becomes the first release's.
	Replaces string
	// Earlier is the file as it was at the last releases, newest first. If it had no Unreleased at the last one, it
	// has none after this one, and the lines that stood under Unreleased at the last two stay there. Entries that
	// have come above the newest release since, under no heading, become the release's.
	Earlier []*Document
	// KeepWrittenUp adds nothing to a release's section, also one that takes over the unreleased entries,
	// if people have written most of its entries and those are a fair part of the release.
	KeepWrittenUp bool
	// Later, if set, is asked about each entry under Unreleased. Those for which it
	// reports true are about later work, and stay there.
	Later func(Item) bool
	// Format, if set, writes an entry's first paragraph in place of the file's own form. The entry that it
	// is given has only that as its Text. It must put the citations at the start, at the end or in parentheses.
	Format func(entry Entry, citations string) (string, error)
}

// Updated is the outcome of an update.
type Updated struct {
	Document *Document
	// Sections counts the releases that got a heading.
	Sections int
	// Added counts the entries written, and Withheld those that were kept out of a section written by hand.
	Added, Withheld int
	// Cited counts the lines that already had an entry's words, and got its citations.
	Cited int
	// Moved counts the entries taken from Unreleased, and Left those that Later kept there.
	Moved, Left int
	// lacking is a pointer so that Updated stays comparable.
	lacking *[]Entry
}

// Lacking returns the entries that Withheld counts.
func (u Updated) Lacking() []Entry {
	if u.lacking == nil {
		return nil
	}
	return *u.lacking
}

// Update writes releases of one component into the document, in version order
// and in its own style; an empty document becomes a Keep a Changelog file. A
// release without a version goes under Unreleased.
//
// The newest release takes over what stands under Unreleased. No entry is added
// for a pull request that its section already cites, so a second update changes
// nothing, and all other bytes are kept. Update fails where it can't tell
// where a release belongs.
//
// A release's Intro, Sections and Images are written only when its heading is.
// Yanked, Omitted and Contributors are not written.
func (d *Document) Update(releases []Release, options UpdateOptions) (Updated, error) {
	if len(releases) == 0 {
		return Updated{Document: d}, nil
	}
	releases = asWritten(releases)
	before, err := d.prepareSeries(releases, options)
	if err != nil {
		return Updated{}, err
	}
	missing, present := before.split(releases)
	if options.OnlyMissing {
		missing, present = slices.DeleteFunc(missing, before.rollsUp), nil
	}
	// One pass writes the missing headings, and one on a fresh parse adds what the sections lack.
	w := newHeadingWriter(before, before.document.later(options), before.habitsOf(options.Earlier, releases[0]))
	w.addHeadings(missing)
	w.addSameCommitVersions(present)
	opened, err := before.document.edited(w.edits)
	if err != nil {
		return Updated{}, err
	}
	updated := Updated{Sections: len(missing), Moved: w.moved, Left: w.left}
	if err := updated.fillAndCheck(before, opened, missing, present, options); err != nil {
		return Updated{}, err
	}
	return updated, updated.verify(before.File, w.renamed)
}

// Missing returns those of one component's releases that an update with OnlyMissing would write.
// Versions that are released need no entries for that.
func (d *Document) Missing(releases []Release) ([]Release, error) {
	if len(releases) == 0 {
		return nil, nil
	}
	releases = asWritten(releases)
	h, err := d.prepareSeries(releases, UpdateOptions{})
	if err != nil {
		return nil, err
	}
	missing, _ := h.split(releases)
	return slices.DeleteFunc(missing, h.rollsUp), nil
}

func asWritten(releases []Release) []Release {
	return sliceutil.Map(releases, func(r Release) Release {
		r.Version, r.Entries = r.parsed().Text, sliceutil.Map(r.Entries, Entry.WithRemark)
		return r
	})
}

func (d *Document) edited(edits []markdown.Edit) (*Document, error) {
	if len(edits) == 0 {
		return d, nil
	}
	file, err := d.file.Reread(d.file.Edited(edits))
	return newDocument(file, d.links), err
}

func (d *Document) later(options UpdateOptions) func(outline.Entry) bool {
	reader := sync.OnceValue(func() cite.Reader {
		return d.readerFor(&outline.Release{Title: outline.Title{Unreleased: true}})
	})
	return func(entry outline.Entry) bool { return options.Later != nil && options.Later(d.item(entry, reader())) }
}

var errMisread = errors.New("the updated file would not read back as intended; run relnotes lint on it, " +
	"or add the release's heading by hand and run update again")

var errUncited = errors.New("the form of entries must put their citations at the start, at the end or in parentheses")

// verify checks that the old releases are still there, in order, with nothing new but what was opened.
func (u Updated) verify(old *outline.File, renamed int) error {
	rest, now := outline.Released(old.Releases), u.Document.file.Releases
	for _, release := range now {
		if len(rest) > 0 && release.Version.Text == rest[0].Version.Text &&
			len(release.Entries) >= len(rest[0].Entries) {
			rest = rest[1:]
		}
	}
	if len(rest) > 0 || len(now) != len(old.Releases)+u.Sections-renamed {
		return errMisread
	}
	return nil
}

func (r Release) unreleased() bool { return r.Version == "" }

func (r Release) parsed() version.Version { return version.Parse(r.Version) }

// day is zero for no date or a faulty one.
func (r Release) day() time.Time {
	day, _ := time.Parse(time.DateOnly, r.Date)
	return day
}

func (r Release) links() link.Links {
	return link.Links{Kind: link.Kind(r.Forge), URL: r.RepositoryURL}
}

func (r Release) tag() string { return cmp.Or(r.Tag, "v"+r.Version) }

// end is the ref that the release's comparison leads to.
func (r Release) end() string {
	if r.unreleased() {
		return "HEAD"
	}
	return r.tag()
}

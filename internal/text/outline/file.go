// Package outline reads the structure of a changelog in any of the usual
// dialects: its releases, their sections and their entries, each with its place
// in the file.
package outline

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

// LabelLevel is the level of a paragraph that serves as a heading, such as "BUG FIXES:".
const LabelLevel = 7

// File is a parsed changelog.
type File struct {
	*markdown.Document
	// Releases are in file order.
	Releases []*Release
}

// Release is a heading that names a version, or unreleased changes, and what stands under it.
type Release struct {
	Title
	Heading markdown.Block
	// Start is before the heading if an anchor comes first.
	Start int
	// Body leaves out Tail: the definitions, comments and rules at its end.
	Body, Tail []markdown.Block
	// DateLine is the block of Body that holds the date, if the heading does not, or says that there is none yet.
	DateLine markdown.Block
	Sections []*Section
	Entries  []Entry
	// releasedAbove counts the released sections above it.
	releasedAbove int
	// passedOver is set for a version that was never released and stands below a later one that was.
	passedOver bool
}

// End is where the release's last block ends, without its tail.
func (r *Release) End() int {
	if len(r.Body) == 0 {
		return r.Heading.End
	}
	return r.Body[len(r.Body)-1].End
}

// Name returns the version, or "Unreleased", for messages.
func (r *Release) Name() string {
	if r.Version.Text == "" {
		return "Unreleased"
	}
	return r.Version.Text
}

// Is reports whether the heading names the version.
func (r *Release) Is(v version.Version) bool {
	return r.Version.Same(v) || slices.ContainsFunc(r.Also, v.Same)
}

// Parse reads a changelog in Markdown. A file with no release in it is not an error.
func Parse(source string) (*File, error) { return read(markdown.Parse(source)) }

// ParseFile is Parse for a file that may also be reStructuredText.
func ParseFile(name, source string) (*File, error) {
	if markdown.IsRST(name, source) {
		return read(markdown.ParseRST(source))
	}
	return Parse(source)
}

// Reread reads other text in the file's markup.
func (f *File) Reread(source string) (*File, error) { return read(f.Reparse(source)) }

func read(document *markdown.Document, err error) (*File, error) {
	if err != nil {
		return nil, err
	}
	f := &File{Document: document}
	f.splitBulletedSections()
	starts := f.findReleases()
	for i, start := range starts {
		end := len(f.Blocks)
		if i+1 < len(starts) {
			end = starts[i+1].block
		}
		f.addRelease(start, end)
	}
	f.nameComponents(starts)
	f.resolveAmbiguousDates()
	return f, nil
}

// Whole reads the file as the notes of one release, which need no title.
func (f *File) Whole() *Release {
	release := &Release{Body: f.Blocks}
	if len(f.Blocks) > 0 {
		first := f.Blocks[0]
		if len(f.Releases) > 0 && f.Releases[0].Heading.Start == first.Start {
			release.Title, release.Heading, release.Body = f.Releases[0].Title, first, f.Blocks[1:]
		} else if first.Level == 1 &&
			!slices.ContainsFunc(f.Blocks[1:], func(b markdown.Block) bool { return b.Level == 1 }) &&
			!classify.TopicOf(first.Text.In(f.Source)).Kind() {
			release.Heading, release.Body = first, f.Blocks[1:]
		}
	}
	f.readBody(release)
	return release
}

var dottedNumber = lazyre.New(`\d+(?:\.\d+)+`)

// IsChangelog tells a file of releases from one release's notes, whose lower
// headings may name versions too, as "Upgrading from 1.2.0" does.
func (f *File) IsChangelog() bool {
	if len(f.Releases) == 0 {
		return false
	}
	first := f.Releases[0]
	top := slices.IndexFunc(f.Blocks, func(block markdown.Block) bool { return block.Kind == markdown.Heading })
	if top < 0 || f.Blocks[top].Start >= first.Heading.Start || f.Blocks[top].Level >= first.Heading.Level {
		return slices.ContainsFunc(f.Releases[1:], func(other *Release) bool {
			return other.Heading.Level <= first.Heading.Level || other.Date.ISO() != ""
		})
	}
	// A title may name the series, as "1.29" or by its first release.
	titled := version.Parse(dottedNumber().FindString(f.Blocks[top].Text.In(f.Source)))
	return titled.Text == "" || slices.ContainsFunc(f.Releases, func(r *Release) bool {
		return r.Version.SameLine(titled) &&
			(r.Version.Compare(titled) > 0 || titled.Text == titled.Line() && r.Version.Text != titled.Text)
	})
}

func (f *File) addRelease(start candidate, limit int) {
	release := &Release{Title: start.Title, Heading: start.heading, Start: start.heading.Start}
	if start.block > 0 && f.isAnchor(f.Blocks[start.block-1]) {
		release.Start = f.Blocks[start.block-1].Start
	}
	blocks := f.Blocks[start.block+1 : limit]
	if rest := (markdown.Span{Start: start.heading.End, End: f.Blocks[start.block].End}); !rest.Empty() {
		blocks = append([]markdown.Block{{Kind: markdown.Paragraph, Span: rest, Text: f.Trim(rest)}}, blocks...)
	}
	if n := len(blocks); n > 0 && limit < len(f.Blocks) && f.isAnchor(blocks[n-1]) {
		blocks = blocks[:n-1]
	}
	for i, block := range blocks {
		if f.endsRelease(release, block, i == len(blocks)-1 && limit < len(f.Blocks)) {
			blocks = blocks[:i]
			break
		}
	}
	end := len(blocks)
	for end > 0 && !IsContent(blocks[end-1]) {
		end--
	}
	release.Body, release.Tail = blocks[:end], blocks[end:]
	f.readDateLine(release)
	f.readBody(release)
	if n := len(f.Releases); n > 0 {
		if release.releasedAbove = f.Releases[n-1].releasedAbove; !f.Releases[n-1].Unreleased {
			release.releasedAbove++
		}
		above := f.Releases[n-1]
		release.passedOver = release.Unreleased && release.Version.Text != "" && (!above.Unreleased || above.passedOver) &&
			above.Component == release.Component && above.Version.Compare(release.Version) > 0
	}
	f.Releases = append(f.Releases, release)
}

// IsContent reports whether readers see words in the block.
func IsContent(block markdown.Block) bool {
	return block.Kind != markdown.Definition && block.Kind != markdown.Comment && block.Kind != markdown.Break
}

var (
	anchorPattern  = lazyre.New(`^<a (name|id)=[^<>]*>\s*(</a>)?$|^\.\. _[^:]+:$`)
	archivePattern = lazyre.New(`(?i)\b(older|earlier|previous|prior|past|legacy|archived?|history)\b|\d\.x\b`)
)

func (f *File) isAnchor(block markdown.Block) bool {
	text := block.Text.In(f.Source)
	return block.Kind != markdown.Item && anchorPattern().MatchString(text)
}

// endsRelease reports whether a heading that names no release is outside this one.
// At the release's own level it is mostly a section that lacks a "#".
func (f *File) endsRelease(release *Release, block markdown.Block, leadsToRelease bool) bool {
	if block.Kind != markdown.Heading || block.Level > release.Heading.Level {
		return false
	}
	end := min(block.Text.End, block.Text.Start+maxTitleSize)
	text := f.visibleText(markdown.Span{Start: block.Text.Start, End: end})
	if classify.TopicOf(text) != "" {
		return false
	}
	return block.Level < release.Heading.Level || leadsToRelease ||
		archivePattern().MatchString(text) || !findDate(f.Source, text, block.Text.Start).Empty()
}

// Conflict returns the offset of the first marker that an unfinished merge left, or -1.
func (f *File) Conflict() int {
	const marker = "<<<<<<< "
	if strings.HasPrefix(f.Prose, marker) {
		return 0
	}
	if at := strings.Index(f.Prose, "\n"+marker); at >= 0 {
		return at + 1
	}
	return -1
}

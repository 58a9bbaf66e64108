// Package guide finds what a project's upgrade or migration guide says about a range of versions.
package guide

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

var (
	upgradeWords = classify.List("upgrad*, migrat*, breaking changes, updating")
	// plainWords are all that the name of a guide has if it is about the project itself.
	plainWords = classify.List(`upgrade, upgrades, upgrading, migrate, migrating, migration, updating, breaking,
		changes, guide+, note+, instructions, steps, version+, and, the, a, new, newer, latest`)
	// notGuides are the folders of copies, and of what is only named like a guide.
	notGuides = lazyre.New(`(?:^|/)(?:versioned_docs|i18n|blog|_posts|proposals|rfcs?|adrs?|designs?|fixtures|cli)/`)
)

// Holds reports whether a file may hold a guide, by its path from the top of the component:
// one that is named so, or the README, in which charts have theirs.
func Holds(file string) bool {
	lower := strings.ToLower(file)
	if lower == "readme.md" {
		return true
	}
	mentions := func(part string) bool { return strings.Contains(lower, part) }
	return slices.ContainsFunc([]string{"upgrad", "migrat", "breaking", "updating"}, mentions) &&
		(classify.IsProse(file) || lower == "upgrading" || lower == "upgrade") &&
		!notGuides().MatchString(lower) && !classify.IsReleaseNotes(file) && classify.ClassOf(file) != classify.TestFile &&
		upgradeWords.Find(wordsOf(file)) != ""
}

func wordsOf(name string) classify.Words { return classify.WordsOf(classify.NameOf(name)) }

// File is one version of a file that Holds a guide.
type File struct {
	// Path is from the top of the repository, and Name from that of the component.
	Path, Name string
	Text       string
}

// Range is the versions of an upgrade. To is the zero value for unreleased changes, and From if it is not known.
type Range struct{ From, To version.Version }

// Section is a part of a guide.
type Section struct {
	Path string
	// Title is plain text, and Anchor leads to it on a forge's page.
	Title, Anchor string
	// Text is Markdown without headings or relative links.
	Text string
}

// Sections returns the parts of the newer files that a user needs for the range: those named for a version
// within it, and those that name none and that the older files lack. url returns a file's address, or "".
func Sections(older, newer []File, r Range, url func(file string) string) (sections []Section) {
	f := finder{Range: r, known: map[string]bool{}}
	for _, file := range older {
		if page := parsePage(file); page != nil {
			page.root.walk(func(p *part) { f.known[p.key], f.known[page.opening(p)] = true, true })
			f.known[file.Path] = true
		}
	}
	delete(f.known, "")
	// Of a guide and its translations, the one with the shortest path stands for all.
	newer = slices.Clone(newer)
	slices.SortStableFunc(newer, func(a, b File) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	taken := map[string]string{}
	for _, file := range newer {
		if f.page = parsePage(file); f.page == nil {
			continue
		}
		for _, p := range f.inPage() {
			name := path.Base(file.Path) + " " + p.about.Text
			if taken[name] = cmp.Or(taken[name], file.Path); taken[name] == file.Path {
				sections = append(sections, f.page.sections(p, url)...)
			}
		}
	}
	return sections
}

// finder picks the parts of one page after another.
type finder struct {
	Range
	page *page
	// known has the paths of the older files, and the keys and openings of their parts.
	known map[string]bool
}

func (f *finder) inPage() (found []*part) {
	root := f.page.root
	if !strings.EqualFold(f.page.Name, "readme.md") {
		return f.pick(root, f.page.isAboutProject())
	}
	for _, p := range root.children {
		if upgradeWords.Find(wordsOf(p.title)) != "" {
			found = append(found, f.pick(p, false)...)
		}
	}
	return found
}

// pick returns p, or parts below it. With open set, a part counts merely for being new.
func (f *finder) pick(p *part, open bool) (found []*part) {
	divided := p.hasVersionsBelow()
	switch {
	case p.isUnreleased():
		if !f.known[f.page.opening(p)] {
			return []*part{p}
		}
		open = true
	case !p.about.Numbered():
		if open && !divided && f.isNew(p) {
			return []*part{p}
		}
		// In a new guide, what stands beside the versions is its introduction.
		open = open && (!divided || f.known[f.page.Path])
	default:
		state := f.place(p.about)
		if !divided && (state == within || state == pending && f.isNew(p)) {
			return []*part{p}
		}
		open = state != outside
	}
	for _, child := range p.children {
		found = append(found, f.pick(child, open)...)
	}
	return found
}

// isNew is false for a part that only got another title, or moved to another file.
func (f *finder) isNew(p *part) bool {
	return !f.known[p.key] && !f.known[f.page.opening(p)] && (p != f.page.root || !f.known[f.page.Path])
}

// placement is where the version that a part is about lies.
type placement int

const (
	outside placement = iota
	within
	// pending is a version that the range works towards: only what it adds is news.
	pending
)

func (r Range) place(s subject) placement {
	from, to := s.compare(r.From), s.compare(r.To)
	begun := from == 0 && !r.From.Stable() && r.From.SameNumbers(s.Version)
	switch {
	case r.From.Numbered() && from > 0, r.From.Numbered() && from == 0 && !s.leaving && !begun,
		r.To.Numbered() && (to < 0 || to == 0 && s.leaving):
		return outside
	case !r.From.Numbered() || !r.To.Numbered() || begun:
		return pending
	default:
		return within
	}
}

// subject is the version or the series that a heading or a file's name is about.
type subject struct {
	version.Version
	// leaving is set for "Upgrading from 1.x".
	leaving bool
}

// compare returns whether v lies before the subject's series, in it or after it.
func (s subject) compare(v version.Version) int {
	size := min(strings.Count(s.Text, ".")+1, 3)
	numbers := func(v version.Version) []uint64 { return []uint64{v.Major(), v.Minor(), v.Patch()}[:size] }
	return slices.Compare(numbers(v), numbers(s.Version))
}

var (
	versionWord = lazyre.New(`(?i)(from\W+(?:[a-z]+\W+)?)?\b(v?)(\d+(?:\.\d+)*)(\.x)?\b`)
	numbering   = lazyre.New(`(?i)^(?:(?:step|phase|option) \d+|\d+[.)] )`)
	leadWords   = classify.List("upgrad*, migrat*, updating, breaking, changes, version+, release+, since, to, from")
)

// subjectOf returns the highest version in a title such as "v2.1", "Kiln 2.1" or "Upgrading from 1.x to 2".
// "Go 1.22 is required" and "Step 2" have none.
func subjectOf(title string) (s subject) {
	title = strings.TrimSpace(numbering().ReplaceAllString(title, ""))
	words := wordsOf(title)
	upgrades := upgradeWords.Find(words) != ""
	matches := versionWord().FindAllStringSubmatchIndex(title, -1)
	for _, m := range matches {
		v := version.Parse(title[m[6]:m[7]])
		dotted := strings.Contains(v.Text, ".") || m[5] > m[4] || m[8] >= 0
		named := matches[0][0] <= 1 || strings.Count(title, " ") == 1 && m[1] == len(title) ||
			leadWords.Prefix(words) != ""
		if (upgrades || dotted && named) && (!s.Numbered() || v.Compare(s.Version) > 0) {
			s = subject{v, m[2] >= 0 && len(matches) == 1}
		}
	}
	return s
}

// isAboutProject tells "UPGRADING.md" from a page on moving to the project, or on upgrading something else.
func (p *page) isAboutProject() bool {
	dir, name := path.Split(strings.TrimSuffix(p.Name, path.Ext(p.Name)))
	if sliceutil.ContainsFold([]string{"index", "_index", "readme"}, name) {
		name = path.Base(dir)
	}
	for words := wordsOf(name); !words.Empty(); words = words.Rest() {
		if plainWords.Prefix(words) == "" {
			return false
		}
	}
	for words := wordsOf(markdown.OneLine(p.root.title)); !words.Empty(); words = words.Rest() {
		if first := words.First(1); (first == " to " || first == " from ") && plainWords.Prefix(words.Rest()) == "" {
			return false
		}
	}
	return upgradeWords.Find(wordsOf(name)) != ""
}

package outline

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

// candidate is a heading that may start a release.
type candidate struct {
	Title
	block   int
	heading markdown.Block
}

// certain reports whether the heading is a version and little else.
func (c candidate) certain() bool {
	return !c.Date.Empty() || c.Unreleased || c.Component == "" && c.Remark == ""
}

// findReleases takes headings that name versions. Failing those it takes
// headings that are dates, and then plain lines that start with a version.
func (f *File) findReleases() []candidate {
	var found, versions, dates []candidate
	for i, block := range f.Blocks {
		if block.Kind != markdown.Heading {
			continue
		}
		title, ok := f.readTitle(block.Text)
		if c := (candidate{title, i, block}); ok {
			versions = append(versions, c)
		} else if !c.Date.Time.IsZero() && c.Version.Text == "" {
			c.Version = version.Parse(strings.ReplaceAll(c.Date.ISO(), "-", "."))
			c.Version.Text = c.Date.In(f.Source)
			dates = append(dates, c)
		}
	}
	for _, others := range []func() []candidate{
		func() []candidate { return nil }, func() []candidate { return dates }, f.versionLines,
	} {
		all := slices.Concat(versions, others())
		slices.SortFunc(all, func(a, b candidate) int { return a.block - b.block })
		all = dropMentions(all)
		if slices.ContainsFunc(all, func(c candidate) bool { return c.Version.Text != "" }) {
			return f.withUnnamedUnreleased(all)
		}
		if found == nil {
			found = all
		}
	}
	return found
}

// examplePattern is a heading that shows contributors what a release looks like.
var examplePattern = lazyre.New(`(?i)template|example|format|x\.y\.z|\d`)

// withUnnamedUnreleased finds the unreleased changes under a name that no word list has. Their heading is the
// one above the newest release, at its level, and links to a comparison with HEAD, has "Unreleased" for its date
// or has entries under a kind.
func (f *File) withUnnamedUnreleased(all []candidate) []candidate {
	first := all[0]
	at := first.block - 1
	for at >= 0 && (f.Blocks[at].Kind != markdown.Heading || f.Blocks[at].Level > first.heading.Level) {
		at--
	}
	if at < 0 || f.Blocks[at].Level != first.heading.Level ||
		slices.ContainsFunc(all, func(c candidate) bool { return c.Unreleased }) {
		return all
	}
	heading, below := f.Blocks[at], f.Blocks[at+1:first.block]
	url, _ := f.URLOf(&Release{Heading: heading})
	comparison, _ := link.ParseComparison(url.In(f.Source))
	name := heading.Text.In(f.Source)
	listsChanges := len(below) > 1 && below[0].Kind == markdown.Heading && below[1].Kind == markdown.Item &&
		classify.TopicOf(below[0].Text.In(f.Source)).Kind() &&
		classify.TopicOf(name) == "" && !examplePattern().MatchString(name)
	undated := len(below) > 0 && f.saysPending(below[0])
	if comparison.To != "HEAD" && !listsChanges && !undated {
		return all
	}
	return slices.Insert(all, 0, candidate{Title{Unreleased: true}, at, heading})
}

// versionLines returns the paragraphs that start with a version.
func (f *File) versionLines() (all []candidate) {
	for i, block := range f.Blocks {
		if block.Kind != markdown.Paragraph {
			continue
		}
		line := f.LineAt(block.Start)
		heading := markdown.Block{Kind: markdown.Heading, Level: LabelLevel - 1, Span: line, Text: f.Trim(line)}
		title, ok := f.readTitle(heading.Text)
		if c := (candidate{title, i, heading}); ok && c.certain() && (c.Component == "" || c.Remark == "") {
			all = append(all, c)
		}
	}
	return all
}

// dropMentions removes headings that are the file's title or a part of a release.
func dropMentions(all []candidate) []candidate {
	levels := map[int]bool{}
	for _, c := range all {
		if c.certain() && !c.Unreleased {
			levels[c.heading.Level] = true
		}
	}
	var kept []candidate
	for i, c := range all {
		// "1.29" is a series if "1.29.0" stands under it.
		spelledOut := func(other candidate) bool {
			return other.Version.Same(c.Version) && other.Version.Text != c.Version.Text
		}
		isTitle := i == 0 && (!c.certain() || slices.ContainsFunc(all, spelledOut)) && len(all) > 1 && all[1].certain() &&
			!slices.ContainsFunc(all[1:], func(other candidate) bool { return other.heading.Level <= c.heading.Level })
		if !isTitle && (len(kept) == 0 || c.follows(kept[len(kept)-1], levels)) {
			kept = append(kept, c)
		}
	}
	return kept
}

// follows reports whether the heading starts a new release, given the levels that releases are known to have.
func (c candidate) follows(previous candidate, levels map[int]bool) bool {
	nested := c.heading.Level > previous.heading.Level
	switch {
	case c.Version.Text == "":
		return !nested
	case c.Version.Same(previous.Version) &&
		(nested || !c.certain() && Letters(c.Component) != Letters(previous.Component) && previous.Component == ""):
		return false
	case nested:
		return c.certain() || c.Component != "" && c.Component == previous.Component && c.Remark == "" ||
			levels[c.heading.Level] && (c.Component == "" || previous.Component != "") &&
				strings.Count(c.Version.Text, ".") > 1
	default:
		return true
	}
}

var notComponentPattern = lazyre.New(`(?i)\d|change|release|version|history|older|previous|legacy|archive`)

// nameComponents handles files that list each component's releases under a heading of its own.
func (f *File) nameComponents(starts []candidate) {
	groups, names := map[*Release]string{}, map[string]bool{}
	group := markdown.Block{}
	for i, start := range starts {
		if start.block > 0 {
			above := f.Blocks[start.block-1]
			if above.Kind == markdown.Heading && above.Level < start.heading.Level &&
				(i == 0 || starts[i-1].block != start.block-1) {
				group = above
			}
		}
		name := strings.Trim(group.Text.In(f.Source), "`*_ ")
		if name != "" && start.Component == "" && group.Level < start.heading.Level && len(name) < maxLabelSize &&
			!notComponentPattern().MatchString(name) {
			groups[f.Releases[i]], names[name] = name, true
		}
	}
	if len(names) > 1 {
		for release, name := range groups {
			release.Component = name
		}
	}
}

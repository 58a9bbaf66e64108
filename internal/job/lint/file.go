// Package lint finds mistakes in a changelog file, and fixes those that have one right fix.
package lint

import (
	"fmt"
	"slices"
	"sort"
	"time"
	"unicode/utf8"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

// FileOptions adjust the linting of a changelog. The zero value is ready to use.
type FileOptions struct {
	Severities finding.Severities
	Policy     changelog.Policy
	// Since is the oldest version to check. Empty means all.
	Since string
	// NamedForVersion is set for a file such as "1.2.0.md", which needs no heading for its release.
	NamedForVersion bool
	// Now, if set, is what no release's date may lie beyond.
	Now time.Time
	// tagged is nil where the tags of the file's releases are not known.
	tagged *tagged
}

// FileReport is the outcome of linting a changelog.
type FileReport struct {
	// Findings are in file order.
	Findings []finding.Finding
	// Fixable counts those that FixFile would fix.
	Fixable int
}

// File lints a changelog; name stands for it in findings.
func File(name string, source []byte, options FileOptions) (FileReport, error) {
	c, err := checkFile(name, string(source), options)
	if err != nil {
		return FileReport{}, err
	}
	var report FileReport
	slices.SortStableFunc(c.problems, func(a, b *problem) int { return a.offset - b.offset })
	var line, column, offset int
	for _, problem := range c.problems {
		if next := c.Line(problem.offset); next == line { // counting on keeps a line with many findings linear
			column += utf8.RuneCountInString(c.Source[offset:problem.offset])
		} else {
			line, column = next, c.Column(problem.offset)
		}
		offset = problem.offset
		report.Findings = append(report.Findings, problem.At(name, line, column))
		if problem.fix != nil {
			report.Fixable++
		}
	}
	return report, nil
}

// maxFixPasses is far above need: a fix uncovers another only as deep as headings nest.
const maxFixPasses = 20

// FixFile fixes the findings that have only one right fix, and returns how many.
// It leaves alone those that are turned off, suppressed or older than Since.
func FixFile(name string, source []byte, options FileOptions) (fixed []byte, count int, err error) {
	text := string(source)
	for range maxFixPasses {
		c, err := checkFile(name, text, options)
		if err != nil {
			return nil, 0, err
		}
		var edits []markdown.Edit
		for _, problem := range c.problems {
			if problem.fix != nil {
				edits = append(edits, *problem.fix)
			}
		}
		if edits == nil {
			break
		}
		text, count = c.Edited(edits), count+len(edits)
	}
	return []byte(text), count, nil
}

// fileCheck is one run of the file rules.
type fileCheck struct {
	*outline.File
	options  FileOptions
	problems []*problem
}

// problem is a finding before it has a line.
type problem struct {
	finding.Finding
	offset int
	// releaseOffset lies in the release that --since is compared with. It differs from offset for a link
	// definition, which may be far from its release.
	releaseOffset int
	fix           *markdown.Edit
}

func checkFile(name, source string, options FileOptions) (*fileCheck, error) {
	since, _ := outline.SplitTag(options.Since)
	if options.Since != "" && !since.Numbered() {
		return nil, fmt.Errorf("--since %s is not a version; give one such as 1.4.0", options.Since)
	}
	f, err := outline.ParseFile(name, source)
	if err != nil {
		return nil, err
	}
	c := &fileCheck{File: f, options: options}
	c.checkText()
	c.checkDates()
	c.checkSections()
	c.checkLinks()
	for _, releases := range outline.ByComponent(f.Releases) {
		if err := c.checkTags(c.checkVersions(releases)); err != nil {
			return nil, err
		}
		c.checkHeadingLinks(releases)
	}
	for _, release := range f.Releases {
		c.checkEntries(release)
	}
	c.dropSuppressed(since)
	return c, nil
}

func (c *fileCheck) report(rule finding.Rule, offset int, format string, args ...any) *problem {
	found := &problem{Finding: rule.Findingf(format, args...), offset: offset, releaseOffset: offset}
	c.problems = append(c.problems, found)
	return found
}

func (p *problem) fixWith(span markdown.Span, text string) {
	p.fix = &markdown.Edit{Span: span, Text: text}
}

func (c *fileCheck) dropSuppressed(since version.Version) {
	suppressed := finding.ReadSuppressions(c.File)
	for _, mistake := range suppressed.Mistakes {
		c.problems = append(c.problems, &problem{Finding: mistake.Finding, offset: mistake.Offset})
	}
	var kept []*problem
	for _, problem := range c.problems {
		release := c.releaseAt(problem.releaseOffset)
		tooOld := since.Text != "" && release != nil && !release.Unreleased && release.Version.Compare(since) < 0
		graded := c.options.Severities.Apply([]finding.Finding{problem.Finding})
		if graded != nil && !tooOld && !suppressed.Covers(problem.Rule, c.Line(problem.offset)) {
			problem.Finding, kept = graded[0], append(kept, problem)
		}
	}
	c.problems = kept
}

// releaseAt returns the last release that starts at or before the offset, or nil.
func (c *fileCheck) releaseAt(offset int) *outline.Release {
	after := sort.Search(len(c.Releases), func(i int) bool { return c.Releases[i].Start > offset })
	if after == 0 {
		return nil
	}
	return c.Releases[after-1]
}

// spanToRemove returns the span that takes a block out of a release along with the blank lines on one side.
func (c *fileCheck) spanToRemove(block markdown.Block) markdown.Span {
	at := sort.Search(len(c.Blocks), func(i int) bool { return c.Blocks[i].Start >= block.Start })
	if at+1 < len(c.Blocks) && block.Kind == markdown.Heading {
		return markdown.Span{Start: block.Start, End: c.Blocks[at+1].Start}
	}
	return markdown.Span{Start: c.Blocks[at-1].End, End: block.End}
}

package lint

import (
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var (
	ruleFenceUnclosed = finding.Define("fence-unclosed", finding.Error,
		"A code fence is never closed, so what follows it is shown as code.")
	ruleCommentUnclosed = finding.Define("comment-unclosed", finding.Error,
		"An HTML comment is never closed, so what follows it is hidden.")
	ruleMergeConflict = finding.Define("merge-conflict", finding.Error,
		"The file holds the markers of an unfinished merge.")
	ruleHeadingBroken = finding.Define("heading-broken", finding.Error,
		"A release's heading lacks the plain space after its # marks, so it is no heading. --fix puts one there.")
	ruleBulletBroken = finding.Define("bullet-broken", finding.Warning,
		"An entry has a no-break space after its bullet, so it is no list item. --fix puts a plain space there.")
	ruleNoReleases = finding.Define("no-releases", finding.Warning,
		"No heading names a version or unreleased changes, so most rules had nothing to check.")
)

func (c *fileCheck) checkText() {
	for _, fence := range c.OpenFences {
		if c.Line(fence.End-1) > c.Line(fence.Start) {
			c.report(ruleFenceUnclosed, c.Trim(fence).Start,
				"this code fence is never closed; close it, indented as it is opened")
		}
	}
	for _, fence := range c.Fences {
		c.checkFenceOverRelease(fence)
	}
	if n := len(c.Blocks); n > 0 && c.Blocks[n-1].Kind == markdown.Comment && !c.RST &&
		!strings.Contains(c.Blocks[n-1].In(c.Source), "-->") {
		c.report(ruleCommentUnclosed, c.Blocks[n-1].Text.Start,
			"this comment hides the rest of the file; close it with -->")
	}
	if !c.RST {
		c.checkBrokenMarks()
	}
	if at := c.Conflict(); at >= 0 {
		c.report(ruleMergeConflict, at, "a merge conflict starts here; resolve it")
	}
	if len(c.Releases) == 0 && !c.options.NamedForVersion {
		c.report(ruleNoReleases, c.Start, `no heading names a version; start each release with one such as "## 1.2.0"`)
	}
}

const noBreakSpace = "\u00a0"

var brokenHeading = lazyre.New(`^#{1,6}(\x{a0}*)\[?(?:v?\d+\.\d|(?i:unreleased))`)

func (c *fileCheck) checkBrokenMarks() {
	offset := 0
	for line := range strings.Lines(c.Prose) {
		if strings.ContainsAny(line[:1], "-*+") && strings.HasPrefix(line[1:], noBreakSpace) {
			gap := markdown.Span{Start: offset + 1, End: offset + 1 + len(noBreakSpace)}
			c.report(ruleBulletBroken, gap.Start,
				"this line is shown as text, not as an entry; put a plain space after the bullet").fixWith(gap, " ")
		}
		if match := brokenHeading().FindStringSubmatchIndex(line); match != nil {
			gap := markdown.Span{Start: offset + match[2], End: offset + match[3]}
			c.report(ruleHeadingBroken, gap.Start,
				"this line is shown as text, not as a heading; put a plain space after the # marks").fixWith(gap, " ")
		}
		offset += len(line)
	}
}

var fenceOverRelease = lazyre.New("(?ms)^#{1,3} \\[?v?\\d+\\.\\d+.*^ {0,3}(```|~~~)\\w")

// checkFenceOverRelease finds a fence that is closed only by the end of a later release's code block.
func (c *fileCheck) checkFenceOverRelease(fence markdown.Span) {
	opening := c.LineAt(fence.Start)
	marker := strings.TrimSpace(opening.In(c.Source))
	code := c.Source[min(opening.End, fence.End):fence.End]
	if strings.HasPrefix(marker, "````") {
		return
	}
	if match := fenceOverRelease().FindStringSubmatch(code); match != nil && strings.HasPrefix(marker, match[1]) {
		c.report(ruleFenceUnclosed, c.Trim(fence).Start,
			"this code fence runs over a release's heading, to line %d; close it before that", c.Line(fence.End-1))
	}
}

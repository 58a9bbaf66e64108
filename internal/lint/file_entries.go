package lint

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/markdown"
	"github.com/relnotes/relnotes/internal/outline"
)

var (
	ruleEntryRepeated = define("entry-repeated", Warning,
		"A list has the same entry twice. --fix removes the second.")
	rulePlaceholder = define("placeholder", Error,
		"A release still holds a placeholder, such as an entry that says TODO or a reference to #XXXX.")
	ruleImageVersion = define("image-version", Error,
		"An image listed for a release is tagged with another version.")
	ruleFenceUnclosed = define("fence-unclosed", Error,
		"A code fence is never closed, so what follows it is shown as code.")
	ruleMergeConflict = define("merge-conflict", Error,
		"The file holds the markers of an unfinished merge.")
	ruleNoReleases = define("no-releases", Warning,
		"No heading names a version or unreleased changes, so most rules had nothing to check.")
)

func (c *fileCheck) checkText() {
	for _, fence := range c.OpenFences {
		if c.Line(fence.End-1) > c.Line(fence.Start) {
			c.report(ruleFenceUnclosed, c.Trim(fence).Start, "this code fence is never closed; close it, indented as it is opened")
		}
	}
	for _, fence := range c.Fences {
		c.checkSwallowed(fence)
	}
	if at := c.Conflict(); at >= 0 {
		c.report(ruleMergeConflict, at, "a merge conflict starts here; resolve it")
	}
	if len(c.Releases) == 0 {
		c.report(ruleNoReleases, c.Start, `no heading names a version; start each release with one such as "## 1.2.0"`)
	}
}

var fenceOverRelease = lazyre.New("(?ms)^#{1,3} \\[?v?\\d+\\.\\d+.*^ {0,3}(```|~~~)\\w")

// checkSwallowed finds a fence that is closed only by the end of a later release's code block.
func (c *fileCheck) checkSwallowed(fence markdown.Span) {
	opening := c.LineAt(fence.Start)
	marker := strings.TrimSpace(opening.In(c.Source))
	code := c.Source[min(opening.End, fence.End):fence.End]
	if !strings.Contains(code, "# ") || strings.HasPrefix(marker, "````") {
		return
	}
	if match := fenceOverRelease().FindStringSubmatch(code); match != nil && strings.HasPrefix(marker, match[1]) {
		c.report(ruleFenceUnclosed, c.Trim(fence).Start, "this code fence runs over a release's heading, to line %d; close it before that", c.Line(fence.End-1))
	}
}

func (c *fileCheck) checkEntries(release *outline.Release) {
	first := map[string]markdown.Block{} // within one list: the same words may suit two packages
	for _, block := range release.Body {
		if !release.Unreleased {
			c.checkPlaceholder(block)
		}
		if block.Kind != markdown.Item {
			clear(first)
			continue
		}
		text := block.Text.In(c.Source)
		if other, repeated := first[text]; repeated && text != "" {
			c.report(ruleEntryRepeated, block.Text.Start, "this entry repeats line %d; remove it", c.Line(other.Start)).fixWith(c.removal(block), "")
		} else {
			first[text] = block
		}
	}
	if !release.Unreleased {
		c.checkImages(release)
	}
}

var (
	placeholderStart = lazyre.New(`^[*_\[(<]*(?:(TODO|TBD|TBA|FIXME|XXX+)[*_\])>.]*(?:$|:| - )|(?i:(todo|tbd|lorem ipsum.*))[*_\])>.]*$)`)
	placeholderRef   = lazyre.New(`^(?:#|GH-|/pull/)(?:[xX]{3,}|N{3,}|TODO|TBD|\?{2,})(?:$|\W)`)
)

func (c *fileCheck) checkPlaceholder(block markdown.Block) {
	if block.Kind != markdown.Item && block.Kind != markdown.Paragraph {
		return
	}
	text := block.Text.In(c.Prose)
	if match := placeholderStart().FindStringSubmatch(text); match != nil {
		c.report(rulePlaceholder, block.Text.Start, "%s is a placeholder; write the entry, or remove it", match[1]+match[2])
		return
	}
	for _, prefix := range []string{"#", "GH-", "/pull/"} {
		for at := 0; ; at += len(prefix) {
			skip := strings.Index(text[at:], prefix)
			if at += skip; skip < 0 {
				break
			}
			if rest := text[at+len(prefix):]; rest == "" || !strings.Contains("xXNT?", rest[:1]) {
				continue
			}
			if match := placeholderRef().FindString(text[at:]); match != "" {
				c.report(rulePlaceholder, block.Text.Start+at, "%s is a placeholder; write the number", strings.TrimRight(match, " )].,:\n"))
				return
			}
		}
	}
}

func (c *fileCheck) checkImages(release *outline.Release) {
	for _, image := range c.Images(release) {
		tagged, _ := outline.SplitTag(image.Tag.In(c.Source))
		names := func(version outline.Version) bool { return tagNames(tagged.Text, version.Text) }
		if strings.Contains(tagged.Text, ".") && !names(release.Version) && !slices.ContainsFunc(release.Also, names) {
			c.report(ruleImageVersion, image.Tag.Start, "%s is listed for %s; correct the tag, or mark the line with <!-- relnotes-disable-line %s -->",
				image.Ref.In(c.Source), release.Name(), ruleImageVersion.Name)
		}
	}
}

// tagNames allows "1.2.3-alpine" and "1.2" for 1.2.3.
func tagNames(tag, version string) bool {
	rest, ok := strings.CutPrefix(tag, strings.ReplaceAll(version, "+", "_"))
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "-_.")) || strings.HasPrefix(version, tag+".")
}

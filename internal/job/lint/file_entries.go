package lint

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
	"github.com/relnotes/relnotes/internal/text/version"
)

var (
	ruleEntryRepeated = finding.Define("entry-repeated", finding.Warning,
		"A list has the same entry twice. --fix removes the second.")
	rulePlaceholder = finding.Define("placeholder", finding.Error,
		"A release still holds a placeholder, such as an entry that says TODO or a reference to #XXXX.")
	ruleImageVersion = finding.Define("image-version", finding.Error,
		"An image listed for a release is tagged with another version.")
)

func (c *fileCheck) checkEntries(release *outline.Release) {
	first := map[string]int{} // within one list: the same words may suit two packages
	for _, block := range release.Body {
		if !release.Unreleased {
			c.checkPlaceholder(block)
		}
		// Steps may well repeat.
		numbered := strings.ContainsAny(c.Source[block.Start:max(block.Start, block.Text.Start)], ".)")
		if block.Kind != markdown.Item || numbered {
			clear(first)
			continue
		}
		text := block.Text.In(c.Source)
		if other, repeated := first[text]; repeated && text != "" {
			c.report(ruleEntryRepeated, block.Text.Start, "this entry repeats line %d; remove it",
				c.Line(other)).fixWith(c.spanToRemove(block), "")
		} else {
			first[text] = block.Start
		}
	}
	if !release.Unreleased {
		c.checkImages(release)
	}
}

var (
	placeholderStart = lazyre.New(`^[*_\[(<]*(?:(TODO|TBD|TBA|FIXME|XXX+)[*_\])>.]*(?:$|:| - )|` +
		`(?i:(todo|tbd|lorem ipsum.*))[*_\])>.]*$)`)
	placeholderRef = lazyre.New(`((?:#|GH-|` + link.PullRequestPath + `)(?:[xX]{3,}|N{3,}|TODO|TBD|\?{2,}))(?:$|\W)`)
	// placeholderNumbers spare most entries the slow search for placeholderRef: see BenchmarkFileSize.
	placeholderNumbers = []string{"xxx", "XXX", "NNN", "TODO", "TBD", "??"}
)

func (c *fileCheck) checkPlaceholder(block markdown.Block) {
	if block.Kind != markdown.Item && block.Kind != markdown.Paragraph {
		return
	}
	text := block.Text.In(c.Prose)
	if match := placeholderStart().FindStringSubmatch(text); match != nil {
		c.report(rulePlaceholder, block.Text.Start, "%s is a placeholder; write the entry, or remove it",
			match[1]+match[2])
		return
	}
	if !slices.ContainsFunc(placeholderNumbers, func(number string) bool { return strings.Contains(text, number) }) {
		return
	}
	if at := placeholderRef().FindStringSubmatchIndex(text); at != nil {
		c.report(rulePlaceholder, block.Text.Start+at[2], "%s is a placeholder; write the number", text[at[2]:at[3]])
	}
}

func (c *fileCheck) checkImages(release *outline.Release) {
	for _, image := range c.Images(release) {
		tagged, _ := outline.SplitTag(image.Tag.In(c.Source))
		names := func(v version.Version) bool { return tagMatchesVersion(tagged.Text, v.Text) }
		if strings.Contains(tagged.Text, ".") && !names(release.Version) && !slices.ContainsFunc(release.Also, names) {
			c.report(ruleImageVersion, image.Tag.Start,
				"%s is listed for %s; correct the tag, or mark the line with <!-- relnotes-disable-line %s -->",
				image.Ref.In(c.Source), release.Name(), ruleImageVersion.Name)
		}
	}
}

// tagMatchesVersion allows "1.2.3-alpine" and "1.2" for 1.2.3.
func tagMatchesVersion(tag, version string) bool {
	rest, ok := strings.CutPrefix(tag, strings.ReplaceAll(version, "+", "_"))
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "-_.")) || strings.HasPrefix(version, tag+".")
}

package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

var (
	ruleLinkNumber = finding.Define("link-number", finding.Error,
		"A link that reads #N leads to another pull request or issue.")
	ruleLinkCollision = finding.Define("link-collision", finding.Error,
		"A link label is defined twice with different addresses, and only the first counts.")
	ruleLinkMissing = finding.Define("link-missing", finding.Warning,
		"A reference link has no definition, in a file that defines others like it. --fix adds a release's "+
			"comparison link where its neighbours show the form.")
	ruleLinkStale = finding.Define("link-stale", finding.Warning,
		"A release's link is for another version, a version's definition has no release, or Unreleased is compared "+
			"with an old release. --fix fixes the last.")
)

func (c *fileCheck) checkLinks() {
	definesNumbers := slices.ContainsFunc(c.Definitions, func(d markdown.LinkDefinition) bool {
		return strings.HasPrefix(d.Label, "#")
	})
	firstUse := map[string]int{}
	for _, link := range c.Links {
		text := link.Text.In(c.Source)
		url, resolves := c.Target(link)
		if label := markdown.FoldLabel(link.Label.In(c.Source)); resolves && !link.Inline && firstUse[label] == 0 {
			firstUse[label] = link.End
		}
		label, numbered := cite.ParseLabel(text)
		if numbered && resolves {
			c.checkNumber(link, label, url.In(c.Source))
		}
		if !resolves && (definesNumbers && numbered && text[0] == '#' || c.meantAsReference(link)) {
			c.report(ruleLinkMissing, link.Start, "[%s] has no definition, so it is shown as text; define it",
				link.Label.In(c.Source))
		}
	}
	c.checkDefinitions(firstUse)
}

// meantAsReference tells "[the guide][guide]" from "[core][cli]" and "rows[i][j]".
func (c *fileCheck) meantAsReference(link markdown.Link) bool {
	startsWord := link.Start == 0 || strings.ContainsAny(c.Source[link.Start-1:link.Start], " \t\n(")
	hasLabel := link.End > link.Text.End+1
	return hasLabel && startsWord && (link.Label == link.Text || strings.Contains(link.Text.In(c.Source), " ")) &&
		len(c.Definitions) > 0
}

func (c *fileCheck) checkDefinitions(firstUse map[string]int) {
	versions := map[string]bool{}
	for _, release := range c.Releases {
		versions[release.Version.Text] = true
	}
	for _, definition := range c.Definitions {
		first, _ := c.Lookup(definition.Label)
		url, firstURL := definition.URL.In(c.Source), first.URL.In(c.Source)
		use, used := firstUse[markdown.FoldLabel(definition.Label)]
		switch _, compares := link.ParseComparison(url); {
		case used && url != firstURL && !sameIssueOrPR(url, firstURL):
			c.report(ruleLinkCollision, definition.Start,
				"[%s] is already defined at line %d, with another address; rename or remove one",
				definition.Label, c.Line(first.Start)).releaseOffset = use - 1
		case !used && compares && strings.Contains(definition.Label, ".") &&
			!versions[version.Parse(definition.Label).Text]:
			c.report(ruleLinkStale, definition.Start,
				"[%s] belongs to no release in this file; remove it, or add the release", definition.Label)
		}
	}
}

// checkNumber finds a link that reads #12 and leads to another number.
func (c *fileCheck) checkNumber(link markdown.Link, label cite.Ref, url string) {
	if strings.HasSuffix(url, "/"+strconv.Itoa(label.Number)) { // nearly all do, and reading an address is slow
		return
	}
	if target, ok := cite.ParseURL(url); ok && target.Commit == "" && target.Number != label.Number {
		c.report(ruleLinkNumber, link.Start, "[%s] links to #%d; correct the text or the link", link.Text.In(c.Source),
			target.Number)
	}
}

// sameIssueOrPR reports whether two addresses are those of one number, as an issue and as a pull request.
func sameIssueOrPR(url, other string) bool {
	a, ok := cite.ParseURL(url)
	b, _ := cite.ParseURL(other)
	return ok && a.Commit == "" && a.Repository == b.Repository && a.Number == b.Number
}

package lint

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// checkHeadingLinks takes the releases of one component.
func (c *fileCheck) checkHeadingLinks(releases []*outline.Release) {
	newestFirst := outline.NewestFirst(releases)
	var bracketed, defined int
	for _, release := range releases {
		if link, ok := c.LinkOf(release); ok && !link.Inline {
			bracketed++
		}
		if _, ok := c.DefinitionOf(release); ok {
			defined++
		}
	}
	for i, release := range newestFirst {
		link, ok := c.LinkOf(release)
		url, resolves := c.URLOf(release)
		switch {
		case ok && !resolves && defined*2 >= bracketed:
			found := c.report(ruleLinkMissing, link.Start,
				"[%s] has no definition, unlike the other releases; define it", link.Label.In(c.Source))
			c.addDefinitionFix(found, link, release, newestFirst[i+1:])
		case resolves && release.Unreleased:
			c.checkUnreleasedLink(release, url, newestFirst[i+1:])
		case resolves:
			c.checkReleaseLink(release, url)
		}
	}
}

func (c *fileCheck) checkReleaseLink(release *outline.Release, url markdown.Span) {
	tag := link.TagInReleaseLink(url.In(c.Source))
	if comparison, ok := link.ParseComparison(url.In(c.Source)); ok {
		tag = comparison.To
		if comparison.From == tag {
			c.report(ruleLinkStale, url.Start, "the link of %s compares %s with itself; start it at the release before",
				release.Name(), tag).releaseOffset = release.Start
			return
		}
		if from, _ := outline.SplitTag(comparison.From); release.Is(from) && tag != "HEAD" {
			return // some files compare backwards
		}
	}
	linked, _ := outline.SplitTag(tag)
	if tag == "HEAD" || strings.Contains(linked.Text, ".") && !release.Is(linked) &&
		!strings.Contains(outline.Letters(tag), outline.Letters(release.Version.Text)) {
		c.report(ruleLinkStale, url.Start, "the link of %s leads to %s; point it at the release's own tag",
			release.Name(), tag).releaseOffset = release.Start
	}
}

func (c *fileCheck) checkUnreleasedLink(unreleased *outline.Release, url markdown.Span, older []*outline.Release) {
	comparison, ok := link.ParseComparison(url.In(c.Source))
	from, _ := outline.SplitTag(comparison.From)
	if !ok || len(older) == 0 || !strings.Contains(from.Text, ".") {
		return
	}
	latest := older[0]
	if latest.Unreleased || latest.Is(from) || latest.Version.Compare(from) <= 0 {
		return
	}
	if !firstIsHighest(older) { // which line they follow is for people to say
		found := c.report(ruleLinkStale, url.Start,
			"unreleased changes are compared with %s; compare them with the release that they follow", from.Text)
		found.releaseOffset = unreleased.Start
		return
	}
	found := c.report(ruleLinkStale, url.Start, "unreleased changes are compared with %s; compare them with %s",
		from.Text, latest.Name())
	comparison.From = strings.Replace(comparison.From, from.Text, latest.Version.Text, 1)
	found.releaseOffset = unreleased.Start
	if comparison.String() != url.In(c.Source) {
		found.fixWith(url, comparison.String())
	}
}

// firstIsHighest reports whether the first release has the highest version. Where lines are interleaved it may not.
func firstIsHighest(releases []*outline.Release) bool {
	first := releases[0].Version
	return !slices.ContainsFunc(releases, func(r *outline.Release) bool {
		return r.Version.Compare(first) > 0 && r.Version.Calendar() == first.Calendar()
	})
}

// addDefinitionFix copies the definition of the release before, if that compares tags named after versions.
func (c *fileCheck) addDefinitionFix(
	found *problem, written markdown.Link, release *outline.Release, older []*outline.Release,
) {
	if len(older) == 0 || older[0].Unreleased || release.Also != nil {
		return
	}
	previous := older[0]
	model, defined := c.DefinitionOf(previous)
	comparison, ok := link.ParseComparison(model.URL.In(c.Source))
	if !defined || !ok || !strings.HasSuffix(comparison.To, previous.Version.Text) || !firstIsHighest(older) {
		return
	}
	comparison.From = comparison.To
	comparison.To = strings.TrimSuffix(comparison.To, previous.Version.Text) + release.Version.Text
	if release.Unreleased {
		comparison.To = "HEAD"
	} else if previous.Version.Compare(release.Version) >= 0 {
		return
	}
	if line := c.LineAt(model.Start); line.Start == model.Start {
		found.fixWith(markdown.Span{Start: line.Start, End: line.Start},
			"["+written.Label.In(c.Source)+"]: "+comparison.String()+c.Newline(line.Start))
	}
}

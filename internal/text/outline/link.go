package outline

import "github.com/relnotes/relnotes/internal/text/markdown"

// LinkOf returns the link, or the brackets, around the version or "Unreleased" in a release's heading.
// Like URLOf and DefinitionOf, it takes nil for no release.
func (f *File) LinkOf(release *Release) (markdown.Link, bool) {
	if release == nil {
		return markdown.Link{}, false
	}
	for _, link := range f.LinksIn(release.Heading.Text) {
		if at := release.VersionAt; at.Empty() || link.Text.Start <= at.Start && at.End <= link.Text.End {
			return link, true
		}
	}
	return markdown.Link{}, false
}

// URLOf returns where the URL of a release's heading is written.
func (f *File) URLOf(release *Release) (markdown.Span, bool) {
	link, ok := f.LinkOf(release)
	if !ok {
		return markdown.Span{}, false
	}
	return f.Target(link)
}

// DefinitionOf returns the definition that a release's heading refers to.
func (f *File) DefinitionOf(release *Release) (markdown.LinkDefinition, bool) {
	link, ok := f.LinkOf(release)
	if !ok || link.Inline {
		return markdown.LinkDefinition{}, false
	}
	return f.Lookup(link.Label.In(f.Source))
}

package changelog

import (
	"slices"
	"sync"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// fileCitations is what a file's recent entries show of how it cites.
type fileCitations struct {
	once    sync.Once
	sampler cite.Sampler
	sample  cite.Sample
	style   cite.Style
	// aliases are the paths under which it links to its own repository.
	aliases []string
	newest  *outline.Release
}

func (d *Document) readCitations() {
	c := d.citations
	releases := outline.NewestFirst(d.file.Releases)
	released := outline.Released(releases)
	c.sample = d.sampleCitations(releases)
	var last cite.Sample
	for i := 0; i < min(len(released), maxNeighbours) && !last.CitesNumbers(); i++ {
		last = d.sampleCitations(released[i : i+1])
	}
	c.style = c.sample.StyleAfter(last)
	for _, release := range releases[:min(len(releases), maxNeighbours)] {
		url, _ := d.file.URLOf(release)
		if comparison, ok := link.ParseComparison(url.In(d.file.Source)); ok {
			c.aliases = append(c.aliases, cite.RepositoryOf(comparison.Links().URL))
		}
	}
	if len(released) > 0 {
		c.newest = released[0]
		// Only settled releases can show a former name: new entries may all be about some library.
		if name, ok := d.sampleCitations(released[1:]).FormerName(d.links.URL); ok {
			c.aliases = append(c.aliases, name)
		}
	}
	if d.links.URL == "" && c.aliases == nil {
		c.aliases = c.sample.Repositories()
	}
}

func (d *Document) sampleCitations(releases []*outline.Release) cite.Sample {
	return d.citations.sampler.Of(func(yield func(markdown.Span) bool) {
		for _, release := range releases {
			for _, entry := range release.Entries {
				if d.isChange(entry) && !yield(entry.Text) {
					return
				}
			}
		}
	})
}

// readerFor goes by a release's own entries where it has enough, since styles and names change over the years.
func (d *Document) readerFor(release *outline.Release) cite.Reader {
	file := d.citations
	file.once.Do(d.readCitations)
	reader := cite.Reader{Links: d.links, Aliases: file.aliases, Style: file.style}
	if release.Unreleased {
		return reader
	}
	own := d.sampleCitations([]*outline.Release{release})
	if own.Settled() {
		reader.Style = own.Style()
	}
	if name, ok := own.FormerName(d.links.URL); ok && release != file.newest {
		reader.Aliases = append(slices.Clip(reader.Aliases), name)
	}
	return reader
}

// citedInProse returns the citations of a release's blocks that are no entries.
func (d *Document) citedInProse(release *outline.Release, reader cite.Reader) (cited []Refs) {
	entries := release.Entries
	for _, block := range release.Body {
		if len(entries) > 0 && entries[0].Start == block.Start {
			entries = entries[1:]
		} else if block.Kind != markdown.Definition && block.Kind != markdown.Item {
			cited = append(cited, Refs(reader.Cited(d.file.Document, block.Text)))
		}
	}
	return cited
}

package changelog

import (
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/text/overlap"

	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// coverage is what a release's section already says.
type coverage struct {
	numbers map[int]bool
	commits map[string]bool
	// uncited has the entries that cite nothing, by their wording.
	uncited map[string][]markdown.Span
	// items reads all entries whole, which is slow and seldom needed.
	items func() []Item
}

// match is a line with no citation that has the very words of an entry.
type match struct {
	span  markdown.Span
	entry Entry
}

func (d *Document) coverageOf(sections ...*outline.Release) coverage {
	c := coverage{numbers: map[int]bool{}, commits: map[string]bool{}, uncited: map[string][]markdown.Span{}}
	c.items = sync.OnceValue(func() (items []Item) {
		for _, section := range sections {
			items = append(items, d.notes(section).Items...)
		}
		return items
	})
	for _, section := range sections {
		reader := d.readerFor(section)
		cited := d.citedInProse(section, reader)
		for _, entry := range section.Entries {
			if !d.isChange(entry) {
				continue
			}
			refs := reader.Cited(d.file.Document, entry.Text)
			if cited = append(cited, Refs(refs)); refs.Empty() {
				words := wordingKey(d.file.Unindented(entry.Text))
				c.uncited[words] = append(c.uncited[words], entry.Text)
			}
		}
		all := joinAll(cited)
		for _, number := range slices.Concat(all.PRs, all.Backports) {
			c.numbers[number] = true
		}
		for _, id := range all.Commits {
			c.commits[shortCommit(id)] = true
		}
	}
	return c
}

func shortCommit(id string) string { return id[:min(len(id), cite.ShortCommit)] }

// wordingKey is what two lines share if they differ only in case, spacing, escapes or the final full stop.
func wordingKey(text string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.ToLower(markdown.Unescape(text))), " "), ".")
}

func (c coverage) hasNumber(number int) bool { return c.numbers[number] }

func (c coverage) hasCommit(id string) bool { return c.commits[shortCommit(id)] }

// missing returns the entries that the section lacks; of one for several pull requests it keeps
// those that are not cited. A line that has an entry's words and cites nothing stands for one entry at most.
func (c coverage) missing(entries []Entry) (missing []Entry, matched []match) {
	taken := map[markdown.Span]bool{}
	words := sync.OnceValue(func() (sets []overlap.Words) {
		for _, item := range c.items() {
			sets = append(sets, overlap.Of(item.Text))
		}
		return sets
	})
	written := sync.OnceValue(c.wordings)
	for _, entry := range entries {
		if cite.Refs(entry.Refs).Empty() {
			if !written()[wordingKey(withoutLabels(entry.body()))] {
				missing = append(missing, entry)
			}
			continue
		}
		onlyBackports := len(entry.PRs)+len(entry.Commits) == 0
		entry.PRs = slices.DeleteFunc(slices.Clone(entry.PRs), c.hasNumber)
		entry.Commits = slices.DeleteFunc(slices.Clone(entry.Commits), c.hasCommit)
		if slices.ContainsFunc(entry.Backports, c.hasNumber) ||
			!onlyBackports && len(entry.PRs)+len(entry.Commits) == 0 {
			continue
		}
		var lines []markdown.Span
		if len(c.uncited) > 0 {
			lines = c.uncited[wordingKey(entry.Text)]
		}
		switch at := slices.IndexFunc(lines, func(span markdown.Span) bool { return !taken[span] }); {
		case entry.FromChangelog && slices.ContainsFunc(words(), resembles(entry.Text)):
		case at < 0:
			missing = append(missing, entry)
		default:
			taken[lines[at]], matched = true, append(matched, match{lines[at], entry})
		}
	}
	return missing, matched
}

// wordings returns those of all entries without their tags and scopes, with their citations and without.
func (c coverage) wordings() map[string]bool {
	all := map[string]bool{}
	for _, item := range c.items() {
		all[wordingKey(withoutLabels(item.Text))], all[wordingKey(withoutLabels(item.Markdown))] = true, true
	}
	return all
}

// resembles returns a test for the line that a change added to the changelog, which may have been reworded since.
func resembles(text string) func(line overlap.Words) bool {
	words := overlap.Of(withoutLabels(text))
	return func(line overlap.Words) bool { return words.In(line) >= 2.0/3 }
}

// body is the entry's text with its migration note.
func (e Entry) body() string { return strings.TrimSpace(e.Text + "\n\n" + e.Migration) }

package overrides

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/overlap"
)

// readItem returns the line of an item in a changelog, which has the file's style and not that of a layout.
func (r *reader) readItem(item changelog.Item) line {
	l := r.lineOf(item.Text, item.Refs)
	entry, unedited := r.entrySaid(item, l.refs)
	if !unedited {
		// Which numbers are the release's settles what the file's style leaves open.
		if known := r.readText(item.Markdown); slices.ContainsFunc(known.refs, r.inRelease) {
			l, item.Text = known, known.text
		}
		entry, unedited = r.entrySaid(item, l.refs)
	}
	if !slices.ContainsFunc(l.refs, r.inRelease) && !unedited {
		if entry, unedited = r.uncitedEntry(item); entry.Text != "" {
			l = r.lineOf(item.Markdown, entry.Refs)
			item.Text = item.Markdown
		}
	}
	l.tag, _ = item.CutTag()
	if l.text = item.Bare(entry.Area); unedited {
		l.text = fullText(entry)
	} else if match := areaPrefix().FindStringSubmatch(l.text); match != nil && r.isArea(unescaped(match[1])) {
		l.area, l.text = r.area(unescaped(match[1])), l.text[len(match[0]):]
	}
	return l
}

// entrySaid returns the entry that an item cites, and whether the item still has its words.
func (r *reader) entrySaid(item changelog.Item, refs []ref) (cited changelog.Entry, unedited bool) {
	for _, one := range refs {
		for _, found := range r.find(one.selector()) {
			// A line that a change itself wrote has its references in its text.
			whole := changelog.Item{Entry: changelog.Entry{Text: item.Markdown}}
			if cited = r.sources[found.source].Entry; r.says(item, cited) || cited.FromChangelog && whole.Says(cited) {
				return cited, true
			}
		}
	}
	return cited, false
}

// says is Item.Says, but lets a project's own form of entries add words.
func (r *reader) says(item changelog.Item, entry changelog.Entry) bool {
	return item.Says(entry) || r.hasOwnForm && slices.ContainsFunc(entry.Wordings(), func(text string) bool {
		return overlap.Of(text).In(overlap.Of(item.Text)) == 1
	})
}

// uncitedEntry returns the entry that an item stands for without citing it, as where a change wrote its own line.
func (r *reader) uncitedEntry(item changelog.Item) (entry changelog.Entry, unedited bool) {
	whole := changelog.Item{Entry: changelog.Entry{Text: item.Markdown}}
	words, best := overlap.Of(item.Markdown), 2.0/3
	for _, candidate := range r.uncited() {
		share := candidate.words.In(words)
		if share > 0 && (item.Says(candidate.Entry) || whole.Says(candidate.Entry)) {
			return candidate.Entry, true
		}
		if candidate.FromChangelog && share >= best {
			entry, best = candidate.Entry, share
		}
	}
	return entry, false
}

// wordedEntry is an entry and its words.
type wordedEntry struct {
	changelog.Entry
	words overlap.Words
}

func (r *reader) uncitedEntries() (entries []wordedEntry) {
	var cited changelog.Refs
	for _, item := range r.items {
		cited.PRs, cited.Backports = append(cited.PRs, item.PRs...), append(cited.Backports, item.Backports...)
		cited.Commits = append(cited.Commits, item.Commits...)
	}
	for _, entry := range r.release.Entries {
		if !entry.Overlaps(cited) {
			entries = append(entries, wordedEntry{entry, overlap.Of(entry.Text)})
		}
	}
	return entries
}

// placeAsInChangelog changes only what the line's headings and labels contradict, since a changelog need not show
// kinds, areas or dependencies.
func (l *learner) placeAsInChangelog(entry *changelog.Entry, from line) {
	under := from.under
	if area := cmp.Or(from.area, under.area); area != "" && areaKey(area) != areaKey(entry.Area) {
		entry.Area = area
	}
	tagged := classify.TopicOf(from.tag)
	switch {
	case under.section != "":
		if under.section != l.headingOf(*entry) && !suits(under.section, *entry) {
			setSection(entry, under.section, under.section)
		}
	case under.kind != "":
		if !suits(under.kindTitle, *entry) {
			entry.Kind, entry.Section = under.kind, l.sectionOf(under.kind)
		}
	case tagged.Kind() && tagged != classify.Changed && !suits(from.tag, *entry) &&
		!strings.Contains(markdown.Unescape(entry.Text), from.tag):
		entry.Kind, entry.Section = changelog.Kind(tagged), l.sectionOf(changelog.Kind(tagged))
	}
	entry.Dependency = entry.Dependency || under.dependency && !suits("Dependencies", *entry)
}

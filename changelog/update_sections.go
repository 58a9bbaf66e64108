package changelog

import (
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"

	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// fillAndCheck fills the sections until all of the releases' entries read back. That may take a second
// pass: new entries can change a section's style, and so turn what passed for a citation into a mention.
func (u *Updated) fillAndCheck(before series, d *Document, opened, present []Release, options UpdateOptions) error {
	for range 2 {
		written, err := u.fill(before, before.in(d), opened, present, options)
		if err != nil || before.in(u.Document).covers(written) {
			return err
		}
		d, opened, present, options.KeepHandWritten = u.Document, nil, written, false
	}
	if options.Format != nil {
		return errUncited
	}
	return errMisread
}

// fill adds the entries that the sections lack, and returns the releases with the entries that they now cover.
// The style comes from before, which has no empty new sections.
func (u *Updated) fill(
	before, h series, opened, present []Release, options UpdateOptions,
) (written []Release, err error) {
	out, style := newWriter(h.File), styleOf(before)
	recent := before.document.sampleEntries(style.recent)
	repeats := sync.OnceValue(before.repeatsPrereleases)
	for i, release := range slices.Concat(opened, present) {
		target, isNew := h.find(release), i < len(opened)
		if target == nil {
			return nil, errMisread
		}
		empty := noChanges
		if earlier := before.prereleases(release.parsed()); earlier != nil && (!isNew || !repeats()) {
			release.Entries, _ = before.document.coverageOf(earlier...).missing(release.Entries)
			empty = noFurtherChanges
		}
		missing, matched := h.document.coverageOf(target).missing(release.Entries)
		if !isNew && options.KeepHandWritten && !release.unreleased() &&
			h.isHandWritten(target, release, missing, options) {
			u.withhold(missing)
			continue
		}
		if options.KeepWrittenUp && !release.unreleased() && h.isWrittenUp(target, release, missing) {
			u.withhold(missing)
			missing, release.Entries = nil, nil
		}
		w := newEntryWriter(out, style, target, release)
		sample := append(h.document.sampleEntries([]*outline.Release{target}), recent...)
		w.layout = layoutOf(h.File, sample, target, release.SectionOrder, missing)
		w.form = entryFormOf(h.File, sample, h.document.readerFor(target), options.Format)
		if err := w.fill(missing, matched, isNew, empty); err != nil {
			return nil, err
		}
		u.Added, u.Cited, written = u.Added+len(missing), u.Cited+len(matched), append(written, release)
	}
	u.Document, err = h.document.edited(out.edits())
	return written, err
}

// isHandWritten reports whether somebody has worded a section's entries, or chosen which to list.
func (h series) isHandWritten(section *outline.Release, release Release, missing []Entry, options UpdateOptions) bool {
	notes := h.document.notes(section)
	if notes.Blank {
		return slices.ContainsFunc(section.Body, func(block markdown.Block) bool {
			return h.SaysNothingChanged(block) && !saysNoChanges(h.File, block)
		})
	}
	if len(notes.Items) == 0 || slices.ContainsFunc(notes.Items, byHand(release)) {
		return true
	}
	var lacking Refs
	for _, entry := range missing {
		lacking = lacking.Join(entry.Refs)
	}
	return options.MergedAfter != nil && !options.MergedAfter(lacking, notes.Cited)
}

// isWrittenUp reports whether people have written a release's notes ahead of it. A line or two
// for a large release are only a start.
func (h series) isWrittenUp(section *outline.Release, release Release, missing []Entry) bool {
	const mostMissingPerLine = 3
	notes := h.document.notes(section)
	items := notes.Items
	written := len(sliceutil.Filter(items, byHand(release)))
	changes := sliceutil.Filter(missing, func(e Entry) bool { return !e.Dependency })
	if len(items) == 0 && !notes.Blank { // prose may be only an introduction, so it takes a paragraph for each change
		isProse := func(block markdown.Block) bool { return block.Kind == markdown.Paragraph && !h.IsPlaceholder(block) }
		return len(changes) <= len(sliceutil.Filter(section.Body[len(h.Opening(section)):], isProse))
	}
	return written*2 > len(items) && len(changes) <= mostMissingPerLine*written
}

// byHand returns a test for the entries that are not in the words generated for a release.
func byHand(release Release) func(Item) bool {
	// The file's style may wrap a line, and move or drop its final full stop.
	words := func(text string) string { return wordingKey(withoutLabels(firstParagraph(text))) }
	generated := map[string]Refs{}
	for _, entry := range release.Entries {
		for _, text := range entry.Wordings() {
			if text = words(text); !entry.FromChangelog {
				generated[text] = generated[text].Join(entry.Refs)
			}
		}
	}
	// A fragment tool writes the same words, but may cite the issue.
	return func(item Item) bool {
		refs, found := generated[words(item.Text)]
		return !found || slices.ContainsFunc(item.PRs, func(pr int) bool { return !refs.Cites(pr) })
	}
}

func (u *Updated) withhold(entries []Entry) {
	u.Withheld, u.lacking = u.Withheld+len(entries), new(append(u.Lacking(), entries...))
}

func firstParagraph(text string) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[:markdown.ParagraphEnd(lines)], "\n")
}

// covers reports whether the releases' entries all read back.
func (h series) covers(releases []Release) bool {
	return !slices.ContainsFunc(releases, func(release Release) bool {
		target := h.find(release)
		if target == nil {
			return true
		}
		missing, matched := h.document.coverageOf(target).missing(release.Entries)
		return len(missing)+len(matched) > 0
	})
}

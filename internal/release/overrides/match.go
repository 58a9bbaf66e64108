package overrides

import "github.com/relnotes/relnotes/internal/text/overlap"

// citation is one reference of one line.
type citation struct {
	line int
	ref
}

// matchOriginals finds, for each reference of each line, the entry that cited it before.
// Of several, the most similar are paired first.
func (l *learner) matchOriginals(lines []line, citingLines map[ref][]int) map[citation]*resultEntry {
	type match struct {
		line       int
		original   *resultEntry
		similarity int
	}
	matches := map[ref][]match{}
	for i := range l.before.entries {
		original := &l.before.entries[i]
		for _, r := range refsOf(original.Refs) {
			for _, at := range citingLines[r] {
				score := similarity(lines[at].text, fullText(original.Entry))
				if r != (ref{}) || score >= minSimilarity {
					matches[r] = append(matches[r], match{at, original, score})
				}
			}
		}
	}
	originals := map[citation]*resultEntry{}
	for r, candidates := range matches {
		sortBy(candidates, func(m match) int { return -m.similarity })
		paired := map[*resultEntry]bool{}
		for _, reuse := range []bool{false, r != (ref{})} {
			for _, m := range candidates {
				if key := (citation{m.line, r}); originals[key] == nil && (reuse || !paired[m.original]) {
					originals[key], paired[m.original] = m.original, true
				}
			}
		}
	}
	return originals
}

// minSimilarity is the similarity from which two entries that cite nothing are taken for one.
const minSimilarity = 50

// similarity is the share of their words that two texts have in common, up to 100 for the same text.
func similarity(a, b string) int {
	if sameText(a, b) {
		return 100
	}
	return int(99 * overlap.Of(a).With(overlap.Of(b)))
}

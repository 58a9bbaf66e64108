package ship

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/render"
)

// Notes is Markdown that can be shortened an entry at a time.
type Notes struct {
	// optional counts the entries that may be cut: all but breaking changes and images.
	optional int
	// without renders the notes less that many of those entries.
	without func(cut int) (string, error)
	// whereInFull ends a sentence that tells readers where to find the rest.
	whereInFull string
}

// Generated returns a release's notes. Dependency updates are the first to be
// cut, then the last entries.
func Generated(release changelog.Release, options render.Options) Notes {
	var changes, dependencies []int
	for i, entry := range release.Entries {
		switch {
		case entry.Breaking:
		case entry.Dependency:
			dependencies = append(dependencies, i)
		default:
			changes = append(changes, i)
		}
	}
	optional := slices.Concat(changes, dependencies)
	options.NoTitle = true
	return Notes{
		optional:    len(optional),
		whereInFull: fmt.Sprintf("`relnotes generate %s` prints the full notes", release.Tag),
		without: func(cut int) (string, error) {
			gone := slices.Sorted(slices.Values(optional[len(optional)-cut:]))
			shorter := release
			shorter.Entries = nil
			for i, entry := range release.Entries {
				if _, isGone := slices.BinarySearch(gone, i); !isGone {
					shorter.Entries = append(shorter.Entries, entry)
				}
			}
			return render.Markdown(shorter, options)
		},
	}
}

// Fit returns the longest form of the notes that has at most limit bytes once
// wrapped, and how many entries it lacks.
func (n Notes) Fit(limit int, wrap func(notes string) string) (text string, cut int, err error) {
	fits := func(cut int) bool {
		if text, err = n.without(cut); cut > 0 {
			text = fmt.Sprintf("%s\n\n_Shortened to fit GitHub's limit, leaving out %d of the entries. %s._\n", strings.TrimSpace(text), cut, n.whereInFull)
		}
		text = wrap(text)
		return err != nil || len(text) <= limit
	}
	if fits(0) {
		return text, 0, err
	}
	cut = min(sort.Search(n.optional, fits), n.optional)
	if !fits(cut) {
		return "", 0, fmt.Errorf("with every entry cut but breaking changes and images, %d bytes remain, and GitHub takes %d; shorten the hand-written text or the breaking changes", len(text), limit)
	}
	return text, cut, err
}

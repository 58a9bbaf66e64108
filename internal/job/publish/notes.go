package publish

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/outline"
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

// Generated returns a release's notes. Its lists are cut from their ends, in this order:
// dependencies, contributors, interface changes (removals last), and the entries.
func Generated(release changelog.Release, options render.Options) Notes {
	var changes, bumps []int
	for i, entry := range release.Entries {
		switch {
		case entry.Breaking:
		case entry.Dependency:
			bumps = append(bumps, i)
		default:
			changes = append(changes, i)
		}
	}
	release.Interface = slices.Clone(release.Interface)
	importance := []changelog.Kind{changelog.Removed, changelog.Changed, changelog.Added}
	slices.SortStableFunc(release.Interface, func(a, b changelog.InterfaceChange) int {
		return slices.Index(importance, a.Change) - slices.Index(importance, b.Change)
	})
	options.NoTitle = true
	return Notes{
		optional: len(bumps) + len(release.Dependencies) + len(release.Contributors) + len(release.Interface) +
			len(changes),
		whereInFull: fmt.Sprintf("`relnotes generate %s` prints the full notes", release.Tag),
		without: func(cut int) (string, error) {
			shorter := release
			_, goneBumps := cutEnd(bumps, &cut)
			shorter.Dependencies, _ = cutEnd(release.Dependencies, &cut)
			shorter.Contributors, _ = cutEnd(release.Contributors, &cut)
			shorter.Interface, _ = cutEnd(release.Interface, &cut)
			_, goneChanges := cutEnd(changes, &cut)
			gone := slices.Sorted(slices.Values(slices.Concat(goneBumps, goneChanges)))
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

// cutEnd takes up to count items off the end of a list, and lowers count by as many.
func cutEnd[T any](list []T, count *int) (kept, gone []T) {
	at := max(len(list)-*count, 0)
	*count -= len(list) - at
	return list[:at], list[at:]
}

// Written returns hand-written notes, which are cut from the end. url is the
// page of the file that holds them.
func Written(text, url string) (Notes, error) {
	file, err := outline.Parse(text)
	if err != nil {
		return Notes{}, err
	}
	optional := slices.DeleteFunc(file.Whole().Entries, func(entry outline.Entry) bool {
		return entry.Breaking || entry.Section.Under(classify.Images) || file.ListsImages(entry.Block)
	})
	return Notes{
		optional:    len(optional),
		whereInFull: fmt.Sprintf("[The changelog](%s) has the full notes", url),
		without: func(cut int) (string, error) {
			var kept strings.Builder
			from := 0
			for _, entry := range optional[len(optional)-cut:] {
				kept.WriteString(file.Source[from:entry.Start])
				from = entry.End
			}
			return kept.String() + file.Source[from:], nil
		},
	}, nil
}

// Whole returns the notes with nothing cut.
func (n Notes) Whole() (string, error) { return n.without(0) }

// Fit returns the longest form of the notes that has at most limit bytes once
// wrapped, and how many entries it lacks.
func (n Notes) Fit(limit int, wrap func(notes string) string) (text string, cut int, err error) {
	fits := func(cut int) bool {
		if text, err = n.without(cut); cut > 0 {
			text = fmt.Sprintf("%s\n\n_Shortened to fit the size limit, leaving out %d of the entries. %s._\n",
				strings.TrimSpace(text), cut, n.whereInFull)
		}
		text = wrap(text)
		return err != nil || len(text) <= limit
	}
	if fits(0) {
		return text, 0, err
	}
	cut = min(sort.Search(n.optional, fits), n.optional)
	if !fits(cut) {
		return "", 0, fmt.Errorf("with every entry cut but breaking changes and images, %d bytes remain, "+
			"and the limit is %d; shorten the hand-written text or the breaking changes", len(text), limit)
	}
	return text, cut, err
}

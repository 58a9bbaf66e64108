package learn

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/text/overlap"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/release/precedent"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// line is one entry of past notes.
type line struct {
	// section is the entry's tag or heading, or empty.
	section string
	// numbers are all that it names, mentions too.
	numbers []int
	commits []string
	words   overlap.Words
	// place is how far down the notes it stands, from 0 to 1.
	place float64
}

// linesOf returns the entries of one release's notes.
func linesOf(items []changelog.Item, reader cite.Reader) (lines []line) {
	for _, item := range items {
		lines = append(lines, line{
			section: sectionOf(item),
			numbers: slices.Concat(item.PRs, item.Backports, reader.NumbersIn(item.Markdown)),
			commits: item.Commits,
			words:   keywordsOf(item.Text),
		})
	}
	return lines
}

// sectionOf prefers a tag such as "[BUGFIX]", then the innermost usual heading, then the innermost.
func sectionOf(item changelog.Item) string {
	if item.Section != "" {
		return item.Section
	}
	for _, heading := range slices.Backward(item.Headings) {
		if classify.TopicOf(heading) != "" {
			return heading
		}
	}
	if len(item.Headings) == 0 {
		return ""
	}
	return item.Headings[len(item.Headings)-1]
}

// preferredLine chooses between two lines for one change: the first, unless only the second has a kind's heading.
func preferredLine(first, second line) line {
	if first.section == "" || !classify.TopicOf(first.section).Kind() && classify.TopicOf(second.section).Kind() {
		return second
	}
	return first
}

// match finds the line of each change that has one, and the share of the lines that have a change.
// It goes by citation, then by an issue that both name, then by wording.
func match(
	lines []line, decisions []*notes.Decision, reader cite.Reader,
) (found map[*notes.Decision]line, share float64) {
	const leastAlike = 0.6
	byNumber, byIssue, byCommit := map[int]*notes.Decision{}, map[int]*notes.Decision{}, map[string]*notes.Decision{}
	words := make([]overlap.Words, len(decisions))
	for i, d := range decisions {
		for _, number := range history.Numbers(d.Change) {
			byNumber[number] = d
		}
		for _, issue := range d.Change.Closes {
			byIssue[issue.Number] = d
		}
		for _, commit := range d.Change.Messages() {
			byCommit[commit.ShortID()] = d
			for _, number := range reader.NumbersIn(commit.Subject + "\n" + commit.Body) {
				byIssue[number] = d
			}
		}
		words[i] = keywordsOf(d.Entries[0].Text)
	}
	found = map[*notes.Decision]line{}
	for _, l := range lines {
		var cited []*notes.Decision
		for _, id := range l.commits {
			cited = append(cited, byCommit[id[:min(len(id), cite.ShortCommit)]])
		}
		for _, index := range []map[int]*notes.Decision{byNumber, byIssue} {
			for _, number := range l.numbers {
				cited = append(cited, index[number])
			}
			if cited = slices.DeleteFunc(cited, func(d *notes.Decision) bool { return d == nil }); len(cited) > 0 {
				break
			}
		}
		if len(cited) == 0 {
			best := leastAlike
			for i, d := range decisions {
				if likeness := l.words.With(words[i]); likeness >= best {
					cited, best = []*notes.Decision{d}, likeness
				}
			}
		}
		for _, d := range cited {
			found[d] = preferredLine(found[d], l)
		}
		share += float64(min(1, len(cited))) / float64(len(lines))
	}
	return found, share
}

func keywordsOf(text string) overlap.Words {
	return overlap.Of(strings.Join(precedent.Keywords(text), " "))
}

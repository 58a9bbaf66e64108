package audit

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/link"
)

func (a *audit) links() link.Links {
	return link.Links{Kind: link.Kind(a.release.Forge), URL: a.release.RepositoryURL}
}

// citedNumbers returns the numbers that an entry gives as its source.
func citedNumbers(item changelog.Item) []int { return slices.Concat(item.PRs, item.Backports) }

// hasTitleInCommit reports whether a commit of the release has the title of a change from
// elsewhere as one of its lines, as a squash of cherry-picks does.
func (a *audit) hasTitleInCommit(change *history.Change) bool {
	const telling = 4 // words; "Update the vendor" happens again and again
	if len(strings.Fields(change.Title)) < telling {
		return false
	}
	isTitle := func(line string) bool {
		return strings.EqualFold(strings.TrimLeft(strings.TrimSpace(line), "*- "), change.Title)
	}
	return slices.ContainsFunc(a.decisions, func(d *notes.Decision) bool {
		return slices.ContainsFunc(d.Change.Messages(), func(commit *git.Commit) bool {
			return isTitle(commit.Subject) || slices.ContainsFunc(strings.Split(commit.Body, "\n"), isTitle)
		})
	})
}

var supersedes = strings.NewReplacer("Supersedes", "Closes", "supersedes", "closes")

// numbersNamedBy returns the numbers in a change's subjects, and those that it closes or supersedes.
func numbersNamedBy(change *history.Change, links link.Links) []int {
	reader := cite.Reader{Links: links}
	numbers := reader.NumbersIn(change.Title)
	closed := slices.Concat(change.Closes, forge.IssuesClosedBy(links, supersedes.Replace(change.Body)))
	for _, commit := range change.Messages() {
		numbers = append(numbers, reader.NumbersIn(commit.Subject)...)
		closed = append(closed, forge.IssuesClosedBy(links, supersedes.Replace(commit.Body))...)
	}
	for _, issue := range closed {
		if issue.Repository == "" {
			numbers = append(numbers, issue.Number)
		}
	}
	return sliceutil.SortedSet(numbers)
}

package audit

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// checkCompleteness looks at all of the notes, since their prose may cite what no entry does,
// and at those of the release's prereleases.
func (a *audit) checkCompleteness(known lookups) (findings []finding.Finding) {
	covered, commits := a.covered(known)
	citesAny := len(covered)+len(commits) > 0
	for _, entry := range a.release.Entries {
		if len(entry.PRs) == 0 || entry.Dependency || a.byNumber[entry.PRs[0]] == nil {
			continue
		}
		if a.isListed(entry, covered, commits) {
			continue
		}
		covered[entry.PRs[0]] = true // once for a pull request with several entries
		summary, _, _ := strings.Cut(entry.Text, "\n")
		findings = append(findings,
			missingPR.Findingf("%s is in %s but not in the notes: \"%s\"; add it, or hide it with `relnotes edit`",
				a.links().Cite(entry.PRs[0]), a.releaseName(), markdown.Unescape(summary)))
	}
	if len(findings) > 0 && !citesAny && len(a.written.Items) > 0 {
		uncited := missingPR.Findingf("the notes cite no pull request, so what they leave out can't be told; " +
			"compare them with `relnotes generate`")
		uncited.Severity = finding.Note // it is the project's style, not a slip
		return []finding.Finding{uncited}
	}
	return findings
}

// isListed reports whether the notes cite an entry's pull request or one of its commits, or have its own line.
func (a *audit) isListed(entry changelog.Entry, numbers map[int]bool, commits map[string]bool) bool {
	citesNumber := func(number int) bool { return numbers[number] }
	citesCommit := func(commit *git.Commit) bool { return commits[commit.ShortID()] }
	isOwnLine := func(item changelog.Item) bool { return repeats(item, entry) }
	return slices.ContainsFunc(slices.Concat(entry.PRs, entry.Backports), citesNumber) ||
		slices.ContainsFunc(a.byNumber[entry.PRs[0]][0].Change.Messages(), citesCommit) ||
		entry.FromChangelog && slices.ContainsFunc(a.written.Items, isOwnLine)
}

// repeats reports whether an item has the words of an entry.
func repeats(item changelog.Item, entry changelog.Entry) bool {
	return outline.Letters(strings.TrimPrefix(item.Text, "["+entry.Section+"]")) == outline.Letters(entry.Text)
}

// covered returns the pull requests and commits that the notes account for.
func (a *audit) covered(known lookups) (numbers map[int]bool, commits map[string]bool) {
	numbers, commits = map[int]bool{}, map[string]bool{}
	for _, written := range append([]changelog.Notes{a.written.Notes}, a.written.Prereleases...) {
		// A pull request must be cited to count as listed. For the issue that it fixes, a mention is enough.
		issues := slices.DeleteFunc(slices.Clone(written.Numbers), func(number int) bool {
			return a.byNumber[number] != nil || a.mentionedBy[number] == nil
		})
		for _, number := range slices.Concat(written.Cited.PRs, written.Cited.Backports, issues) {
			numbers[number] = true
			for _, d := range a.mentionedBy[number] {
				numbers[d.Change.Number] = numbers[d.Change.Number] || a.byNumber[number] == nil
			}
			for _, location := range known.landed[number] { // a backport on another branch
				numbers[location.Change.Number] = true
			}
		}
		for _, id := range written.Cited.Commits {
			commits[id[:cite.ShortCommit]] = true
		}
	}
	return numbers, commits
}

// Package audit checks written notes against the history and source of their release.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/finding"
)

var (
	prNotInRelease = finding.Define("pr-not-in-release", finding.Error,
		"An entry cites a pull request that another release shipped, or none has.")
	wrongProvider = finding.Define("wrong-provider", finding.Error,
		"An entry stands under one provider, and its pull request changes only another.")
	revertedPR = finding.Define("reverted-pr", finding.Warning,
		"An entry cites a pull request that is reverted within the release.")
	missingPR = finding.Define("missing-pr", finding.Warning,
		"A user-facing pull request of the release is not cited.")
	unknownName = finding.Define("unknown-name", finding.Warning,
		"A flag or identifier in an entry is nowhere in the release's source.")
	unknownPR = finding.Define("unknown-pr", finding.Warning,
		"An entry cites a number that is no pull request or issue.")
	unsupportedClaim = finding.Define("unsupported-claim", finding.Warning,
		"A number, version or advisory in an entry is in no message or diff of the changes that it cites.")
	unmarkedBreak = finding.Define("unmarked-break", finding.Warning,
		"A breaking change is listed as an ordinary one.")
	uncitedEntry = finding.Define("uncited-entry", finding.Warning,
		"An entry cites nothing, in notes whose other entries do.")
)

// audit checks written notes against the history of their release.
type audit struct {
	file      string
	written   changelogfile.Written
	release   changelog.Release
	areas     []config.Area
	decisions []*notes.Decision
	// byNumber has each change under its own number and its backport's.
	byNumber map[int][]*notes.Decision
	// mentionedBy has each change under the numbers that its commits and its description name.
	mentionedBy map[int][]*notes.Decision
	// highest is the release's last pull request. knowsNumbers is set if git knows half of the cited numbers, or more.
	highest      int
	knowsNumbers bool
}

func newAudit(file string, written changelogfile.Written, n *release.Notes) *audit {
	a := &audit{
		file: file, written: written, release: n.Release, areas: n.Scope.Areas, decisions: n.Decisions,
		byNumber: map[int][]*notes.Decision{}, mentionedBy: map[int][]*notes.Decision{},
	}
	for _, d := range n.Decisions {
		for _, number := range history.Numbers(d.Change) {
			a.byNumber[number], a.highest = append(a.byNumber[number], d), max(a.highest, number)
		}
		for _, number := range numbersNamedBy(d.Change, a.links()) {
			a.mentionedBy[number] = append(a.mentionedBy[number], d)
		}
	}
	a.knowsNumbers = a.highest > 0 && 2*len(a.allUnknownNumbers()) <= len(written.Cited.PRs)
	return a
}

// allUnknownNumbers returns the numbers that entries cite, and that no change of the release has or mentions.
func (a *audit) allUnknownNumbers() (numbers []int) {
	for _, item := range a.written.Items {
		numbers = append(numbers, a.unknownNumbers(item)...)
	}
	return sliceutil.SortedSet(numbers)
}

func (a *audit) unknownNumbers(item changelog.Item) []int {
	return slices.DeleteFunc(citedNumbers(item), func(number int) bool {
		return a.byNumber[number] != nil || a.isMentioned(number)
	})
}

// isMentioned reports whether a change names the number in its subject or as what it
// closes, as a hand-made backport or the fix of an issue does.
func (a *audit) isMentioned(number int) bool {
	return slices.ContainsFunc(a.mentionedBy[number], func(d *notes.Decision) bool {
		return d.Change.Excluded == nil || d.Change.Excluded.Reason != history.Reverted
	})
}

// findings returns what is wrong with the intro and the entries, in their order, and then what they leave out.
func (a *audit) findings(known lookups) (findings []finding.Finding) {
	top, uncited := max(a.written.Line, 1), a.uncitedItems()
	for _, found := range a.describe(known.problems[len(a.written.Items)]) {
		findings = append(findings, found.At(a.file, top, 1))
	}
	for i, item := range a.written.Items {
		own := slices.Concat(a.checkRelease(item, known), a.checkReverts(item), a.checkProvider(item),
			a.describe(known.problems[i]))
		if uncited[i] {
			own = append(own, uncitedEntry.Findingf("this entry cites no pull request or commit, as the others do; "+
				"add the one that made the change, or remove the entry"))
		}
		for _, found := range own {
			findings = append(findings, found.At(a.file, item.Line, item.Column))
		}
	}
	findings = append(findings, a.checkBreaks()...)
	for _, found := range a.checkCompleteness(known) {
		findings = append(findings, found.At(a.file, top, 1))
	}
	return findings
}

func (a *audit) releaseName() string { return cmp.Or(a.release.Tag, "the unreleased changes") }

func (a *audit) checkRelease(item changelog.Item, known lookups) (findings []finding.Finding) {
	for _, number := range a.unknownNumbers(item) {
		add := func(rule finding.Rule, why string) {
			findings = append(findings, rule.Findingf("%s is not in %s: %s; correct the number, or remove the entry",
				a.links().Cite(number), a.releaseName(), why))
		}
		if slices.Contains(known.unmerged, number) {
			add(prNotInRelease, "it is not merged")
		} else if where, elsewhere := a.whereShipped(known.landed[number]); elsewhere {
			add(prNotInRelease, where)
		} else if why := a.whyUnknown(number, item, known); why != "" {
			add(unknownPR, why)
		}
	}
	return findings
}

// whyUnknown says why a number seems to be made up, or returns "". Git alone can't tell an issue from nothing,
// but an issue is older than its fix, or not much newer if the entry also cites the fix.
func (a *audit) whyUnknown(number int, item changelog.Item, known lookups) string {
	const laterIssues = 100
	if exists, asked := known.exists[number]; asked || len(known.landed[number]) > 0 {
		if asked && !exists {
			return "the repository has no such pull request or issue"
		}
		return ""
	}
	highest := a.highest
	if len(a.unknownNumbers(item)) < len(citedNumbers(item)) {
		highest += laterIssues
	}
	// Where commits carry no numbers, most that are cited are unknown.
	if a.knowsNumbers && number > highest {
		return fmt.Sprintf("its last pull request is %s, and no commit names that number", a.links().Cite(a.highest))
	}
	return ""
}

// whereShipped says where a pull request went, unless it is unknown or went into this release after all.
func (a *audit) whereShipped(locations []history.Location) (where string, elsewhere bool) {
	var tags []string
	for _, location := range locations {
		if a.byNumber[location.Change.Number] != nil || a.hasTitleInCommit(location.Change) {
			return "", false
		}
		for _, r := range location.Releases {
			tags = sliceutil.AppendNew(tags, r.Tag.Name)
		}
	}
	if tags == nil {
		return "it is merged, but in no release yet", len(locations) > 0
	}
	return "it shipped in " + strings.Join(tags, " and "), !slices.Contains(tags, a.release.Tag)
}

func (a *audit) checkReverts(item changelog.Item) (findings []finding.Finding) {
	for _, number := range citedNumbers(item) {
		decisions := a.byNumber[number]
		stands := slices.ContainsFunc(decisions, func(d *notes.Decision) bool { return d.Omitted != history.Reverted })
		if decisions != nil && !stands && !strings.Contains(strings.ToLower(item.Text), "revert") {
			findings = append(findings, revertedPR.Findingf("%s is no change for users: %s; remove the entry",
				a.links().Cite(number), decisions[0].Change.Excluded.Detail))
		}
	}
	return findings
}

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
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/sourcenames"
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
)

// Audit checks written notes against the history of their release. What it needs
// from beyond the release's range it asks for with UnknownNumbers and Names.
type Audit struct {
	file      string
	written   changelogfile.Written
	release   changelog.Release
	areas     []config.Area
	decisions []*notes.Decision
	// byNumber has each change under its own number and its backport's.
	byNumber map[int][]*notes.Decision
	// mentionedBy has each change under the numbers that its commits and its description name.
	mentionedBy map[int][]*notes.Decision
}

// Evidence is what the repository and the forge say about an audit's UnknownNumbers and Names.
type Evidence struct {
	// Landed says where each of the UnknownNumbers that is a merged pull request landed.
	Landed map[int][]history.Location
	// Unmerged are the UnknownNumbers that are open or closed pull requests.
	Unmerged []int
	// Missing has those of the Names that the source lacks, with the nearest that it has.
	Missing map[string]string
}

// NewAudit takes the written notes with their file's name, and the generated release with its providers and decisions.
func NewAudit(
	file string, written changelogfile.Written, release changelog.Release, areas []config.Area, decisions []*notes.Decision,
) *Audit {
	a := &Audit{file, written, release, areas, decisions, map[int][]*notes.Decision{}, map[int][]*notes.Decision{}}
	for _, d := range decisions {
		for _, number := range history.Numbers(d.Change) {
			a.byNumber[number] = append(a.byNumber[number], d)
		}
		for _, number := range numbersNamedBy(d.Change, a.links()) {
			a.mentionedBy[number] = append(a.mentionedBy[number], d)
		}
	}
	return a
}

// UnknownNumbers returns the numbers that entries cite, and that no change of the release has or mentions.
func (a *Audit) UnknownNumbers() (numbers []int) {
	for _, item := range a.written.Items {
		numbers = append(numbers, a.unknownNumbers(item)...)
	}
	return sliceutil.SortedSet(numbers)
}

func (a *Audit) unknownNumbers(item changelog.Item) []int {
	return slices.DeleteFunc(citedNumbers(item), func(number int) bool {
		return a.byNumber[number] != nil || a.isMentioned(number)
	})
}

// isMentioned reports whether a change names the number in its subject or as what it
// closes, as a hand-made backport or the fix of an issue does.
func (a *Audit) isMentioned(number int) bool {
	return slices.ContainsFunc(a.mentionedBy[number], func(d *notes.Decision) bool {
		return d.Change.Excluded == nil || d.Change.Excluded.Reason != history.Reverted
	})
}

// Names returns the flags and identifiers that entries say are there.
func (a *Audit) Names() (names []string) {
	for _, item := range a.written.Items {
		names = append(names, namesIn(item)...)
	}
	return sliceutil.SortedSet(names)
}

func namesIn(item changelog.Item) []string {
	if item.Dependency {
		return nil // they are the dependency's
	}
	return sourcenames.Mentioned(item.Markdown, item.Kind == changelog.Removed)
}

// Findings returns what is wrong with the entries, in their order, and then what they leave out.
func (a *Audit) Findings(evidence Evidence) (findings []finding.Finding) {
	for _, item := range a.written.Items {
		for _, found := range slices.Concat(a.checkRelease(item, evidence), a.checkReverts(item), a.checkProvider(item),
			a.checkNames(item, evidence)) {
			findings = append(findings, found.At(a.file, item.Line, item.Column))
		}
	}
	for _, found := range a.checkCompleteness(evidence) {
		findings = append(findings, found.At(a.file, max(a.written.Line, 1), 1))
	}
	return findings
}

func (a *Audit) releaseName() string { return cmp.Or(a.release.Tag, "the unreleased changes") }

func (a *Audit) checkRelease(item changelog.Item, evidence Evidence) (findings []finding.Finding) {
	for _, number := range a.unknownNumbers(item) {
		if slices.Contains(evidence.Unmerged, number) {
			findings = append(findings,
				prNotInRelease.Findingf("%s is not in %s: it is not merged; correct the number, or remove the entry",
					a.links().Cite(number), a.releaseName()))
		} else if where, elsewhere := a.whereShipped(evidence.Landed[number]); elsewhere {
			findings = append(findings,
				prNotInRelease.Findingf("%s is not in %s: %s; correct the number, or remove the entry",
					a.links().Cite(number), a.releaseName(), where))
		}
	}
	return findings
}

// whereShipped says where a pull request went, unless it is unknown or went into this release after all.
func (a *Audit) whereShipped(locations []history.Location) (where string, elsewhere bool) {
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

func (a *Audit) checkReverts(item changelog.Item) (findings []finding.Finding) {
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

func (a *Audit) checkNames(item changelog.Item, evidence Evidence) (findings []finding.Finding) {
	for _, name := range namesIn(item) {
		if meant, missing := evidence.Missing[name]; missing {
			advice := "check its spelling"
			if meant != "" {
				advice = fmt.Sprintf("the nearest is `%s`", meant)
			}
			findings = append(findings, unknownName.Findingf("`%s` is nowhere in the source of %s; %s", name,
				cmp.Or(a.release.Tag, "HEAD"), advice))
		}
	}
	return findings
}

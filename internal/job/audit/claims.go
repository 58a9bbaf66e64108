package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/release/claims"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/finding"
	"github.com/relnotes/relnotes/internal/text/outline"
)

// claims returns a line for each item, and a last one for the intro. What cites no change of the release may be
// about any.
func (a *audit) claims() (lines []claims.Line) {
	byCommit := map[string]*notes.Decision{}
	for _, d := range a.decisions {
		for _, commit := range d.Change.Messages() {
			byCommit[commit.ShortID()] = d
		}
	}
	shipped := sliceutil.Filter(a.decisions, func(d *notes.Decision) bool { return d.Omitted != notes.OutsideComponent })
	// People know more than the history: they may link to anything, and name what is gone or is another program's.
	doubtful := func(claim claims.Claim) bool { return !claim.Certain || strings.ContainsAny(claim.Text[:1], "#!") }
	for _, item := range a.written.Items {
		var line claims.Line
		for _, number := range citedNumbers(item) {
			line.Changes = slices.Concat(line.Changes, a.byNumber[number], a.mentionedBy[number])
		}
		for _, id := range item.Commits {
			if d := byCommit[id[:cite.ShortCommit]]; d != nil {
				line.Changes = append(line.Changes, d)
			}
		}
		if line.Changes == nil {
			line.Changes = shipped
		}
		line.Claims = slices.DeleteFunc(claims.In(item.Text, item.Kind == changelog.Removed), func(c claims.Claim) bool {
			return doubtful(c) || item.Dependency && c.Kind == claims.Name // it is the dependency's
		})
		lines = append(lines, line)
	}
	return append(lines, claims.Line{
		Claims: slices.DeleteFunc(claims.In(a.written.Release.Intro, false), doubtful), Changes: shipped,
	})
}

func (a *audit) describe(problems []claims.Problem) (findings []finding.Finding) {
	for _, problem := range problems {
		switch said := problem.Describe(cmp.Or(a.release.Tag, "HEAD")); {
		case !problem.Certain:
		case problem.Kind != claims.Name:
			findings = append(findings, unsupportedClaim.Findingf("%s; check it, or cite the change that shows it", said))
		case problem.Nearest == "":
			findings = append(findings, unknownName.Findingf("%s; check its spelling", said))
		default:
			findings = append(findings, unknownName.Findingf("%s", said))
		}
	}
	return findings
}

// uncitedItems marks the items that cite nothing where that is not the project's way. A list with no citation at
// all is prose, such as highlights, unless it is short and stands under a kind's heading.
func (a *audit) uncitedItems() []bool {
	const short = 2
	items := a.written.Items
	cites := func(item changelog.Item) bool {
		return !cite.Refs(item.Refs).Empty() || strings.Contains(item.Markdown, "://") || strings.Contains(item.Markdown, "#")
	}
	own := map[string]bool{} // the lines that changes wrote, or that a person added with `relnotes edit`
	for _, entry := range a.release.Entries {
		own[outline.Letters(entry.Text)] = entry.FromChangelog || cite.Refs(entry.Refs).Empty()
	}
	listOf := func(item changelog.Item) string { return strings.Join(item.Headings, "\n") + "\n" + item.Section }
	citing, citingIn, sizes := 0, map[string]bool{}, map[string]int{}
	for _, item := range items {
		if sizes[listOf(item)]++; cites(item) {
			citing, citingIn[listOf(item)] = citing+1, true
		}
	}
	uncited := make([]bool, len(items))
	for i, item := range items {
		_, text := item.CutTag()
		uncited[i] = 2*citing >= len(items) && !cites(item) && !item.Dependency && !own[outline.Letters(text)] &&
			(citingIn[listOf(item)] || !item.KindGuessed && sizes[listOf(item)] <= short)
	}
	return uncited
}

// checkBreaks finds the breaking changes that are listed, but nowhere as breaking or as removed.
func (a *audit) checkBreaks() (findings []finding.Finding) {
	marked, first := map[string]bool{}, map[string]changelog.Item{}
	for _, written := range append([]changelog.Notes{a.written.Notes}, a.written.Prereleases...) {
		for _, item := range written.Items {
			for _, name := range a.namesOf(item.Refs) {
				marked[name] = marked[name] || item.Breaking || item.Kind == changelog.Removed
			}
		}
		for _, section := range written.Release.Sections {
			if classify.TopicOf(section.Title) == classify.Breaking {
				for _, number := range (cite.Reader{Links: a.links()}).NumbersIn(section.Body) {
					marked[a.links().Cite(number)] = true
				}
			}
		}
	}
	for _, item := range slices.Backward(a.written.Items) {
		for _, name := range a.namesOf(item.Refs) {
			first[name] = item
		}
	}
	for _, entry := range a.release.Entries {
		names := a.namesOf(entry.Refs)
		at := slices.IndexFunc(names, func(name string) bool { return first[name].Line > 0 })
		if !entry.Breaking || at < 0 || slices.ContainsFunc(names, func(name string) bool { return marked[name] }) {
			continue
		}
		item := first[names[at]]
		marked[names[at]] = true // once for a pull request with several entries
		findings = append(findings, unmarkedBreak.Findingf("%s is a breaking change, but is listed as an ordinary one; "+
			"mark it, or move it under a heading for breaking changes", names[at]).At(a.file, item.Line, item.Column))
	}
	return findings
}

// namesOf returns what is cited as messages name it.
func (a *audit) namesOf(refs changelog.Refs) []string {
	return append(sliceutil.Map(slices.Concat(refs.PRs, refs.Backports), a.links().Cite),
		sliceutil.Map(refs.Commits, func(id string) string { return id[:cite.ShortCommit] })...)
}

package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/release/notes"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/finding"
)

var (
	prNoteMissing = finding.Define("pr-note-missing", finding.Error,
		"A pull request has no release note, and does not say NONE.")
	prNoteUnusable = finding.Define("pr-note-unusable", finding.Error,
		"A pull request's note is a placeholder, or too short to tell users anything.")
	prLabelConflict = finding.Define("pr-label-conflict", finding.Error,
		"A pull request's labels contradict each other or its note.")
)

var (
	unfinishedNote = lazyre.New(`(?i)^\W*(?:(?:todo|tbd|wip|fixme)(?:\W*$|[:\]]|\\\])|` +
		`(?:(?:add|write|enter|insert|put) )?(?:your |the |a )?(?:release[ -])?notes? (?:goes )?here\W*$)`)
	// oneWord is for scripts that put spaces between words.
	oneWord = lazyre.New(`^[[:graph:]]*$`)
)

// Proposal checks that a pull request is ready to become an entry. titles lets any title be its note.
func Proposal(review notes.Review, titles bool) []finding.Finding {
	findings := labelConflicts(review)
	name, first := review.Change.Name(), review.Entries[0]
	switch {
	case review.Omitted != "", first.Dependency:
		return findings
	case review.EmptyBlock:
		return append(findings, prNoteMissing.Findingf("%s has an empty release-note block; "+
			"write in it what changes for users, or NONE", name))
	case !review.Written && !review.TypedTitle && !titles:
		return append(findings, prNoteMissing.Findingf("%s has no release note; "+
			"add a release-note block to its description, with what changes for users or NONE "+
			"(check.titles: true lets titles do)", name))
	}
	for _, entry := range review.Entries {
		if unfinishedNote().MatchString(entry.Text) || oneWord().MatchString(entry.Text) {
			findings = append(findings, prNoteUnusable.Findingf("%s %s tells users nothing; "+
				"say in a sentence what changes for them, or write NONE", name, quote(entry)))
		}
	}
	return findings
}

func labelConflicts(review notes.Review) []finding.Finding {
	var findings []finding.Finding
	conflict := func(format string, args ...any) {
		message := fmt.Sprintf(format, args...)
		findings = append(findings, prLabelConflict.Findingf("%s %s", review.Change.Name(), message))
	}
	// The other kinds go with these: a security fix, a feature that changes the API.
	var opposed []string
	for _, kind := range []changelog.Kind{changelog.Added, changelog.Removed, changelog.Fixed} {
		if label, ok := review.KindLabels[kind]; ok {
			opposed = append(opposed, label)
		}
	}
	if len(opposed) > 1 && review.Omitted == "" {
		conflict("has the labels %s, and an entry has one kind; "+
			"keep one, or write a typed block such as release-note:bug for each", strings.Join(opposed, " and "))
	}

	breaking := slices.ContainsFunc(review.Entries, func(e changelog.Entry) bool { return e.Breaking })
	switch {
	case review.SkipLabel != "" && review.Written:
		conflict("has a release note, which the label %s hides; remove the label, or write NONE", review.SkipLabel)
	case review.SkipLabel != "" && breaking:
		conflict("is marked breaking, and the label %s hides it; remove the label, or the mark", review.SkipLabel)
	case review.Omitted == notes.None && breaking:
		conflict("is marked breaking, and its note says NONE; write what users must do, or remove the mark")
	}
	if at := slices.IndexFunc(review.Change.Labels, classify.IsNonBreakingLabel); at >= 0 && breaking {
		conflict("is marked breaking, and has the label %s; remove the label, or the mark", review.Change.Labels[at])
	}
	return findings
}

package notes

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var (
	branchTypes = strings.Fields("fix bugfix hotfix feat feature chore")
	// baseBranch is what Renovate appends where it updates several branches.
	baseBranch = lazyre.New(` \((?:main|master|develop|dev|next|trunk|stable|(?:release|stable|branch)[-/][\w./-]+|` +
		`v?\d+(?:\.[\dx]+)+)\)((?i: \[security\])?)$`)
	restOfSentence = lazyre.New(`^\r?\n[a-z\x60](?:.|\n[\w\x60(])*?(?:\.\s|\.?$|\n\s*\n)`)
	webEdit        = lazyre.New(`(?i)^(?:update|create) [\w./-]+\.\w+$|^(?:fix|fixes|closes|issue) #?\d+$|` +
		`^(?:patch|dev|develop|master|main)(?:[ -]\d+)?$`)
)

// title is a change's title, taken apart.
type title struct {
	classify.Title
	// whole is the title before it was taken apart, and source is where it came from.
	whole, source string
	// worded is the change with the messages that count: see asWorded.
	worded *history.Change
}

func readTitle(change *history.Change) title {
	worded := asWorded(change)
	text, source := bestTitle(worded)
	if worded.Title != change.Title {
		source = "its BEGIN_COMMIT_OVERRIDE block"
	}
	return title{classify.ParseTitle(text), text, source, worded}
}

// bestTitle repairs a title that GitHub cut short or made up, from the commits and the description.
func bestTitle(change *history.Change) (text, source string) {
	text = strings.TrimSpace(change.Title)
	if start, cut := strings.CutSuffix(text, "…"); cut {
		for _, commit := range change.Commits {
			for _, item := range append([]string{commit.Subject, commit.Body}, commit.ListItems()...) {
				subject, _, _ := strings.Cut(item, "\n")
				if strings.HasPrefix(subject, start) && !strings.Contains(subject, "…") {
					return subject, "its commit's subject, since the title is cut short"
				}
			}
		}
		for _, body := range []string{change.Body, change.Landing.Body} {
			if end, ok := strings.CutPrefix(strings.TrimSpace(body), "…"); ok {
				end, _, _ = strings.Cut(end, "\n")
				return start + strings.TrimSpace(end), "the title, continued in the description"
			}
		}
	}
	if change.Landing != nil && classify.IsAdvisoryMerge(change.Landing.Subject) {
		// Its title is a line of the body, which may be the start of a wrapped sentence.
		_, rest, _ := strings.Cut(change.Landing.Body, text)
		if more := restOfSentence().FindString(rest); more != "" && !strings.HasSuffix(text, ".") {
			return text + " " + markdown.OneLine(strings.TrimSpace(more)), "the first sentence of its commit message"
		}
	}
	if change.Bot {
		if classify.HasBumpVerb(text) {
			text = baseBranch().ReplaceAllString(text, "$1")
		}
		if repaired := classify.WithBumpVersions(text, bodiesOf(change)); repaired != text {
			return repaired, "the title, with the versions from its description"
		}
	}
	if start, words, _ := strings.Cut(text, "/"); words != "" && slices.Contains(branchTypes, strings.ToLower(start)) {
		words = strings.ReplaceAll(words, "-", " ")
		if strings.HasSuffix(strings.ToLower(start), "fix") && !strings.HasPrefix(strings.ToLower(words), "fix") {
			words = "fix " + words
		}
		return words, "the title, which was a branch's name"
	}
	if isVague(text) {
		subjects := slices.DeleteFunc(slices.Clone(change.Commits), func(c *git.Commit) bool {
			return c == change.Landing || isVague(c.Subject)
		})
		if len(subjects) > 0 {
			return subjects[0].Subject, "its first commit's subject, since the title says too little"
		}
		words := strings.FieldsFunc(change.HeadRef, func(r rune) bool { return strings.ContainsRune("/-_", r) })
		if len(words) > 2 && !strings.Contains(change.HeadRef, "patch-") {
			return strings.Join(words, " "), "its branch's name, since the title says too little"
		}
	}
	return text, "the title"
}

func isVague(title string) bool {
	words := strings.Count(title, " ") + 1
	return words == 1 || words == 2 && webEdit().MatchString(title)
}

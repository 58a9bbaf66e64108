package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

const (
	pickWord = `(?:cherry[- _]?pick(?:ed|ing|s)?|back[- ]?port(?:ed|ing|s)?)`
	// pickedLead opens a line that names the original, in prose or as a trailer such as "Backport-of:".
	pickedLead = pickWord + `(?:[ -](?:of|from))?[: ]*`
	// pickedList is "#1, #2 and #3"; the first may lack its "#".
	pickedList = `(?:PRs? ?|pull requests? |merge pull request )?(?:#|GH-)?\d{1,9}\b(?:(?:[ ,&+]|and)*#\d{1,9}\b)*`
	releaseRef = `(?:the )?(?:[\w/-]*(?:release|stable|maint)[\w/-]*[ /-]|[A-Za-z]+[ -]?)?` +
		`v?\d+(?:\.(?:\d+|x))+(?: release)?(?: branch)?`
	pickTarget = `(?:(?:to|onto|into|for|on|in) +` + releaseRef + `|(?:to|onto|into) (?:master|main)\b)`
)

var (
	pickMention = lazyre.New(`(?i)\b` + pickWord)
	// aboutPicks is a change that fixes or documents backports without being one.
	aboutPicks = lazyre.New(`(?i)\b(?:bad|broken|wrong|failed|after|was|with|about|fix(?:es)?(?: the| a)?|` +
		`add(?:s|ed)?(?: an?)?|document|support|allow|enable) +(?:\w+ )?` + pickWord + `|` +
		pickWord + ` (?:script|workflow|action|bot|label|command|process|policy|support|tool)`)
	// pickLabel is a word for backporting that stands apart from the title's sentence.
	pickLabel    = lazyre.New(`(?i)` + pickWord + `(?:\([^)]*\))?(?::| - | of |.* ` + pickTarget + `)`)
	pickedAfter  = lazyre.New(`(?i)` + pickWord + `[: ]*(?:of |from )?(` + pickedList + `)(\.[\dx]|\w)?`)
	pickedBefore = lazyre.New(`(?i)#(\d{1,9}) ` + pickWord)
	pickedInBody = lazyre.New(`(?im)^[\s*>_-]*(?:this (?:PR |pull request )?(?:is )?)?(?:an? )?` +
		`(?:automated |automatic |manual )?` + pickedLead + `(?:[0-9a-f]{7,40} from )?` +
		`((?:PRs? |pull requests? )?#\d{1,9}\b(?:(?:[ ,&+]|and)*#\d{1,9}\b)*)`)
	// pickedByLink also has one backport bot's own phrase.
	pickedByLink = lazyre.New(`(?im)^[\s*>_-]*` + pickedLead +
		`(https?://\S+` + link.PullRequestPath + `\d{1,9})\b|` +
		`generated from #(\d{1,9})\b.*` + pickWord)
	pickedInRef = lazyre.New(`(?i)(?:` + pickWord + `|\bbp|\bcp)(?:[-/_](?:of-)?#?|.*/pr-)(\d{1,9})($|-to-|[^\d.])`)
	hashNumber  = lazyre.New(`(?:#|GH-)(\d{1,9})\b`)
	innerSuffix = lazyre.New(`^\s*\((?:#|GH-)(\d{1,9})\)$`)
	branchTag   = lazyre.New(`(?i)^\s*(?:[\[(](?:` + releaseRef + `|(?:release|stable)[/-][\w.-]+)[\])]:?|` +
		`(?:release[/-])?v?\d+\.[\dx.]+:)\s*`)
	pickBracket = lazyre.New(`(?i)\s*[\[(][^\])]*` + pickWord + `[^\])]*[\])]`)
	pickPhrase  = lazyre.New(`(?i)(?:PR ?)?(?:#\d+ )?(?:automated |manual )?` + pickWord + `(?:\([^)]*\))?[: ]*` +
		`(?:(?:of |from )?` + pickedList + `(?:[ :,-]+|$)|of )?(?:` + pickTarget + `)?`)
	trailingPlace = lazyre.New(`(?i) +` + pickTarget + `\W*$`)
	// leftover is a prefix with nothing after it, or a title in parentheses.
	leftover    = lazyre.New(`^\S+: *$|^ *\(([^()]*)\)$`)
	copiedMerge = lazyre.New(`(?i)^merge pull request #\d+.*|^from \S+/\S+$`)
)

// backportWording is what a change says about being a backport.
type backportWording struct {
	// marked is set if it calls itself one.
	marked bool
	// certain are the originals that it names; likely might also be issues or versions.
	certain, likely []int
	// title is what remains of its title without the words about backporting.
	title string
	// ownTitle is the title to keep if no original is found. It loses only labels, since
	// the words may be what the change is about: "Handle cherry-pick conflicts".
	ownTitle string
}

// mentionsPick spares most titles and descriptions the patterns above. BenchmarkReadWordings shows the gain.
func mentionsPick(text string) bool {
	return spelling.ContainsAny(text, "pick", "backport", "back-port", "back port")
}

func readBackport(change *Change) backportWording {
	w := backportWording{title: swapSigils(change.Title, change.links)}
	if strings.ContainsAny(w.title, "[(:") && branchTag().MatchString(w.title) {
		w.marked, w.title = true, branchTag().ReplaceAllString(w.title, "")
	}
	w.ownTitle = w.title
	// The numbers in such a title are what it fixes or undoes.
	fixes := isRevert(w.title) ||
		mentionsPick(w.title) && aboutPicks().MatchString(w.title) && !pickBracket().MatchString(w.title)
	if !fixes {
		w.readTitle()
	}
	ref := change.HeadRef
	pickBranch := mentionsPick(ref) || strings.Contains(ref, "bp/") || strings.HasPrefix(ref, "cp")
	if pickBranch && !strings.HasPrefix(ref, "revert-") {
		w.readBranch(ref, fixes)
	}
	for _, body := range []string{change.Body, change.Landing.Body} {
		if len(w.certain) == 0 && mentionsPick(body) {
			w.readBody(swapSigils(body, change.links), change.links)
		}
	}
	for _, commit := range change.Commits {
		if w.marked && !fixes && commit != change.Landing {
			w.likely = append(w.likely, pullRequestOf(commit, change.links).Number)
		}
	}
	if w.marked && !fixes && len(w.certain)+len(w.likely) == 0 && !isMerge(change.Landing) {
		for _, part := range squashParts(change.Landing, change.links) {
			w.likely = append(w.likely, part.pr.Number)
		}
	}
	itself := func(n int) bool { return n == change.Number || n == 0 }
	w.certain, w.likely = slices.DeleteFunc(w.certain, itself), slices.DeleteFunc(w.likely, itself)
	w.title, w.ownTitle = swapSigils(w.title, change.links), swapSigils(w.ownTitle, change.links)
	return w
}

func (w *backportWording) readTitle() {
	if pr, ref := readMergeMessage(w.title, ""); strings.HasPrefix(ref, "#") { // a cherry-picked merge commit
		w.marked, w.certain, w.title = true, []int{number(ref[1:])}, pr.Title
		return
	}
	last := len(strings.TrimRight(w.title[:max(0, strings.LastIndexByte(w.title, '('))], " \t"))
	if match := innerSuffix().FindStringSubmatch(w.title[last:]); match != nil {
		w.likely, w.title = append(w.likely, number(match[1])), strings.TrimSuffix(w.title, match[0])
	}
	if !mentionsPick(w.title) || !pickMention().MatchString(w.title) {
		return
	}
	w.marked = true
	for _, match := range pickedAfter().FindAllStringSubmatch(w.title, -1) {
		switch {
		case match[2] != "": // the start of a version or a commit id
		case strings.ContainsAny(match[1], "#H"):
			w.certain = append(w.certain, numbersIn(match[1])...)
		default:
			w.likely = append(w.likely, numbersIn(match[1])...)
		}
	}
	if match := pickedBefore().FindStringSubmatch(w.title); match != nil {
		w.certain = append(w.certain, number(match[1]))
	}
	if len(w.certain) == 0 {
		for _, match := range hashNumber().FindAllStringSubmatch(w.title, -1) {
			w.likely = append(w.likely, number(match[1]))
		}
	}
	labelled := pickBracket().MatchString(w.title) || pickLabel().MatchString(w.title)
	if w.title = withoutPickWords(w.title); labelled && len(w.likely) == 0 {
		w.ownTitle = w.title
	}
}

func (w *backportWording) readBody(body string, links link.Links) {
	for _, match := range pickedInBody().FindAllStringSubmatch(body, -1) {
		w.marked, w.certain = true, append(w.certain, numbersIn(match[1])...)
	}
	for _, match := range pickedByLink().FindAllStringSubmatch(body, -1) {
		w.marked, w.likely = true, append(w.likely, numberOf(match[1], links)+number(match[2]))
	}
}

func (w *backportWording) readBranch(ref string, onlyFromBots bool) {
	w.marked = w.marked || !onlyFromBots && pickMention().MatchString(ref)
	match := pickedInRef().FindStringSubmatch(ref)
	switch {
	case match == nil || len(w.certain) > 0:
	case match[2] == "-to-" || strings.Contains(match[0], "#") || strings.Contains(match[0], "/pr-"):
		// Bots write these forms.
		w.marked, w.certain = true, []int{number(match[1])}
	case !onlyFromBots && len(match[1]) > 2: // shorter is more likely part of a version
		w.likely = append(w.likely, number(match[1]))
	}
}

func withoutPickWords(title string) string {
	title = pickPhrase().ReplaceAllString(pickBracket().ReplaceAllString(title, ""), "")
	title = leftover().ReplaceAllString(trailingPlace().ReplaceAllString(title, ""), "$1")
	title = copiedMerge().ReplaceAllString(strings.Trim(title, " :-–,"), "")
	before, quoted, ok := strings.Cut(title, `"`)
	if ok && strings.Index(quoted, `"`) == len(quoted)-1 && (before == "" || strings.HasSuffix(before, "] ")) {
		title = before + strings.TrimSuffix(quoted, `"`)
	}
	return strings.Join(strings.Fields(title), " ")
}

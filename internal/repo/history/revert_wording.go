package history

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

const (
	commitID = `(?:\S*` + link.CommitPath + `)?[0-9a-f]{7,64}\b`
	idList   = `(` + commitID + `(?:(?:[\s,*&-]|and|commit)+` + commitID + `)*)`
	prRef    = `(?:[\w./-]*[#!]\d{1,9}|https?://\S+/\d{1,9})`
	// prList must end its sentence: "Revert #10's default" undoes less than #10.
	prList = `(?:(?:PR|MR|pull request|merge request)s? (\d{1,9})?)?((?:` + prRef + `(?:[ ,&]|and)*)*)` +
		`(?:[.:]? *$|[.:] | "|` + reason + `)`
	// reason starts the words that say why, after what a revert names.
	reason       = `,? (?:because|due to|since|as it|for now|until|temporarily|-) ?`
	changesOf    = `(?:of |(?:the )?changes (?:from|in|of) )?`
	revertsWords = `(?im)(?:^[ \t*-]*|\bthis (?:\w+ )?)reverts?:?\s+`
)

var (
	// revertTitle allows for tags, emoji, ticket keys and Conventional Commits types before the verb.
	revertTitle = lazyre.New(`(?i)^(?:\[[^\]]*\]:? *|:\w+: *|[\w()/!-]+(?:: +|：)|[A-Z]+-\d+ +|[\p{So}\p{Mn}]+ *)*?` +
		`(?:automated )?(revert(?:s|ed|ing)?|re-?apply|roll(?:ed)? ?back|back(?:ed)? ?out|undo)\b(?:\([^)]*\))?!?[:：]? *(.*)$`)
	// revertMark stands for the verb: "[Revert] Add x", or the gitmoji.
	revertMark    = lazyre.New(`(?i)^(?:\[revert\]|⏪\x{FE0F}?|:rewind:) *(?:revert\b:? *)?`)
	quotedTitle   = lazyre.New("^[\"“'`](.*)[\"”'`](?:\\.|" + reason + ".*)?$")
	partly        = lazyre.New(`(?i)\b(?:partial(?:ly)?|partly|parts? of|some of)\b`)
	partlyReverts = lazyre.New(`(?i)\bthis (?:\w+ )?(?:(?:partial|part)ly reverts|reverts (?:parts?|some) of)`)
	idsInBody     = lazyre.New(revertsWords + `(?:(?:the following )?commits?:?[\s*-]+)?` + idList)
	idsInTitle    = lazyre.New(`^` + changesOf + `(?:(?:commit|changeset)s? )?` + idList + `(?:\.?$| \(|` + reason + `)`)
	prsInBody     = lazyre.New(revertsWords + prList)
	prsInTitle    = lazyre.New(`(?i)^` + changesOf + prList)
	oneID         = lazyre.New(`\b[0-9a-f]{7,64}\b`)
	onePR         = lazyre.New(prRef)
	revertBranch  = lazyre.New(`^revert-(\d{1,9})-`)
	// gitSentence is all that `git revert` writes in a body.
	gitSentence = lazyre.New(`(?m)^This reverts commit [0-9a-f]{7,64}` +
		`(?:\.?| \(.*\)\.|, reversing\s+changes made to .*)$`)
)

// cutRevertVerb returns the verb of a revert's title in lower case, and what follows it. For another title it is "".
// Looking for the words first spares most titles the pattern. BenchmarkReadWordings shows the gain.
func cutRevertVerb(title string) (verb, rest string) {
	if !spelling.ContainsAny(title, "revert", "apply", "back", "undo", "rewind") && !strings.HasPrefix(title, "⏪") {
		return "", ""
	}
	match := revertTitle().FindStringSubmatch(revertMark().ReplaceAllString(title, "Revert "))
	if match == nil {
		return "", ""
	}
	verb, rest = strings.ToLower(match[1]), match[2]
	// "Undo" and "roll back" are also what features do, so they must say which change.
	if !strings.HasPrefix(verb, "re") && !strings.HasPrefix(rest, `"`) && !idsInTitle().MatchString(rest) &&
		len(prsIn(prsInTitle().FindAllStringSubmatch(rest, 1), link.Links{})) == 0 {
		return "", ""
	}
	return verb, rest
}

func isRevert(title string) bool {
	verb, _ := cutRevertVerb(title)
	return verb != ""
}

// isRevertCommit also knows a revert whose subject was rewritten, unless it is one item of a squash among others.
// Looking for git's words first spares most bodies the pattern: see BenchmarkGenerate.
func isRevertCommit(commit *git.Commit) bool {
	return isRevert(commit.Subject) || strings.Contains(commit.Body, "This reverts commit ") &&
		gitSentence().MatchString(commit.Body) && !partly().MatchString(commit.Subject) &&
		sliceutil.All(commit.ListItems(), isRevertItem)
}

func isRevertItem(item string) bool {
	subject, _, _ := strings.Cut(item, "\n")
	return isRevert(subject)
}

// revertWording is what a revert says that it undoes.
type revertWording struct {
	prs     []int
	commits []string
	title   string
	// quoted is set if its title quotes that of the change, as git and GitHub suggest.
	quoted bool
	// doesMore is set if it may also redo the work, or do something else.
	doesMore bool
}

// readRevert reports false for a change that is no revert, or by its own word only a partial one.
func readRevert(revert *Change) (w revertWording, ok bool) {
	reverts := 0
	for _, commit := range revert.Commits {
		if isRevertCommit(commit) {
			reverts++
		}
	}
	titled := isRevert(revert.Title)
	if titled && !w.readTitle(revert) ||
		!titled && (reverts == 0 || reverts < len(revert.Commits) || partly().MatchString(revert.Title)) {
		return w, false
	}
	w.doesMore = len(revert.Commits) > 1 && reverts < len(revert.Commits)
	for _, commit := range revert.Commits {
		if partlyReverts().MatchString(commit.Body) {
			return w, false
		}
		w.readCommit(commit, revert.links)
		w.doesMore = w.doesMore || !titled && !isRevert(commit.Subject) && hasOwnText(commit.Body) &&
			len(commit.ListItems()) == 0
	}
	if len(w.commits) == 0 {
		w.commits = idsIn(idsInBody().FindAllStringSubmatch(revert.Body, 1))
	}
	return w, true
}

func (w *revertWording) readTitle(revert *Change) (whole bool) {
	verb, rest := cutRevertVerb(revert.Title)
	w.title = rest
	if match := quotedTitle().FindStringSubmatch(rest); match != nil {
		w.title, w.quoted = match[1], true
	}
	if strings.HasSuffix(verb, "apply") { // it names what comes back, and undoes the revert of that
		w.title = "Revert " + rest
		return true
	}
	_, merged := readMergeMessage(w.title, "")
	squashed, title := cutSquashSuffix(w.title)
	for _, ref := range []string{merged, squashed} {
		if pr := numberOf(ref, revert.links); pr != 0 {
			w.prs, w.title = append(w.prs, pr), title
		}
	}
	w.commits = idsIn(idsInTitle().FindAllStringSubmatch(rest, 1))
	w.prs = append(w.prs, prsIn(prsInTitle().FindAllStringSubmatch(rest, 1), revert.links)...)
	w.prs = append(w.prs, prsIn(prsInBody().FindAllStringSubmatch(revert.Body+"\n"+revert.Landing.Body, -1),
		revert.links)...)
	if match := revertBranch().FindStringSubmatch(revert.HeadRef); match != nil {
		w.prs = append(w.prs, number(match[1]))
	}
	return w.quoted || !partly().MatchString(rest)
}

func (w *revertWording) readCommit(commit *git.Commit, links link.Links) {
	ids := idsIn(idsInBody().FindAllStringSubmatch(commit.Body, -1))
	if len(ids) == 0 && isRevert(commit.Subject) { // the form that Conventional Commits recommends
		for value := range commit.Trailers("Refs", "Ref") {
			ids = append(ids, oneID().FindAllString(value, -1)...)
		}
	}
	if len(ids) == 0 && len(w.prs) == 0 && isRevert(commit.Subject) {
		w.prs = prsIn(prsInBody().FindAllStringSubmatch(commit.Body, -1), links)
	}
	for _, id := range ids {
		known := func(other string) bool { return strings.HasPrefix(id, other) || strings.HasPrefix(other, id) }
		if !slices.ContainsFunc(w.commits, known) {
			w.commits = append(w.commits, id)
		}
	}
}

// hasOwnText reports whether a body has more than git's sentence and trailers.
func hasOwnText(body string) bool {
	for line := range strings.Lines(gitSentence().ReplaceAllString(body, "")) {
		if strings.TrimSpace(line) != "" && !notATitle().MatchString(line) {
			return true
		}
	}
	return false
}

func idsIn(matches [][]string) (ids []string) {
	for _, match := range matches {
		ids = append(ids, oneID().FindAllString(strings.ToLower(match[1]), -1)...)
	}
	return ids
}

func prsIn(matches [][]string, links link.Links) (numbers []int) {
	for _, match := range matches {
		numbers = append(numbers, number(match[1]))
		for _, ref := range onePR().FindAllString(match[2], -1) {
			numbers = append(numbers, numberOf(ref, links))
		}
	}
	return slices.DeleteFunc(numbers, func(n int) bool { return n == 0 })
}

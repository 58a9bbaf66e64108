// Package cite reads and writes the references that tie a line of notes to its pull requests and commits.
//
// A reference is a citation where notes put citations: at the start or the end of an entry, or in brackets.
// Within a sentence it is a mention, and so is a number of another repository.
package cite

import (
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/text/link"
)

// ShortCommit is how much of a commit's id a citation shows.
const ShortCommit = 7

// Refs are an entry's citations. A changelog.Refs converts to it.
type Refs struct {
	PRs       []int
	Backports []int
	Commits   []string
}

// Empty reports whether nothing is cited.
func (r Refs) Empty() bool { return len(r.PRs)+len(r.Backports)+len(r.Commits) == 0 }

// Ref is one reference, to a number or to a commit.
type Ref struct {
	Number int
	// Commit is the id as far as it is written, in the text or in the link.
	Commit string
	// Repository is the path, such as "owner/name", that the text or the link names. It is in lower case.
	Repository string
	// Prefix is the "#", "GH-" or "!" before the number.
	Prefix string
	// URL is empty for a reference that is not linked.
	URL string
	// pullRequest is set where the URL says that the number is no issue's.
	pullRequest bool
	// qualified is set where the text names the repository, as one does for another's number.
	qualified bool
	// role is the ":pr:" or "{issue}" before the number, in Sphinx's markup.
	role string
}

// ParseLabel reads "#12", "PR #12", "GH-12", "!12" or "owner/name#12", also as code or in bold.
func ParseLabel(text string) (Ref, bool) {
	if text == "" || text[len(text)-1] >= 'a' { // as most words end
		return Ref{}, false
	}
	text = strings.Trim(text, "`*_")
	lead := strings.TrimRight(text, digits)
	number, ok := parseNumber(text[len(lead):])
	if !ok {
		return Ref{}, false
	}
	for _, prefix := range []string{"#", "GH-", "gh-", "!"} {
		name, found := strings.CutSuffix(lead, prefix)
		if !found {
			continue
		}
		name = strings.ToLower(strings.TrimRight(name, `\ `))
		if numberWords.has(name) || name == "gh" || name == "issue" || name == "bug" {
			name = ""
		}
		ref := Ref{Number: number, Repository: name, Prefix: strings.ToUpper(prefix), qualified: name != ""}
		return ref, !strings.ContainsAny(name, " &")
	}
	return Ref{}, false
}

// ParseURL reads the address of a pull request, an issue or a commit, which may be relative.
func ParseURL(url string) (Ref, bool) {
	address := strings.Trim(url, "<>()[]")
	if !strings.Contains(address, "://") {
		address = "https://host/" + strings.TrimLeft(address, "./")
	}
	if base, rest, found := link.ParseCommitLink(address); found {
		id := rest[:prefixLength(rest, hexDigits)]
		return Ref{Commit: id, Repository: RepositoryOf(base), URL: url}, IsCommit(id)
	}
	link, ok := link.Parse(address)
	ref := Ref{Number: link.Number, Repository: RepositoryOf(link.Repository), URL: url, pullRequest: link.PullRequest}
	return ref, ok && link.Number > 0
}

// RepositoryOf returns the "owner/name" of a repository's address, as Ref.Repository has it.
func RepositoryOf(url string) string {
	_, address, _ := strings.Cut(url, "://")
	host, path, _ := strings.Cut(address, "/")
	if strings.HasPrefix(host, "api.") {
		path = strings.TrimPrefix(path, "repos/")
	}
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(path, "/"), "/-"))
}

// parseLink reads a link. It is titled if its text is prose and only its address has the number.
func parseLink(text, url string) (ref Ref, titled, ok bool) {
	target, known := ParseURL(url)
	ref, labelled := ParseLabel(text)
	switch {
	case labelled && known && target.Commit == "":
		ref.Repository, ref.pullRequest = target.Repository, target.pullRequest
	case labelled && strings.Contains(url, "://"): // another tracker, known by its host
		ref.Repository, _, _ = strings.Cut(url[strings.Index(url, "://")+len("://"):], "/")
	case !labelled:
		text = strings.ToLower(strings.Trim(text, "`*_"))
		plain := strings.Trim(text, hexDigits) == "" || strings.Contains(text, "://") || text == "commit" ||
			numberWords.has(strings.TrimRight(text, digits+" -"))
		return target, !plain, known
	}
	ref.URL = url
	return ref, false, true
}

const digits, hexDigits = "0123456789", "0123456789abcdef"

// prefixLength is the length of the run of characters that text starts with.
func prefixLength(text, characters string) int {
	return len(text) - len(strings.TrimLeft(text, characters))
}

// parseNumber refuses a leading zero, which a colour such as #001122 has.
func parseNumber(text string) (int, bool) {
	if text == "" || text[0] == '0' || len(text) > 9 {
		return 0, false
	}
	number, err := strconv.Atoi(text)
	return number, err == nil
}

// IsCommit reports whether a word has the form of a commit's id.
func IsCommit(word string) bool {
	return len(word) >= ShortCommit && len(word) <= 64 && prefixLength(word, hexDigits) == len(word)
}

// wordList is words in lower case, each between commas.
type wordList string

func (l wordList) has(word string) bool {
	return word != "" && len(word) < 16 && strings.Contains(string(l), ","+word+",")
}

const (
	// numberWords only say what a number is, as in "PR #12".
	numberWords                = singleNumberWords + "prs,pulls,request,"
	singleNumberWords wordList = ",pr,mr,pull,pull request,merge request,"
	// creditWords start the thanks that may follow a citation.
	creditWords wordList = ",by,thanks,thank,thx,kudos,contributed,reported,courtesy,"
	// numberedNouns are other things that have numbers.
	numberedNouns wordList = ",issue,issues,bug,ticket,rfc,proposal,discussion,upstream,"
	// sourceLabels stand, with a colon, before an entry's own change.
	sourceLabels wordList = ",commit,commits,change,link,links,github,gitlab,source,backport,"
	// closingWords name an issue that a change closes, or something else to read. They may also end a text.
	closingWords wordList = ",close,closes,closed,closing,fix,fixes,fixed,fixing,resolve,resolves,resolved,resolving," +
		"addresses,addressing,implementing,replacing,reverting,blocks,see,also,ref,refs,issue,issues,"
	// changeVerbs are what one does to a pull request, and verbLeads stand before any verb.
	changeVerbs wordList = ",merge,merging,land,landing,reland,relands,reapply,reapplies,rebase,rebasing,backporting," +
		"finish,finishes,completes,extends,"
	verbLeads wordList = ",to,can,cannot,can't,could,will,would,may,might,must,should,we,us,help,helps,which,"
	// sentenceWords make the number after them a part of the sentence: prepositions, conjunctions, and verbs
	// that relate one change to another.
	sentenceWords wordList = ",in,of,by,from,to,on,with,without,for,since,after,before,until,like,unlike,as,than,at," +
		"around,about,into,toward,towards,per,upon,against,alongside,beside,besides,between,despite,during," +
		"regarding,concerning,following,atop,and,or,but,vs,cf," +
		"revert,reverts,reverted,undo,undoes,supersede,supersedes,superseding,replaces,follows,needs,requires,closes," +
		"resolve,resolves,implements,unblock,unblocks,unblocking,enables,complements,precedes,awaits,awaiting,"
)

package overrides

import (
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/cite"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const (
	// shortID is the least of a commit's id that names it, and storedID what files get.
	shortID  = cite.ShortCommit
	storedID = 12
)

// Selector names changes: by a pull request's number, by a commit's id, by an
// entry's text, or by a number or id and then the text, for one of its several entries.
type Selector string

func (s Selector) number() (int, bool) {
	digits := strings.TrimPrefix(markdown.OneLine(string(s)), "#")
	number, err := strconv.Atoi(digits)
	return number, err == nil && number > 0 && len(digits) < storedID && strconv.Itoa(number) == digits
}

// hasRef reports whether the selector starts with a number or a commit's id, and is not text alone.
func (s Selector) hasRef() bool {
	name, _, _ := strings.Cut(markdown.OneLine(string(s)), " ")
	_, isNumber := Selector(name).number()
	return isNumber || len(name) >= shortID && strings.Trim(strings.ToLower(name), "0123456789abcdef") == ""
}

// String is the selector as messages name it.
func (s Selector) String() string {
	if number, ok := s.number(); ok {
		return "#" + strconv.Itoa(number)
	}
	return strconv.Quote(excerpt(string(s)))
}

// ref is one pull request or commit. The zero value stands for an entry that cites neither.
type ref struct {
	pr     int
	commit string
}

func refsOf(refs changelog.Refs) []ref {
	var all []ref
	for _, pr := range refs.PRs {
		all = append(all, ref{pr: pr})
	}
	for _, commit := range refs.Commits {
		all = append(all, ref{commit: commit})
	}
	if all == nil {
		return []ref{{}}
	}
	return all
}

// SelectorsOf names each of the pull requests and commits.
func SelectorsOf(refs changelog.Refs) (selectors []Selector) {
	for _, r := range refsOf(refs) {
		if r != (ref{}) {
			selectors = append(selectors, r.selector())
		}
	}
	if selectors == nil { // history knows only the backport
		for _, pr := range refs.Backports {
			selectors = append(selectors, ref{pr: pr}.selector())
		}
	}
	return selectors
}

func (r ref) selector() Selector {
	if r.pr != 0 {
		return Selector(strconv.Itoa(r.pr))
	}
	return Selector(r.commit[:min(len(r.commit), storedID)])
}

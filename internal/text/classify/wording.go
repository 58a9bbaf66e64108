package classify

import (
	"regexp"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// wordings are tried on the lower-case title. keys spare most titles the cost of compiling the pattern.
var wordings = []struct {
	reason  string
	keys    Phrases
	pattern func() *regexp.Regexp
}{
	{Refactoring, List("refactor*, gofmt, fmt, nit+, clean*, dead*"), lazyre.New(
		`^(?:(?:small|minor|some|code) )*(?:refactor|gofmt|go fmt|nits?\b|clean ?ups?$)|\bcode clean|` +
			`^(?:remove|delete|drop)\w* (?:some )?dead ?code\b`)},
	{Refactoring, List("typo+, spelling"), lazyre.New(`^fix(?:e[sd]|ing)? (?:\S+ ){0,2}(?:typos?|spelling)\b|^typos?\b`)},
	{Refactoring, List("lint*, golint, clippy"), lazyre.New(
		`^(?:fix\w* (?:\S+ )?)?(?:lints?|linter|linting|golint|clippy)` +
			`(?: (?:errors?|issues?|warnings?|findings|failures?|fix(?:es)?)\b|$)`)},
	{TestsOnly, List("test, tests"), lazyre.New(
		`^(?:add|fix|update|deflake|improve)\w* ` +
			`(?:(?:a|the|more|some|missing|flaky|failing|broken|unit|e2e|integration|acceptance|regression) )*` +
			`tests?(?: cases?)?(?:$| (?:for|of|to|in)\b)`)},
	{TestsOnly, List("flake, flakes, flaky, deflake"), lazyre.New(
		`^deflake\b|^fix\w* .*(?:\bflak(?:es?|y)\b.*test|test.*\bflak(?:es?|y)\b)`)},
	{CIOnly, List("ci"), lazyre.New(`^(?:fix|update)\w* (?:the )?ci$`)},
}

var refactoringPurposes = List("use, reuse, share, simplify, reduce, remove, be, a, an, the, its, their, separate")

func omissionByWording(t Title, words Words) (reason, rule string) {
	// "Refactor the client to retry" names something that the client now does.
	_, purpose, hasPurpose := strings.Cut(string(words), " to ")
	doubtful := hasPurpose && refactoringPurposes.Prefix(Words(" "+purpose)) == ""
	for _, known := range wordings {
		if known.keys.Find(words) == "" || doubtful && known.reason == Refactoring {
			continue
		}
		for _, text := range []string{t.Bare, t.Text} {
			if found := known.pattern().FindString(strings.ToLower(text)); found != "" {
				return known.reason, `it has no written note, and its title says "` + found + `"`
			}
		}
	}
	return "", ""
}

// SaysTestsOnly reports whether a title calls its change a test, and nothing more.
func SaysTestsOnly(t Title) bool {
	words := WordsOf(t.Text)
	reason, _ := omissionByWording(t, words)
	return (t.Type == "test" || t.Type == "" && reason == TestsOnly) && doesMore.Find(words) == ""
}

package classify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// The reasons for which Omission leaves a change out.
const (
	SkippedPath  = "skipped-path"
	DocsOnly     = "docs-only"
	TestsOnly    = "tests-only"
	CIOnly       = "ci-only"
	OwnersOnly   = "owners-only"
	Refactoring  = "refactoring"
	ReleaseChore = "release-chore"
)

// File is a changed file and what it is for.
type File struct {
	Path  string
	Class FileClass
}

// Change is what Omission needs to know of a change.
type Change struct {
	Title  Title
	Labels []string
	// Files are those inside the component.
	Files []File
	// EditsNotes is set if it changes a changelog or a fragment: its author thought it worth telling.
	EditsNotes bool
	// ChangesLibrary is set if it changes code outside the component, which a test inside may be showing off.
	ChangesLibrary bool
	// Declared is set if a label or a type gives it a kind other than Changed, or it is a bot's update.
	Declared bool
	// CarriesMore is set if one of its commits declares a feature or a fix that the title does not.
	CarriesMore bool
	// OwnName reports whether a word only names the component.
	OwnName func(word string) bool
}

var (
	classReasons = [fileClasses]string{
		DocsFile: DocsOnly, TestFile: TestsOnly, CIFile: CIOnly, OwnersFile: OwnersOnly, SkippedFile: SkippedPath,
	}
	labelReasons = map[string]string{
		"documentation": DocsOnly, "docs": DocsOnly, "test": TestsOnly, "tests": TestsOnly, "flake": TestsOnly,
		"failingtest": TestsOnly, "ci": CIOnly, "refactor": Refactoring, "refactoring": Refactoring,
	}
	typeReasons = map[string]string{
		"docs": DocsOnly, "test": TestsOnly, "ci": CIOnly, "refactor": Refactoring, "style": Refactoring,
	}
	// choreScopes count only after "chore": a linter's "feat(lint)" is a feature.
	choreScopes = map[string]string{
		"docs": DocsOnly, "doc": DocsOnly, "test": TestsOnly, "tests": TestsOnly, "e2e": TestsOnly, "ci": CIOnly,
		"lint": Refactoring, "linter": Refactoring, "clippy": Refactoring,
	}
	classWords = [fileClasses]Phrases{
		TestFile: List("test, tests, testing, unit test+, e2e test+, acceptance test+"),
		DocsFile: List("document, docs, documentation, readme"),
	}
	// userFacing words keep a change listed even if its wording sounds like housekeeping.
	userFacing = List(`flag+, option+, api, param+, parameter+, field+, metric+, config*, annotation+, label+, public,
		exported, crash, panic, bug, support, allow`)
	// doesMore words show that a change does more than its type says, and keep it listed.
	doesMore = List("--*, and fix+, and add+, and ensur+, to fix, to avoid, to prevent")
)

// Omission returns why a change with no written note is of no concern to users, and the rule that says so,
// or "" to list it. The rules are narrow, since a missing change costs more than an extra line.
func Omission(c Change) (reason, rule string) {
	words := WordsOf(strings.ReplaceAll(c.Title.Text, " & ", " and "))
	more := doesMore.Find(words) != ""
	quiet := !more && userFacing.Find(words) == ""
	reason, rule = omissionByFiles(c, words, quiet)
	switch {
	case reason == DocsOnly || reason == OwnersOnly || reason == SkippedPath:
		return reason, rule
	case IsReleaseChore(c):
		return ReleaseChore, "its title only names a version"
	case c.EditsNotes:
		return "", ""
	case reason != "" && (reason != TestsOnly || !c.ChangesLibrary):
		return reason, rule
	}
	if c.CarriesMore {
		return "", ""
	}
	if reason := typeReasons[c.Title.Type]; reason != "" && (reason != Refactoring || !more) {
		return reason, "it has no written note, and the title's type is " + c.Title.Type
	}
	if c.Declared {
		return "", ""
	}
	if reason, rule := omissionByScopeOrLabel(c); reason != "" || !quiet {
		return reason, rule
	}
	return omissionByWording(c.Title, words)
}

// ChangesProduct reports whether any of the files is one that users get.
func ChangesProduct(files []File) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Class == SourceFile || f.Class == DependencyFile })
}

func omissionByFiles(c Change, words Words, quiet bool) (reason, rule string) {
	if len(c.Files) == 0 {
		return "", ""
	}
	var counts [fileClasses]int
	for _, file := range c.Files {
		counts[file.Class]++
	}
	most := c.Files[0]
	for _, file := range c.Files {
		if counts[file.Class] > counts[most.Class] {
			most = file
		}
	}
	switch {
	case !ChangesProduct(c.Files):
		return classReasons[most.Class], "it has no written note and changes no source, only files such as " + most.Path
	case !quiet || c.Title.Type == "feat" || c.Title.Type == "fix":
		return "", ""
	}
	// Moving tests or rewriting docs may touch source files too.
	twoWords := words.First(2) == words && !words.Empty()
	for class, topic := range classWords {
		about := topic.Prefix(words) != "" || twoWords && topic.Prefix(words.Rest()) != ""
		if about && counts[class]*2 >= len(c.Files) && counts[class] > 1 {
			return classReasons[class], "it has no written note, and both its title and half or more of its files are about " +
				strings.TrimSuffix(classReasons[class], "-only")
		}
	}
	return "", ""
}

func omissionByScopeOrLabel(c Change) (reason, rule string) {
	if c.Title.Type == "chore" && len(c.Title.Scopes) > 0 {
		name := c.Title.Scopes[0].Name
		if reason := choreScopes[spelling.Key(name)]; reason != "" {
			return reason, "it has no written note, and is a chore with the scope " + name
		}
	}
	for _, label := range c.Labels {
		if reason := labelReasons[LabelKey(label)]; reason != "" {
			// A feature or a fix often has such a label for the docs and tests that come with it.
			if kind, _ := GuessKind(c.Title.Text); kind == "" || kind == Changed {
				return reason, "it has no written note, and the label " + label
			}
		}
	}
	return "", ""
}

// Guesses returns the reasons of Omission that a project's own habits may overrule.
func Guesses() []string { return []string{DocsOnly, TestsOnly, CIOnly, OwnersOnly, Refactoring} }

// OmissionOfType returns the reason for which most commits of a Conventional Commits type are left out, or "".
func OmissionOfType(typ string) string { return typeReasons[typ] }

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

package classify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	conventionalPrefix = lazyre.New(`^([A-Za-z]+) ?(?:[(（]([^()（）]*)[)）])? ?([!！])? ?[:：]\s*`)
	// earlyBang is "feat!(api):", a common slip for "feat(api)!:".
	earlyBang = lazyre.New(`^([A-Za-z]+)!(\([^()]*\))[:：]`)
	// typedLine spares ParseTitle most lines, and takes "Fix:" and "Note!:" for prose.
	typedLine = lazyre.New(`(?:^|[^\pL"` + "`" + `])(?:[Ff]eat|FEAT|feature|fix|perf|` +
		`[a-z]+(?:\([^()]*\))?[!！])(?:[(（][^()]*[)）])?[!！]?[:：]`)
)

// MayHaveTypedLine is a cheap test that holds for all text with a line that ParseTypedLine takes.
func MayHaveTypedLine(text string) bool {
	has := func(part string) bool { return strings.Contains(text, part) }
	return strings.ContainsAny(text, ":：") &&
		slices.ContainsFunc([]string{"feat", "Feat", "FEAT", "fix", "perf", "!", "！"}, has)
}

// ParseTypedLine takes a line that declares a feature, a fix, a speed-up or a break in the exact form of
// Conventional Commits. Trailers and prose such as "Fix: #12" and "Note!: x" are none.
func ParseTypedLine(line string) (Title, bool) {
	if !MayHaveTypedLine(line) || !typedLine().MatchString(line) {
		return Title{}, false
	}
	t := ParseTitle(line)
	declares := t.Type == "feat" || t.Type == "fix" || t.Type == "perf" || t.Type != "" && t.Mark != ""
	return t, declares && strings.IndexFunc(t.Bare, unicode.IsLetter) >= 0 && !strings.HasPrefix(t.Bare, "http")
}

// Prefix is the "type(scope)!: " of Conventional Commits, and the text after it.
type Prefix struct {
	Type, Scope, Rest string
	Bang              bool
	written           string
}

// scopedTypes are types only with a scope: in "lint: add a rule", the word may be a part of the product.
var scopedTypes = map[string]string{"lint": "style", "linter": "style", "fmt": "style", "typo": "style", "e2e": "test"}

// Conventional reads the prefix that a line starts with. Type is empty if it is not a known one.
func Conventional(line string) Prefix {
	if !strings.ContainsAny(line, ":：") { // for speed: see BenchmarkParseTitle
		return Prefix{Rest: line}
	}
	if strings.Contains(line, "!(") {
		line = earlyBang().ReplaceAllString(line, "$1$2!:")
	}
	match := conventionalPrefix().FindStringSubmatch(line)
	if match == nil {
		return Prefix{Rest: line}
	}
	prefix := Prefix{commitType(match[1]), match[2], line[len(match[0]):], match[3] != "", strings.ToLower(match[1])}
	if prefix.Type == "" && prefix.Scope != "" {
		prefix.Type = scopedTypes[prefix.written]
	}
	if swapped := commitType(match[2]); prefix.Type == "" && (swapped == "feat" || swapped == "fix") { // "aws(fix): x"
		prefix.Type, prefix.Scope, prefix.written = swapped, match[1], strings.ToLower(match[2])
	}
	if prefix.Type == "" { // "api!: x" breaks all the same, and its word is a scope or a verb
		prefix.Scope, prefix.Rest = "", strings.Replace(match[0], match[3], "", 1)+prefix.Rest
	}
	return prefix
}

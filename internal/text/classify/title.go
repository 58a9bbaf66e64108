package classify

import (
	"cmp"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

const oneKey = `(?:[A-Za-z]\w*[-_#]|#)\d+`

var (
	// decoration is emoji, by sign or by name, and ticketKey is "KILN-12". Either may stand before a type.
	decoration  = lazyre.New(`^(?:[\p{So}\p{Sm}\p{Me}\x{1F3FB}-\x{1FAFF}\x{200D}\x{FE0F}‼⁉ℹ〰〽 ]|[#*\d]\x{FE0F}|:[a-z0-9_+-]+:)+`)
	ticketKey   = lazyre.New(`^[(\[【]?(` + oneKey + `(?:[ ,/]+` + oneKey + `)*)(?:[)\]】][ :：|/-]*|[ :：|/-]+)`)
	scopePrefix = lazyre.New(`^(?:\[([^\]]{1,40})\](?:\s*[:-]\s+|\s*)|([^\s:]+(?: [^\s:]+){0,2}) ?:\s+|` +
		`([^\s:]+(?: [^\s:]+){0,2}?) +- )`)
	processTag   = lazyre.New(`(?i)\s*[\[(](?:wip|draft|ready|skip ci|ci skip|no ci)[\])]|^wip:\s*|^\[merged by bors\] - `)
	processWords = List("wip, draft, ready, ci, bors")
)

// commitType maps the types of Conventional Commits, as people spell them, to one spelling.
func commitType(word string) string {
	switch word = strings.ToLower(word); word {
	case "feat", "feature", "enhancement":
		return "feat"
	case "fix", "bug", "bugfix", "hotfix":
		return "fix"
	case "refactor", "cleanup":
		return "refactor"
	case "docs", "doc", "documentation":
		return "docs"
	case "test", "tests":
		return "test"
	case "perf", "style", "build", "chore", "ci", "deps", "security", "improvement":
		return word
	}
	return ""
}

// tagTypes are the types that only a tag such as "[FIXED]" spells so.
var tagTypes = map[string]string{"added": "feat", "fixed": "fix", "improved": "improvement", "changed": "improvement"}

// emojiTypes are the gitmoji, and those of Kubebuilder's projects, that mean a commit type or "!".
var emojiTypes = [][2]string{
	{"✨", "feat"}, {":sparkles:", "feat"}, {"🐛", "fix"}, {":bug:", "fix"},
	{"📖", "docs"}, {":book:", "docs"}, {"📝", "docs"}, {":memo:", "docs"},
	{"🌱", "chore"}, {":seedling:", "chore"}, {"🏃", "chore"}, {":running:", "chore"}, {"🚀", "chore"}, {":rocket:", "chore"},
	{"♻", "refactor"}, {":recycle:", "refactor"}, {"⚡", "perf"}, {":zap:", "perf"}, {"🚑", "fix"}, {":ambulance:", "fix"},
	{"✅", "test"}, {":white_check_mark:", "test"}, {"👷", "ci"}, {":construction_worker:", "ci"},
	{"💥", "!"}, {":boom:", "!"}, {"⚠", "!"}, {":warning:", "!"},
}

// maxPrefixes is how many types, scopes and marks may lead a title.
const maxPrefixes = 8

// Title is the title of a pull request or the subject of a commit, taken apart.
type Title struct {
	// Type is the Conventional Commits type in its usual spelling, or empty.
	Type string
	// TypeAsWritten is the word for it in lower case, such as "enhancement", or empty for an emoji.
	TypeAsWritten string
	// Mark is the "!", the emoji or the leading words that declare a break, or empty.
	Mark string
	// Scopes are the leading "aws:", "[CA]" or "(api)", in order.
	Scopes []Scope
	// Text is the title without its type and mark; Bare is without its scopes too.
	Text, Bare string

	// byEmoji is set while Type rests on an emoji, which a type in words overrides.
	byEmoji bool
}

// Scope is a part of the product that a title names first. Written is how it leads Title.Text.
type Scope struct{ Name, Written string }

// ParseTitle takes a title apart, and drops tags such as "[WIP]".
func ParseTitle(title string) Title {
	var t Title
	text := title
	// The slow pattern needs one of these marks and words: see BenchmarkParseTitle.
	if strings.ContainsAny(text, "[(:") && processWords.Find(WordsOf(text)) != "" {
		text = strings.TrimSpace(processTag().ReplaceAllString(text, ""))
	}
	for range maxPrefixes {
		rest := t.cutPrefix(text)
		if rest == text {
			break
		}
		text = strings.TrimSpace(rest)
	}
	if t.Bare = text; text == "" { // nothing but prefixes: they are the words
		t.Bare, t.Scopes = title, nil
	}
	for _, s := range t.Scopes {
		t.Text += s.Written
	}
	t.Text += t.Bare
	return t
}

// cutPrefix takes one type, scope or mark off the front of text.
func (t *Title) cutPrefix(text string) string {
	if strings.HasPrefix(text, "⏪") || strings.HasPrefix(text, ":rewind:") { // a revert, as below
		return text
	}
	for _, emoji := range emojiTypes {
		if rest, ok := strings.CutPrefix(text, emoji[0]); ok {
			if emoji[1] == "!" {
				t.Mark = emoji[0]
			} else if t.Type == "" || t.Type == "chore" {
				t.Type, t.TypeAsWritten, t.byEmoji = emoji[1], "", true
			}
			return strings.TrimPrefix(rest, "\uFE0F")
		}
	}
	if rest, mark := CutBreakingMark(text); mark != "" {
		if t.Mark = mark; rest != text {
			return rest
		}
	}
	if prefix := Conventional(text); prefix.Type != "" || prefix.Bang {
		if prefix.Type != "" && (t.Type == "" || t.Type == "chore" || t.byEmoji && prefix.Type != "chore") {
			t.Type, t.TypeAsWritten, t.byEmoji = prefix.Type, prefix.written, false
		}
		if prefix.Bang {
			t.Mark = "!"
		}
		if spelling.Key(prefix.Scope) != "" {
			t.Scopes = append(t.Scopes, Scope{prefix.Scope, prefix.Scope + ": "})
		}
		return prefix.Rest
	}
	if rest, ok := t.cutBeforeType(text); ok {
		return rest
	}
	name, written := leadingScope(text)
	// The type and marks after "revert:" are those of the change that is undone.
	if verb, _, _ := strings.Cut(name, "("); strings.EqualFold(verb, "revert") {
		return text
	}
	if typ := cmp.Or(commitType(name), tagTypes[strings.ToLower(name)]); typ != "" && strings.HasPrefix(written, "[") {
		t.Type, t.TypeAsWritten = typ, strings.ToLower(name)
	} else if name != "" && name != "*" { // "*:" stands for every package, so it names none
		t.Scopes = append(t.Scopes, Scope{name, written})
	}
	return text[len(written):]
}

// cutBeforeType takes off an emoji or a ticket key that stands before a type. The key stays as a scope.
func (t *Title) cutBeforeType(text string) (rest string, ok bool) {
	// Most titles start with a plain word, and are spared the patterns: see BenchmarkParseTitle.
	word, _, _ := strings.Cut(text, " ")
	if !strings.ContainsAny(text, ":：") ||
		text[0] >= 'a' && text[0] <= 'z' && !strings.ContainsAny(word, "0123456789") {
		return text, false
	}
	rest = text[len(decoration().FindString(text)):]
	key := ticketKey().FindStringSubmatch(rest)
	if key != nil {
		rest = rest[len(key[0]):]
	}
	prefix := Conventional(rest[len(decoration().FindString(rest)):])
	if rest == text || prefix.Type == "" && !prefix.Bang {
		return text, false
	}
	if key != nil && strings.HasPrefix(key[0], "[") {
		t.Scopes = append(t.Scopes, Scope{key[1], "[" + key[1] + "] "})
	} else if key != nil {
		t.Scopes = append(t.Scopes, Scope{key[1], key[1] + ": "})
	}
	return rest, true
}

func leadingScope(text string) (name, written string) {
	// The slow pattern needs one of these marks: see BenchmarkParseTitle.
	if !strings.HasPrefix(text, "[") && !strings.Contains(text, ": ") && !strings.Contains(text, " - ") {
		return "", ""
	}
	match := scopePrefix().FindStringSubmatch(text)
	if match == nil || len(match[0]) == len(text) {
		return "", ""
	}
	return match[1] + match[2] + match[3], match[0]
}

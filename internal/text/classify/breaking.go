package classify

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// markContext is how many bytes on each side tell a mark from prose.
const markContext = 40

const markWords = `(?:breaking(?:[ -]changes?)?|action[ -]required)`

var (
	bangType = lazyre.New(`^[*_]*([a-z]+|(?i:feat|fix|refactor|perf|chore|build))(\([^()]*\))?$`)
	// markEnd takes the rest of a mark's words, and then the punctuation that sets it off, if any.
	markEnd = lazyre.New(`(?i)^([ _-]changes?\b)?(\s*\\?[:：*\])!]|_+(?:\W|$)| [-–—](?:\s|$)|\s*$)?`)
	// leadingMark is what CutBreakingMark drops.
	leadingMark = lazyre.New(`^(?:⚠\x{FE0F}? *)?(?:(?i:\*\*\[?` + markWords + `\]?[:!]?\*\*:?|\[` + markWords + `\]:?|\(` +
		markWords + `\):?|` + markWords + ` ?[:：!])|(?:BREAKING[ -]CHANGES?|ACTION REQUIRED)(?: -|[.,]|\b))\s*`)
	denial = lazyre.New(`(?i)^[\s*_-]*(?:(?:none|no|n/a)(?:[.,;]| -| \()|(?:there (?:are|is) )?no breaking|not applicable|` +
		`yes ?/ ?no|y/n\b|\\?<[^>]*>\.?$|\\?\[ \\?\])`)
	// citation is where the references start that follow an entry's text in a changelog.
	citation  = lazyre.New(` [(\[]*(?:\\?[#!]\d|GH-\d|backport |[0-9a-f]{7,}\b).*`)
	negations = strings.Fields("no non not a without potentially possibly avoid")
	// wordsAboutMarks follow the bare words in a sentence that only talks of them.
	wordsAboutMarks = List("are, is, in, and, or, footer+, marker+, section+, heading+, label+, note+, detection")
)

// MarksBreaking reports whether prose has a BreakingMark.
func MarksBreaking(prose string) bool { return BreakingMark(prose) != "" }

// BreakingMark returns the words of a mark such as "**BREAKING**", "BREAKING CHANGE:", "(breaking)" or
// "feat!:", or "". A sentence that only mentions the words has none. The caller blanks out code first.
func BreakingMark(prose string) string {
	if typ, _, found := strings.Cut(prose, "!:"); found && len(typ) < markContext && bangType().MatchString(typ) {
		return "!"
	}
	lower := []byte(prose) // strings.ToLower would move offsets
	for i, c := range lower {
		lower[i] = c | 0x20
	}
	for _, word := range []string{"breaking", "action required", "action-required"} {
		for end := 0; ; {
			skip := bytes.Index(lower[end:], []byte(word))
			if skip < 0 {
				break
			}
			start := end + skip
			end = start + len(word)
			if mark := markAt(prose, start, end); mark != "" {
				return mark
			}
		}
	}
	return ""
}

// MentionsBreaking is a cheap test that holds for all text with a BreakingMark.
func MentionsBreaking(text string) bool {
	return spelling.ContainsAny(text, "breaking", "required") || strings.Contains(text, "!:")
}

// markAt returns the mark whose first words are text[start:end], if they are set off from the sentence.
func markAt(text string, start, end int) string {
	before, after := text[max(0, start-markContext):start], text[end:min(len(text), end+2*markContext)]
	lead := strings.FieldsFunc(strings.ToLower(before[strings.LastIndexByte(before, '\n')+1:]), isSeparator)
	if strings.TrimRightFunc(before, isWordRune) != before || strings.TrimLeftFunc(after, isWordRune) != after ||
		len(lead) > 0 && slices.Contains(negations, lead[len(lead)-1]) {
		return ""
	}
	match := markEnd().FindStringSubmatchIndex(after)
	mark, closed, rest := text[start:end+max(0, match[3])], match[4] >= 0, after[match[1]:]
	if strings.Contains(after[:min(len(after), match[1]+2)], ":") && Denies(strings.TrimLeft(rest, ":*_")) {
		return ""
	}
	shouted, trimmed := text[start:end] == strings.ToUpper(text[start:end]), strings.TrimRight(before, " ")
	opens := len(lead) == 0 || strings.ContainsAny(trimmed[len(trimmed)-1:], "*_[(:.)]")
	if opens && (closed || shouted && wordsAboutMarks.Prefix(WordsOf(rest)) == "" && !Denies(rest)) ||
		shouted && strings.HasSuffix(after[:match[1]], ":") {
		return mark
	}
	return ""
}

// Denies reports whether the text after a mark says that nothing breaks, or is a template's unanswered question.
func Denies(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	line = citation().ReplaceAllString(line, "")
	return SaysNone(line) || denial().MatchString(line)
}

// CutBreakingMark drops a mark that leads a note or a title, unless that is all there is.
func CutBreakingMark(text string) (rest, mark string) {
	if rest, mark = cutLeadingMark(text); mark == "" {
		return text, ""
	}
	return cmp.Or(rest, text), mark
}

func cutLeadingMark(text string) (rest, mark string) {
	if !MentionsBreaking(text) {
		return "", ""
	}
	found := leadingMark().FindString(text)
	if found == "" || Denies(text[len(found):]) || !MarksBreaking(text) {
		return "", ""
	}
	return text[len(found):], strings.TrimSpace(found)
}

// CutFooter finds a mark at the start of a line of a description or commit message. It takes capitals only, since
// wrapped prose can start a line with anything, and templates ask "Breaking change: yes/no".
func CutFooter(line string) (rest, mark string) {
	// Not "* ": that is how a squash lists its commits, and a later one may undo the break.
	rest, mark = cutLeadingMark(strings.TrimLeft(strings.TrimPrefix(line, "- "), "# "))
	if strings.ToUpper(mark) != mark || rest != "" && !strings.ContainsAny(mark, ":：*[") {
		return "", ""
	}
	return rest, mark
}

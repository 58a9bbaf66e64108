package outline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
)

// MarksBreaking finds a mark such as "**BREAKING**", "BREAKING CHANGE:", "[breaking]"
// or "feat!:". Prose that mentions the words is not one.
func MarksBreaking(text string) bool {
	if kind, _, found := strings.Cut(text, "!: "); found && len(kind) < markContext && typePattern().MatchString(kind) {
		return true
	}
	lower := []byte(text) // strings.ToLower would move offsets
	for i, c := range lower {
		lower[i] = c | 0x20
	}
	for _, mark := range []string{"breaking", "action required"} {
		for end := 0; ; {
			skip := bytes.Index(lower[end:], []byte(mark))
			if skip < 0 {
				break
			}
			start := end + skip
			end = start + len(mark)
			if isMark(text[max(0, start-markContext):start], text[start:end], text[end:min(len(text), end+markContext)]) {
				return true
			}
		}
	}
	return false
}

// markContext is how many bytes on each side tell a mark from prose.
const markContext = 40

var (
	typePattern    = lazyre.New(`^[*_]*([a-z]+|(?i:feat|fix|refactor|perf|chore|build))(\([^()]*\))?$`)
	markEndPattern = lazyre.New(`(?i)^([ _-]changes?)?(\s*[:*\])!]|_+(\W|$)| [-–—] |\s*$)`)
	// denialPattern is the end of "Breaking changes: none".
	denialPattern = lazyre.New(`(?i)^([ _-]changes?)?[*_]*:[*_ ]*(none|no|n/a)[*_. ]*(\n|$)`)
)

func isMark(before, word, after string) bool {
	lead := words(before[strings.LastIndexByte(before, '\n')+1:])
	trimmed := strings.TrimRight(before, " ")
	if before != "" && isWord(before[len(before)-1]) ||
		len(lead) > 0 && slices.Contains([]string{"no", "non", "not", "a", "without", "potentially", "possibly", "avoid"}, lead[len(lead)-1]) {
		return false
	}
	if denialPattern().MatchString(after) {
		return false
	}
	shouted := word == strings.ToUpper(word)
	opens := len(lead) == 0 || strings.ContainsAny(trimmed[len(trimmed)-1:], "*_[(:.)]")
	end := markEndPattern().FindString(after)
	return opens && (shouted || end != "" || after == "") || shouted && strings.HasSuffix(end, ":")
}

// Package sourcenames finds the flags and identifiers that notes mention, and
// looks for them in a commit's source.
package sourcenames

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

var (
	// urlOrMention are addresses and people.
	urlOrMention = lazyre.New(`https?://\S+|@[\w/-]+`)
	word         = lazyre.New(`[\w-]*[A-Za-z0-9]`)
	flag         = lazyre.New(`^--[A-Za-z][\w-]+$`)
	snake        = lazyre.New(`^[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+$`)
	camel        = lazyre.New(`^[A-Za-z][A-Za-z0-9]*[a-z][A-Z][A-Za-z0-9]+$`)

	removal = lazyre.New(`(?i)\b(?:remov|drop|delet|renam|replac|retir|supersed|deprecat|revert)\w*|no longer|` +
		`instead of|rather than|typo|spel|formerly|previously`)
	renaming         = lazyre.New(`(?i)renam|typo|spel`)
	successor        = lazyre.New("(?i)(?:\\buse|\\busing|favou?r of|(?:replaced|superseded) (?:by|with)) (?:the )?(?:new )?`?$")
	newName          = lazyre.New("(?i)\\bto (?:the )?`?$|` (?:->|→) `$")
	otherSystemsName = lazyre.New("^`? (?:error|exception|status|response)")
)

// Mentioned returns the flags, with their dashes, and the identifiers that an
// entry says are there. What it says is gone is left out; with removed set,
// that is all but the names it sends users to.
func Mentioned(entry string, removed bool) (names []string) {
	doc, err := markdown.Parse(entry)
	if err != nil {
		return nil
	}
	text := urlOrMention().ReplaceAllString(markdown.Unescape(doc.Words()), " ")
	code := markdown.CodeSpans(text)
	inCode := func(at []int) bool {
		return slices.ContainsFunc(code, func(span markdown.Span) bool {
			return span.Start < at[0] && at[1] < span.End
		})
	}
	words := word().FindAllStringIndex(text, -1)
	var prose []string
	for _, at := range words {
		if w := text[at[0]:at[1]]; !inCode(at) && !isName(w) {
			prose = append(prose, w)
		}
	}
	removed = removed || removal().MatchString(strings.Join(prose, " "))
	for _, at := range words {
		name, before, after := strings.TrimLeft(text[at[0]:at[1]], "_"), text[max(at[0]-40, 0):at[0]], text[at[1]:]
		switch {
		case !isName(name) && (!inCode(at) || !camel().MatchString(name)):
		case isPattern(before, after) || otherSystemsName().MatchString(after):
		case removed && !successor().MatchString(before) &&
			(!renaming().MatchString(text) || !newName().MatchString(before)):
		case !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names
}

// isName reports whether a word is code even outside backticks, which "GitHub" is not.
func isName(word string) bool { return flag().MatchString(word) || snake().MatchString(word) }

// isPattern reports whether a word is only a piece of a name, as in "cache_*_total" or "<pool_name>".
func isPattern(before, after string) bool {
	after = strings.TrimLeft(after, "-_")
	return strings.HasSuffix(before, "<") || strings.HasSuffix(before, "}") || strings.HasSuffix(before, ">") ||
		strings.HasSuffix(before, "*") && !strings.HasSuffix(before, "**") ||
		strings.HasPrefix(after, "{") || strings.HasPrefix(after, "<") ||
		strings.HasPrefix(after, "*") && !strings.HasPrefix(after, "**")
}

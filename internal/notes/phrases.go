package notes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wording is text reduced to its lower-case words, each with a space on either side.
// Looking up phrases in it is much cheaper than compiling and running regular expressions.
type wording string

// wordingOf keeps names such as "--no-crash" and "new_pod" in one piece.
func wordingOf(text string) wording {
	words := make([]byte, 1, len(text)+2)
	words[0] = ' '
	for _, r := range strings.ReplaceAll(text, "’", "'") + " " {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '\'' {
			words = utf8.AppendRune(words, unicode.ToLower(r))
		} else if words[len(words)-1] != ' ' {
			words = append(words, ' ')
		}
	}
	return wording(words)
}

// phrases are runs of whole words. One that ends in "+" takes the endings of
// verbs and plurals, and one that ends in "*" takes any.
type phrases []string

func listOf(commaSeparated string) phrases {
	list := strings.Split(commaSeparated, ",")
	for i, phrase := range list {
		list[i] = " " + strings.TrimSpace(phrase)
	}
	return list
}

var endings = []string{"", "s", "e", "es", "ed", "ing", "ped", "ping"}

// opening returns the words that open text, if they are one of the phrases.
func (p phrases) opening(text wording) string {
	for _, phrase := range p {
		if len(text) > 1 && text[1] == phrase[1] {
			if words := text.cut(phrase); words != "" {
				return words
			}
		}
	}
	return ""
}

// within returns the first words of text that are one of the phrases.
func (p phrases) within(text wording) string {
	for ; len(text) > 1; text = text.afterWord() {
		if words := p.opening(text); words != "" {
			return words
		}
	}
	return ""
}

func (w wording) afterWord() wording {
	return w[1+strings.IndexByte(string(w[1:]), ' '):]
}

// first returns the first n words.
func (w wording) first(n int) wording {
	rest := w
	for ; n > 0 && len(rest) > 1; n-- {
		rest = rest.afterWord()
	}
	return w[:len(w)-len(rest)+1]
}

func (w wording) cut(phrase string) string {
	stem, mark := phrase, phrase[len(phrase)-1]
	if mark == '+' || mark == '*' {
		stem = phrase[:len(phrase)-1]
	}
	rest, ok := strings.CutPrefix(string(w), stem)
	if !ok {
		return ""
	}
	ending, _, _ := strings.Cut(rest, " ")
	if ending == "" || mark == '*' || mark == '+' && slices.Contains(endings, ending) {
		return string(w[1 : len(stem)+len(ending)])
	}
	return ""
}

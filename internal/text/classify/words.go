// Package classify holds the word lists and patterns that decide what a change is: its kind, whether it
// breaks something, whether users would care, and what its files are for. Writing notes and reading them
// back both go through it, so the two agree.
package classify

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words is text reduced to its lower-case words, each with a space on either side.
// Looking up Phrases in it is much cheaper than compiling and running regular expressions.
type Words string

// WordsOf keeps names such as "--no-crash" and "new_pod" in one piece.
func WordsOf(text string) Words {
	words := make([]byte, 1, 128) // a title's fit on the stack
	words[0] = ' '
	for _, r := range text {
		switch {
		case r >= 'a' && r <= 'z' || r == '_' || r == '-' || r == '\'':
			words = append(words, byte(r))
		case r == '’':
			words = append(words, '\'')
		case r != ' ' && isWordRune(r):
			words = utf8.AppendRune(words, unicode.ToLower(r))
		case words[len(words)-1] != ' ':
			words = append(words, ' ')
		}
	}
	if words[len(words)-1] != ' ' {
		words = append(words, ' ')
	}
	return Words(words)
}

func isWordRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r != ' ' && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func isSeparator(r rune) bool { return !isWordRune(r) }

// Empty reports whether there are no words.
func (w Words) Empty() bool { return len(w) <= 1 }

// Rest returns the words after the first, which must exist.
func (w Words) Rest() Words {
	return w[1+strings.IndexByte(string(w[1:]), ' '):]
}

// First returns the first n words.
func (w Words) First(n int) Words {
	rest := w
	for ; n > 0 && !rest.Empty(); n-- {
		rest = rest.Rest()
	}
	return w[:len(w)-len(rest)+1]
}

// Phrases are runs of whole words. One that ends in "+" takes the endings of
// verbs and plurals, and one that ends in "*" takes any.
type Phrases []string

// List reads phrases that are separated by commas.
func List(commaSeparated string) Phrases {
	list := strings.Split(commaSeparated, ",")
	for i, phrase := range list {
		list[i] = " " + strings.TrimSpace(phrase)
	}
	return list
}

// Prefix returns the words that text starts with, if they are one of the phrases.
func (p Phrases) Prefix(text Words) string {
	if text.Empty() {
		return ""
	}
	for _, phrase := range p {
		if text[1] == phrase[1] {
			if words := text.match(phrase); words != "" {
				return words
			}
		}
	}
	return ""
}

// Find returns the first words of text that are one of the phrases.
func (p Phrases) Find(text Words) string {
	for ; !text.Empty(); text = text.Rest() {
		if words := p.Prefix(text); words != "" {
			return words
		}
	}
	return ""
}

var endings = []string{"", "s", "e", "es", "ed", "ing", "ped", "ping"}

func (w Words) match(phrase string) string {
	stem, wildcard := phrase, phrase[len(phrase)-1]
	if wildcard == '+' || wildcard == '*' {
		stem = phrase[:len(phrase)-1]
	}
	rest, ok := strings.CutPrefix(string(w), stem)
	if !ok {
		return ""
	}
	ending, _, _ := strings.Cut(rest, " ")
	if ending == "" || wildcard == '*' || wildcard == '+' && slices.Contains(endings, ending) {
		return string(w[1 : len(stem)+len(ending)])
	}
	return ""
}

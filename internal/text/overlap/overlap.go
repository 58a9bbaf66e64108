// Package overlap measures how much of their wording two texts share.
package overlap

import (
	"strings"

	"github.com/relnotes/relnotes/internal/text/spelling"
)

// Words is the set of a text's words.
type Words map[string]bool

// Of returns the words of Markdown or plain text, without their case, their marks and the addresses of links.
func Of(text string) Words {
	words := Words{}
	for field := range strings.FieldsSeq(text) {
		field, _, _ = strings.Cut(field, "](")
		if word := spelling.Key(field); word != "" {
			words[word] = true
		}
	}
	return words
}

// In returns the share of the words that the other text has too, from 0 to 1. Added words don't lower it.
func (w Words) In(other Words) float64 { return float64(w.shared(other)) / float64(max(1, len(w))) }

// With returns the share of both texts' words that they have in common, from 0 to 1.
func (w Words) With(other Words) float64 {
	return 2 * float64(w.shared(other)) / float64(max(1, len(w)+len(other)))
}

func (w Words) shared(other Words) (count int) {
	for word := range w {
		if other[word] {
			count++
		}
	}
	return count
}

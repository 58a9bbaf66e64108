// Package nearest finds what a mistyped word was meant to be.
package nearest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Word returns the candidate closest to word, ignoring case, and how many
// edits away it is. The first of equals wins. With no candidates it returns "".
func Word(word string, candidates []string) (best string, edits int) {
	word = strings.ToLower(word)
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate))
		if best == "" || distance < edits {
			best, edits = candidate, distance
		}
	}
	return best, edits
}

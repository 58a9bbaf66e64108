package sourcenames

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/nearest"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// longestWord keeps encoded data out of the vocabulary.
const longestWord = 120

// style is how a name joins its parts.
type style byte

const (
	single style = iota
	camelCase
	snakeCase
	kebabCase
	styles
)

// Vocabulary is the words of a source or a text.
type Vocabulary struct {
	literals
	// spellings has the words of each key, and byStyle those of each style.
	spellings map[string][]string
	byStyle   [styles][]string
}

func separatesWords(r rune) bool {
	return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

// Of returns the words of a text.
func Of(text string) *Vocabulary {
	v, _ := readVocabulary(strings.NewReader(text)) // a string has no errors
	return v
}

func readVocabulary(source io.Reader) (*Vocabulary, error) {
	v := &Vocabulary{literals: newLiterals(), spellings: map[string][]string{}}
	words := map[string]bool{}
	err := eachLine(source, func(line []byte) {
		v.read(line)
		for word := range bytes.FieldsFuncSeq(line, separatesWords) {
			if word = bytes.TrimLeft(word, "-"); len(word) <= longestWord && !words[string(word)] {
				words[string(word)] = true
				for piece := range strings.SplitSeq(string(word), "-") { // the dash may be a minus
					words[piece] = true
				}
			}
		}
	})
	for word := range words {
		key, s := spelling.Key(word), styleOf(word)
		v.spellings[key], v.byStyle[s] = append(v.spellings[key], word), append(v.byStyle[s], word)
	}
	return v, err
}

func bare(name string) string { return strings.TrimLeft(name, "-") }

// forms returns what may stand for a name in source. Libraries add the "no-" of
// a flag, and the namespace of a metric or an environment variable.
func forms(name string) []string {
	all := []string{bare(name)}
	if positive, ok := strings.CutPrefix(name, "--no-"); ok {
		return append(all, positive)
	}
	parts, least := strings.Split(name, "_"), 3
	if name == strings.ToUpper(name) {
		least = 2
	}
	for cut := 1; cut <= 2 && len(parts)-cut >= least; cut++ {
		all = append(all, strings.Join(parts[cut:], "_"))
	}
	return all
}

func styleOf(word string) style {
	switch {
	case strings.Contains(word, "-"):
		return kebabCase
	case strings.Contains(word, "_"):
		return snakeCase
	case strings.ContainsFunc(strings.TrimLeftFunc(word, unicode.IsUpper), unicode.IsUpper):
		return camelCase
	}
	return single
}

// Has accepts a name in another style, since libraries derive "--dry-run" from
// DryRun, unless the source has it in the same style and joined differently.
func (v *Vocabulary) Has(name string) bool {
	if strings.Contains(name, ".") {
		return sliceutil.All(strings.Split(name, "."), v.Has)
	}
	return slices.ContainsFunc(forms(name), func(form string) bool {
		words := v.spellings[spelling.Key(form)]
		same := func(word string) bool { return strings.EqualFold(strings.Trim(word, "_"), form) }
		sameStyle := func(word string) bool { return styleOf(word) == styleOf(form) }
		return slices.ContainsFunc(words, same) || len(words) > 0 && !slices.ContainsFunc(words, sameStyle)
	})
}

var part = lazyre.New(`[A-Z]?[a-z0-9]+|[A-Z0-9]+`)

// Nearest returns the word that the name seems a misspelling of, or else one that has most of its parts, or "".
func (v *Vocabulary) Nearest(name string) (meant string, misspelt bool) {
	word := bare(name)
	if styleOf(word) == single {
		return "", false
	}
	parts := part().FindAllString(word, -1)
	var similar, related []string
	most := len(word) * 2 / 5
	for _, candidate := range v.byStyle[styleOf(word)] {
		if len(candidate) >= len(word)-2 && len(candidate) <= len(word)+2 {
			similar = append(similar, candidate)
		}
		switch shared := sharedSize(parts, candidate); {
		case len(candidate) > 2*len(word) || shared < most:
		case shared > most:
			most, related = shared, []string{candidate}
		default:
			related = append(related, candidate)
		}
	}
	slices.Sort(similar)
	slices.Sort(related)
	best, edits := nearest.Word(word, similar)
	if misspelt = best != "" && edits <= max(2, len(word)/8); !misspelt {
		best, _ = nearest.Word(word, related)
	}
	if best == "" {
		return "", false
	}
	return strings.TrimSuffix(name, word) + best, misspelt
}

// sharedSize adds up the parts that a word has too. One alone is chance.
func sharedSize(parts []string, word string) int {
	size, count := 0, 0
	for _, p := range parts {
		if len(p) > 2 && strings.Contains(word, p) {
			size, count = size+len(p), count+1
		}
	}
	if count < 2 {
		return 0
	}
	return size
}

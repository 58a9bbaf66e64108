package sourcenames

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/lazyre"
	"github.com/relnotes/relnotes/internal/nearest"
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

var wordBytes = func() (is [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") {
		is[c] = true
	}
	return is
}()

// vocabulary is as much of a source's words as it takes to judge some names.
type vocabulary struct {
	// spellings has, for the key of each name, the words with that key.
	spellings map[string][]string
	// initials has, for each size of a key, a bit for its first character. It spares most words a look-up.
	initials [longestWord + 1]uint32
	// words has all words of the names' styles, to find the nearest among.
	words [styles]map[string]struct{}
}

func newVocabulary(names []string) *vocabulary {
	v := &vocabulary{spellings: map[string][]string{}}
	for _, name := range names {
		for _, form := range forms(name) {
			key := keyOf(form)
			v.spellings[key] = nil
			if key != "" && len(key) <= longestWord {
				v.initials[len(key)] |= initial(key[0])
			}
		}
		if s := styleOf(bare(name)); s != single {
			v.words[s] = map[string]struct{}{}
		}
	}
	return v
}

// initial is the same for both cases of a letter.
func initial(c byte) uint32 { return 1 << (c % 32) }

func bare(name string) string { return strings.TrimPrefix(name, "--") }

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

// fold appends a word's key, which is its letters in lower case and its digits.
func fold(key, word []byte) ([]byte, style) {
	s := single
	for at, c := range word {
		switch {
		case c == '-':
			s = kebabCase
		case c == '_':
			s = max(s, snakeCase)
		case 'A' <= c && c <= 'Z':
			if key = append(key, c-'A'+'a'); at > 0 && word[at-1] >= 'a' {
				s = max(s, camelCase)
			}
		default:
			key = append(key, c)
		}
	}
	return key, s
}

func keyOf(word string) string {
	key, _ := fold(nil, []byte(word))
	return string(key)
}

func styleOf(word string) style {
	_, s := fold(nil, []byte(word))
	return s
}

func (v *vocabulary) read(source io.Reader) error {
	buffer, kept := make([]byte, 1<<16), 0
	for {
		size, err := source.Read(buffer[kept:])
		text, start := buffer[:kept+size], 0
		for at := kept; at < len(text); at++ {
			if !wordBytes[text[at]] {
				if at > start {
					v.add(text[start:at])
				}
				start = at + 1
			}
		}
		if errors.Is(err, io.EOF) {
			v.add(text[start:])
			return nil
		} else if err != nil {
			return err
		}
		kept = copy(buffer, text[max(start, len(text)-longestWord-1):])
	}
}

func (v *vocabulary) add(word []byte) {
	if len(word) == 0 || len(word) > longestWord {
		return
	}
	joined := bytes.IndexByte(word, '_') >= 0 || bytes.IndexByte(word, '-') >= 0
	if !joined && v.words[camelCase] == nil && v.initials[len(word)]&initial(word[0]) == 0 {
		return
	}
	word = bytes.TrimLeft(word, "-")
	var room [longestWord]byte
	key, s := fold(room[:0], word)
	if len(key) > 0 && v.initials[len(key)]&initial(key[0]) != 0 {
		if known, wanted := v.spellings[string(key)]; wanted && !slices.Contains(known, string(word)) {
			v.spellings[string(key)] = append(known, string(word))
		}
	}
	if words := v.words[s]; words != nil {
		if _, known := words[string(word)]; !known {
			words[string(word)] = struct{}{}
		}
	}
	if s == kebabCase { // the dash may be a minus
		for piece := range bytes.SplitSeq(word, []byte("-")) {
			v.add(piece)
		}
	}
}

// has accepts a name in another style, since libraries derive "--dry-run" from
// DryRun, unless the source has it in the same style and joined differently.
func (v *vocabulary) has(name string) bool {
	return slices.ContainsFunc(forms(name), func(form string) bool {
		words := v.spellings[keyOf(form)]
		return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(strings.Trim(word, "_"), form) }) ||
			len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return styleOf(word) == styleOf(form) })
	})
}

var part = lazyre.New(`[A-Z]?[a-z0-9]+|[A-Z0-9]+`)

// nearest returns the word that is a few edits from the name, or else has most of its parts.
func (v *vocabulary) nearest(name string) string {
	word := bare(name)
	parts := part().FindAllString(word, -1)
	var similar, related []string
	most := len(word) * 2 / 5
	for _, candidate := range slices.Sorted(maps.Keys(v.words[styleOf(word)])) {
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
	best, edits := nearest.Word(word, similar)
	if best == "" || edits > max(2, len(word)/8) {
		best, _ = nearest.Word(word, related)
	}
	if best == "" {
		return ""
	}
	return strings.TrimSuffix(name, word) + best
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

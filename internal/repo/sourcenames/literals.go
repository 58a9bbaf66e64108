package sourcenames

import (
	"bytes"
	"strings"

	"github.com/relnotes/relnotes/internal/text/spelling"
)

// literals is what a source shows of its flags, and the strings that names are put together from.
type literals struct {
	// flags has the key of each name that stands after two dashes, or where a flag is declared.
	flags map[string]bool
	// quoted has the strings that are a name or a piece of one, such as "door", "kiln_" and the "-size" of "%s-size".
	quoted map[string]bool
	// declaring and deriving count down the lines that may still belong to the declaration of a flag: one that
	// gives its name as a string, and one that leaves it to the name of a field.
	declaring, deriving int
}

func newLiterals() literals { return literals{flags: map[string]bool{}, quoted: map[string]bool{}} }

func inLiteral(b byte) bool { return b == '.' || b < 0x80 && !separatesWords(rune(b)) }

func (l *literals) read(line []byte) {
	const declarationLines = 3
	l.declaring, l.deriving = max(l.declaring-1, 0), max(l.deriving-1, 0)
	if containsAny(line, "lag", "ption", "rgument", "long", "Var(", "VarP(", "fs.") {
		l.declaring = declarationLines
	}
	if containsAny(line, "#[arg", "#[clap", "#[structopt", `help:"`, "typer.", "@Option", "[Option") {
		l.deriving = declarationLines
	}
	for end := 0; end < len(line); end++ {
		start := end
		for end < len(line) && inLiteral(line[end]) {
			end++
		}
		if end > start && end-start <= longestWord {
			l.note(line[:start], line[start:end], line[end:])
		}
	}
}

func (l *literals) note(before, word, after []byte) {
	formatted := bytes.HasSuffix(before, []byte("%")) && len(word) > 1
	if formatted {
		word = word[1:] // the verb of "%s"
	}
	opens := formatted || len(before) > 0 && strings.IndexByte("\"'`}", before[len(before)-1]) >= 0
	isString := opens && len(after) > 0 && strings.IndexByte("\"'`%{$#,|", after[0]) >= 0
	if isString && !l.quoted[string(word)] {
		l.quoted[string(word)] = true
	}
	if bytes.HasPrefix(word, []byte("--")) || isString && l.declaring > 0 || l.deriving > 0 ||
		bytes.HasSuffix(before, []byte("--[no-]")) {
		l.flags[spelling.Key(string(word))] = true
	}
}

func containsAny(line []byte, parts ...string) bool {
	for _, part := range parts {
		if bytes.Contains(line, []byte(part)) {
			return true
		}
	}
	return false
}

// HasFlag is stricter than Has: the name must be there as a flag, and not just as a word or a variable.
func (v *Vocabulary) HasFlag(flag string) bool {
	for _, name := range []string{bare(flag), strings.TrimPrefix(bare(flag), "no-")} {
		if v.flags[spelling.Key(name)] && v.Has(name) || v.quoted[name] && strings.ContainsAny(name, "-.") {
			return true
		}
		for at := 1; at < len(name)-1; at++ { // "collector." + name
			if (name[at] == '.' || name[at] == '-') &&
				(v.quoted[name[:at+1]] && v.quoted[name[at+1:]] || v.quoted[name[:at]] && v.quoted[name[at:]]) {
				return true
			}
		}
	}
	return false
}

// Assembles reports whether a name such as a metric's can be put together from the source's strings and the
// pieces that known accepts.
func (v *Vocabulary) Assembles(name string, known func(piece string) bool) bool {
	const mostWords = 16
	joiner := "_"
	if !strings.Contains(name, joiner) {
		joiner = "-"
	}
	words := strings.Split(name, joiner)
	if len(words) < 2 || len(words) > mostWords {
		return false
	}
	isPiece := func(piece string) bool {
		for _, spelt := range []string{piece, strings.ToLower(piece)} {
			if v.quoted[spelt] || v.quoted[spelt+joiner] || v.quoted[joiner+spelt] || v.quoted[joiner+spelt+joiner] {
				return true
			}
		}
		return known(piece)
	}
	// reached is set after each word that ends a run of pieces.
	reached := append([]bool{true}, make([]bool, len(words))...)
	for start := range words {
		for end := start + 1; reached[start] && end <= len(words); end++ {
			reached[end] = reached[end] || isPiece(strings.Join(words[start:end], joiner))
		}
	}
	return reached[len(words)]
}

package sourcenames

import (
	"bytes"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// literals is what a source shows of its flags, and the strings that names are put together from.
type literals struct {
	// flags has each name that stands after two dashes, or as a string where a flag is declared. derived has the
	// key of each field that a library makes a flag of.
	flags, derived map[string]bool
	// quoted has the strings that are a name or a piece of one, such as "door", "kiln_" and the "-size" of "%s-size",
	// each with the files that have it, counted in the order in which they are read.
	quoted map[string][]int
	file   int
	// declaring and deriving count down the lines that may still belong to the declaration of a flag: one that
	// gives its name as a string, and one that leaves it to the name of a field.
	declaring, deriving int
}

func newLiterals() literals {
	return literals{flags: map[string]bool{}, derived: map[string]bool{}, quoted: map[string][]int{}}
}

func inLiteral(b byte) bool { return b == '.' || b < 0x80 && !separatesWords(rune(b)) }

func (l *literals) read(line []byte) {
	const declarationLines = 3
	if string(line) == git.ContentsMark {
		l.file++
	}
	l.declaring, l.deriving = max(l.declaring-1, 0), max(l.deriving-1, 0)
	if containsAny(line, "flag", "Flag", "FLAG", "option", "Option", "rgument", "long", "Var(", "VarP(", "fs.") {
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
	if isString {
		if files := l.quoted[string(word)]; len(files) == 0 || files[len(files)-1] != l.file {
			l.quoted[string(word)] = append(files, l.file)
		}
	}
	// A constant may hold a flag's name. One word is as likely anything else, and so is a key of settings.
	if isString && (l.declaring > 0 ||
		bytes.ContainsAny(word, "-.") && bytes.HasSuffix(bytes.TrimRight(before, "\"' "), []byte("="))) {
		l.flags[string(word)] = true
	}
	if bytes.HasPrefix(word, []byte("--")) || bytes.HasSuffix(before, []byte("--[no-]")) {
		l.flags[string(bytes.Trim(word, "-."))] = true
	}
	if l.deriving > 0 {
		l.derived[spelling.Key(string(word))] = true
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
	quoted := func(text string) bool { return v.quoted[text] != nil }
	for _, name := range []string{bare(flag), strings.TrimPrefix(bare(flag), "no-")} {
		if v.flags[name] || v.derived[spelling.Key(name)] && v.Has(name) {
			return true
		}
		for at := 1; at < len(name)-1; at++ { // "collector." + name
			if (name[at] == '.' || name[at] == '-') &&
				(v.flags[name[:at+1]] && quoted(name[at+1:]) || quoted(name[:at]) && v.flags[name[at:]]) {
				return true
			}
		}
	}
	return false
}

// Quotes reports whether a flag of several words is there as a string, whatever for.
func (v *Vocabulary) Quotes(flag string) bool {
	return v.quoted[bare(flag)] != nil && strings.ContainsAny(bare(flag), "-.")
}

// Assembles reports whether a name such as a metric's can be put together at run time: from a namespace, which is
// any string of the source, and pieces that belong together. Those are strings of one file, or are all known, or
// end in a string of several words. A large source has almost any single word somewhere.
func (v *Vocabulary) Assembles(name string, known func(piece string) bool) bool {
	const mostWords = 16
	joiner := "_"
	if !strings.Contains(name, joiner) {
		joiner = "-"
	}
	words := strings.Split(name, joiner)
	if len(words) > mostWords {
		return false
	}
	filesOf := func(piece string) (files []int) {
		for _, spelt := range []string{piece, strings.ToLower(piece)} {
			files = slices.Concat(files, v.quoted[spelt], v.quoted[spelt+joiner], v.quoted[joiner+spelt],
				v.quoted[joiner+spelt+joiner])
		}
		return files
	}
	anywhere := func(piece string) bool { return filesOf(piece) != nil || known(piece) }
	for at := 1; at < len(words); at++ {
		head, tail := words[:at], words[at:]
		if len(tail) > 1 && filesOf(strings.Join(tail, joiner)) != nil && cuts(head, joiner, anywhere) {
			return true
		}
		if !anywhere(strings.Join(head, joiner)) {
			continue
		}
		inOneFile := func(file int) bool {
			return cuts(tail, joiner, func(piece string) bool { return slices.Contains(filesOf(piece), file) })
		}
		if cuts(tail, joiner, known) || slices.ContainsFunc(filesOf(words[len(words)-1]), inOneFile) {
			return true
		}
	}
	return false
}

// cuts reports whether words can be cut into runs that are each a piece.
func cuts(words []string, joiner string, isPiece func(string) bool) bool {
	reached := append([]bool{true}, make([]bool, len(words))...)
	for start := range words {
		for end := start + 1; reached[start] && end <= len(words); end++ {
			reached[end] = reached[end] || isPiece(strings.Join(words[start:end], joiner))
		}
	}
	return reached[len(words)]
}

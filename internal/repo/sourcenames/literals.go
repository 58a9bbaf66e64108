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
	// dashed has the words that stand after one dash, and namespaces the strings that are declared as a prefix of names.
	dashed, namespaces map[string]bool
	// quoted has the strings that are a name or a piece of one, such as "door", "kiln_" and the "-size" of "%s-size",
	// each with the files that have it, counted in the order in which they are read.
	quoted map[string][]int
	file   int
	// declaring and deriving count down the lines that may still belong to the declaration of a flag: one that
	// gives its name as a string, and one that leaves it to the name of a field.
	declaring, deriving int
	// prefixing is set in a line that may declare a namespace.
	prefixing bool
}

func newLiterals() literals {
	return literals{
		flags: map[string]bool{}, derived: map[string]bool{}, dashed: map[string]bool{}, namespaces: map[string]bool{},
		quoted: map[string][]int{},
	}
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
	l.prefixing = containsAny(line, "amespace", "NAMESPACE", "refix", "PREFIX", "FQName")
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
		// Kubernetes' default namespace is another sort of thing.
		if l.prefixing && string(word) != "default" {
			l.namespaces[spelling.Key(string(word))] = true
		}
	}
	// A constant may hold a flag's name. One word is as likely anything else, and so is a key of settings.
	if isString && (l.declaring > 0 ||
		bytes.ContainsAny(word, "-.") && bytes.HasSuffix(bytes.TrimRight(before, "\"' "), []byte("="))) {
		l.flags[string(word)] = true
	}
	if bytes.HasPrefix(word, []byte("--")) || bytes.HasSuffix(before, []byte("--[no-]")) {
		l.flags[string(bytes.Trim(word, "-."))] = true
	} else if word[0] == '-' {
		l.dashed[string(bytes.TrimRight(word[1:], "."))] = true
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
	if v.dashed[flag[1:]] {
		return true
	}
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

// Assembles reports whether a name such as a metric's can be put together at run time. Either it ends in a string
// of several words, or it is a namespace and pieces that belong together: strings of one file, or all known.
// A namespace is declared as one or is part of the project's name, since a large source has almost any word somewhere.
func (v *Vocabulary) Assembles(name, project string, known func(piece string) bool) bool {
	const mostWords = 16
	joiner := "_"
	if !strings.Contains(name, joiner) {
		joiner = "-"
	}
	words := strings.Split(name, joiner)
	if len(words) > mostWords {
		return false
	}
	// Metrics libraries add these to a metric's name.
	if last := len(words) - 1; last > 2 && slices.Contains([]string{"count", "sum", "bucket", "total"}, words[last]) {
		if metric := strings.Join(words[:last], "_"); v.quoted[metric] != nil || v.Assembles(metric, project, known) {
			return true
		}
	}
	filesOf := func(piece string) (files []int) {
		for _, spelt := range []string{piece, strings.ToLower(piece)} {
			files = slices.Concat(files, v.quoted[spelt], v.quoted[spelt+joiner], v.quoted[joiner+spelt],
				v.quoted[joiner+spelt+joiner])
		}
		return files
	}
	anywhere := func(piece string) bool { return filesOf(piece) != nil || known(piece) }
	isNamespace := func(piece string) bool {
		key := spelling.Key(piece)
		return key != "" && (v.namespaces[key] || v.quoted[piece+joiner] != nil ||
			strings.Contains(spelling.Key(project), key) && anywhere(piece))
	}
	for at := 1; at < len(words); at++ {
		head, tail := words[:at], words[at:]
		if len(tail) > 1 && filesOf(strings.Join(tail, joiner)) != nil && cuts(head, joiner, anywhere) {
			return true
		}
		if !isNamespace(strings.Join(head, joiner)) {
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

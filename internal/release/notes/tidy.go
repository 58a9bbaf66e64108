package notes

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// imperatives turn "adding x" into a sentence.
var imperatives = map[string]string{
	"adding": "add", "allowing": "allow", "fixing": "fix", "introducing": "introduce", "making": "make",
	"removing": "remove", "updating": "update", "upgrading": "upgrade", "bumping": "bump",
}

// noteOfTitle makes a note of a title. That of a fix must not read as the fault itself.
func (r *rules) noteOfTitle(t classify.Title, area config.Area, isFix bool) (n note) {
	switch t.Bare = imperative(t.Bare); {
	case !isFix:
	case classify.NamesProblem(t.Bare):
		t.Bare = "fix " + uncapitalise(t.Bare)
	case !classify.NamesRemedy(t.Bare):
		marked := t
		marked.Bare = "fix: " + uncapitalise(t.Bare)
		n.fixText = r.sentenceOf(marked, area)
	}
	n.text = r.sentenceOf(t, area)
	return n
}

// sentenceOf makes a sentence of a title. It drops only the scopes that the notes' own
// title or the entry's heading already say.
func (r *rules) sentenceOf(t classify.Title, area config.Area) string {
	var text strings.Builder
	for _, s := range t.Scopes {
		if !r.isRedundantScope(s.Name, area) {
			text.WriteString(s.Written)
		}
	}
	words := t.Bare
	if text.Len() == 0 {
		words = capitalise(words)
	}
	text.WriteString(words)
	line := markdown.Plain(strings.TrimRight(text.String(), " ,;:"))
	last, _ := utf8.DecodeLastRuneInString(line)
	switch {
	case line == "":
		return "Untitled change."
	case strings.ContainsRune(".!?…。！？", last),
		unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.So):
		return line
	}
	return line + "."
}

func (r *rules) isOwnName(word string) bool {
	key := spelling.Key(word)
	return slices.Contains(r.ownNames, key) || slices.Contains(r.titleWords, key)
}

func (r *rules) isRedundantScope(scope string, area config.Area) bool {
	known := func(name string) bool {
		key := spelling.Key(name)
		return slices.Contains(r.ownNames, key) || area.Answers(name) ||
			strings.TrimPrefix(key, "v") == spelling.Key(r.Version) || key == "provider" || key == "cloudprovider"
	}
	if name, ok := strings.CutSuffix(scope, " "+r.Version); ok {
		scope = name
	}
	parts := strings.FieldsFunc(scope, func(r rune) bool { return r == '/' || r == ' ' || r == ',' })
	return spelling.Key(scope) == "deps" || spelling.Key(scope) == "depsdev" || known(scope) ||
		len(parts) > 1 && sliceutil.All(parts, known)
}

// componentNames returns the keys of what titles call a component: its name, title, initials and
// folder, "cli" for "@tools/cli", and "derive" for "kiln_derive".
func componentNames(component config.Component) []string {
	if component.Name == "" {
		return nil
	}
	names := []string{spelling.Key(component.Name), spelling.Key(component.Title),
		spelling.Key(path.Base(component.Name))}
	if len(component.Paths) == 1 {
		folder := component.Paths[0].Folder()
		names = append(names, spelling.Key(folder), spelling.Key(path.Base(folder)))
	}
	if at := strings.IndexAny(component.Name, "-_"); at > 0 {
		names = append(names, spelling.Key(component.Name[at:]))
	}
	if words := strings.Fields(component.Title); len(words) > 1 {
		initials := ""
		for _, word := range words {
			initials += string([]rune(word)[:1])
		}
		names = append(names, spelling.Key(initials))
	}
	return names
}

func imperative(text string) string {
	word, rest, _ := strings.Cut(text, " ")
	verb, ok := imperatives[strings.ToLower(word)]
	// "Adding a node no longer fails" has the word as its subject.
	if !ok || rest == "" || classify.IsSentence(classify.WordsOf(rest)) {
		return text
	}
	return word[:1] + verb[1:] + " " + rest
}

// capitalise leaves alone a first word that may be a name in code, such as
// "baseURI", "max_nodes" or "go.mod".
func capitalise(text string) string {
	word, _, _ := strings.Cut(text, " ")
	unusual := func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }
	if word == "" || strings.ContainsFunc(strings.TrimRight(strings.TrimPrefix(word, "re-"), ",:"), unusual) {
		return text
	}
	return spelling.SpellWord(word) + text[len(word):]
}

// uncapitalise leaves alone a first word with more capitals, such as "DNS".
func uncapitalise(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if lower := strings.ToLower(word); word != "" && lower[1:] == word[1:] {
		return lower + text[len(word):]
	}
	return text
}

package notes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/mdtext"
)

// imperatives turn "adding x" into a sentence.
var imperatives = map[string]string{
	"adding": "add", "allowing": "allow", "fixing": "fix", "introducing": "introduce", "making": "make",
	"removing": "remove", "updating": "update", "upgrading": "upgrade", "bumping": "bump",
}

// problems start a title such as "fix: crash on start", which would say the opposite without its type.
var problems = strings.Fields(`a an the bug bugs broken crash crashes data deadlock error errors failure flaky hang incorrect infinite
	invalid issue issues leak memory missing nil null panic possible potential race regression typo typos wrong`)

// tidy makes a sentence of a title. It drops only the scopes that the notes' own
// title or the entry's heading already say.
func (r *rules) tidy(t title, area config.Area) string {
	var text strings.Builder
	for _, s := range t.scopes {
		if !r.saysNothingNew(s.name, area) {
			text.WriteString(s.written)
		}
	}
	words := imperative(t.bare)
	if first := firstWord(words); t.typ == "fix" && slices.Contains(problems, strings.ToLower(first)) {
		words = "fix " + strings.ToLower(first) + words[len(first):]
	}
	if text.Len() == 0 {
		words = capitalise(words)
	}
	text.WriteString(words)
	line := mdtext.Plain(strings.TrimRight(text.String(), " ,;:"))
	last, _ := utf8.DecodeLastRuneInString(line)
	switch {
	case line == "":
		return "Untitled change."
	case strings.ContainsRune(".!?…。！？", last) || unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.So):
		return line
	}
	return line + "."
}

func (r *rules) saysNothingNew(scope string, area config.Area) bool {
	known := func(name string) bool {
		key := config.Key(name)
		return slices.Contains(r.ownNames, key) || area.Answers(name) || key == config.Key(r.Version) || key == "v"+config.Key(r.Version) || key == "provider" || key == "cloudprovider"
	}
	if name, ok := strings.CutSuffix(scope, " "+r.Version); ok {
		scope = name
	}
	parts := strings.FieldsFunc(scope, func(r rune) bool { return r == '/' || r == ' ' || r == ',' })
	return config.Key(scope) == "deps" || known(scope) ||
		len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !known(part) })
}

// componentNames returns the keys of a component's name, its title and its initials.
func componentNames(component config.Component) []string {
	if component.Name == "" {
		return nil
	}
	names := []string{config.Key(component.Name), config.Key(component.Title)}
	if words := strings.Fields(component.Title); len(words) > 1 {
		initials := ""
		for _, word := range words {
			initials += string([]rune(word)[:1])
		}
		names = append(names, config.Key(initials))
	}
	return names
}

func imperative(text string) string {
	word, rest, _ := strings.Cut(text, " ")
	verb, ok := imperatives[strings.ToLower(word)]
	// "Adding a node no longer fails" has the word as its subject.
	if !ok || slices.ContainsFunc([]string{" is ", " no longer ", " now ", " should ", " fails", " causes ", " does", " can"}, func(s string) bool { return strings.Contains(rest, s) }) {
		return text
	}
	return word[:1] + verb[1:] + " " + rest
}

// capitalise leaves alone a first word that may be a name in code, such as
// "baseURI", "max_nodes" or "go.mod".
func capitalise(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.ContainsFunc(strings.TrimRight(word, ",:"), func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

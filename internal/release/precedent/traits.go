package precedent

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/text/classify"
)

// Change is what is known of a change once the built-in rules have decided it.
type Change struct {
	Title  classify.Title
	Labels []string
	Files  []classify.File
	// Omitted is the built-in rules' reason for leaving it out, or empty.
	Omitted                           string
	Kind                              classify.Topic
	KindGuessed, Breaking, Dependency bool
	Bot, PlainCommit                  bool
	// Protected is set if it is listed whatever the precedent.
	Protected bool
}

// A trait is a phrase that completes "past changes …", so that the stored file and explain can be read as they are.
const (
	AllChanges = "in all"
	toFile     = "to the file "
	editsNotes = "that edit the changelog"
	keepsNotes = "that leave the changelog alone"
)

// IsNarrow reports whether a trait is one file, or one word of a title.
func IsNarrow(trait string) bool {
	return strings.HasPrefix(trait, toFile) || strings.Contains(trait, `"`)
}

// RulesTrait is the trait of the changes that the built-in rules omit for a reason, or list if it is empty.
func RulesTrait(reason string) string {
	if reason == "" {
		return "that the built-in rules list"
	}
	return "that the built-in rules call " + reason
}

// KindTrait is the trait of the changes of a kind.
func KindTrait(kind classify.Topic) string { return "of the kind " + string(kind) }

var classTraits = map[classify.FileClass]string{
	classify.SourceFile: "to the product", classify.DependencyFile: "to dependencies", classify.DocsFile: "to docs",
	classify.TestFile: "to tests", classify.CIFile: "to CI", classify.OwnersFile: "to owners' files",
	classify.SkippedFile: "to skipped paths",
}

// Traits returns the sorted traits of a change. One that takes a word, label or path from the
// change is left out if private accepts that; private may be nil.
func (c Change) Traits(private func(text string) bool) []string {
	traits := []string{AllChanges, RulesTrait(c.Omitted), KindTrait(c.Kind)}
	add := func(before, text, after string) {
		if text = plain(text); text != "" && (private == nil || !private(text)) {
			traits = append(traits, before+text+after)
		}
	}
	add("of the type ", c.Title.Type, "")
	for _, scope := range c.Title.Scopes {
		add("with the scope ", strings.ToLower(scope.Name), "")
	}
	for i, word := range Keywords(c.Title.Bare) {
		if add(`with "`, word, `" in the title`); i == 0 {
			add(`that start with "`, word, `"`)
		}
	}
	for _, label := range c.Labels {
		add("labelled ", strings.ToLower(label), "")
	}
	if c.Bot {
		traits = append(traits, "by a bot")
	}
	if c.PlainCommit {
		traits = append(traits, "without a pull request")
	}
	fixed := c.fileTraits(add)
	return sliceutil.SortedSet(append(traits, fixed...))
}

// plain drops what YAML would have to escape, such as emoji and line breaks, and evens out spaces.
func plain(text string) string {
	const lastUnescaped = 0xD7FF
	if !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r == ' ' || r > lastUnescaped || !unicode.IsPrint(r)
	}), " ")
}

// fileTraits adds the traits that name paths, and returns the others.
func (c Change) fileTraits(add func(before, text, after string)) (traits []string) {
	// A sweeping change says little about each of its files and folders.
	const fewFiles, someFiles, deepest = 8, 30, 3
	notes, code := keepsNotes, "to no source code"
	tops := map[string]bool{}
	var classes [classify.SkippedFile + 1]bool
	for _, file := range c.Files {
		if classify.IsReleaseNotes(file.Path) {
			notes = editsNotes
			continue
		}
		if classes[file.Class] = true; file.Class == classify.SourceFile && classify.IsCode(file.Path) {
			code = "to source code"
		}
		parts := strings.SplitAfterN(file.Path, "/", deepest+1)
		tops[parts[0]] = true
		if len(c.Files) <= someFiles {
			add("to ", path.Ext(file.Path), " files")
			for depth := 1; depth < len(parts); depth++ {
				add("in ", strings.Join(parts[:depth], ""), "")
			}
		}
		if len(c.Files) <= fewFiles {
			add(toFile, file.Path, "")
		}
	}
	for top := range tops {
		if len(tops) == 1 {
			add("to only ", top, "")
		}
	}
	for class, found := range classes {
		if found {
			traits = append(traits, classTraits[classify.FileClass(class)])
		}
	}
	return append(traits, notes, code)
}

var fillers = strings.Fields(`a an and are as at be by for from in into is it its of on or that the this to
	via was when with`)

// Keywords returns the words of text in lower case, each once, without numbers, mentions, links and filler words.
func Keywords(text string) []string {
	const most = 60
	var words []string
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		if strings.Contains(field, "://") || strings.HasPrefix(strings.TrimLeft(field, "([`"), "@") {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
			word = strings.Trim(word, "'")
			if len(word) > 1 && len(words) < most && !slices.Contains(fillers, word) && !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}

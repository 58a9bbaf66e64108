package surface

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// ShortName is the name as a user writes it: a field without its CRD and version, Go API with its package.
func (i Item) ShortName() string {
	switch {
	case i.Type == changelog.CRD && strings.Count(i.Name, ".") > 1:
		return strings.SplitN(i.Name, ".", 3)[2]
	case i.Type == GoAPI && i.Name == "":
		return "package " + i.Source
	case i.Type == GoAPI && i.Source != ".":
		return path.Base(i.Source) + "." + i.Name
	default:
		return i.Name
	}
}

// Unnamed returns, as code, what the item adds to the interface or removes from it and the text does not name.
func (i Item) Unnamed(change changelog.Kind, text string) (names []string) {
	if i.IsInterface() && i.Change == change && !i.NamedIn(text) {
		name := i.ShortName()
		if i.Ambiguous && !strings.Contains(i.Name, ".") {
			name += "." + i.Source // as kubectl takes it
		}
		names = append(names, markdown.Code(name))
	}
	for _, value := range i.EnumValues(change) {
		if !hasName(text, value) {
			names = append(names, markdown.Code(i.ShortName()+": "+value))
		}
	}
	return names
}

// NamedIn reports whether Markdown names the item, in full or by the last part of its name.
func (i Item) NamedIn(text string) bool {
	whole, last := i.Name, i.Name[strings.LastIndex(i.Name, ".")+1:]
	switch {
	case i.Type == changelog.Flag && hasWord(text, i.Name[1:]) && len(i.Name) > len("-v"):
		return true // Go's own flags also take one dash
	case i.Type == changelog.Flag:
		last = strings.TrimLeft(i.Name, "-")
	case i.Name == "":
		whole, last = i.Source, path.Base(i.Source)
	}
	return slices.ContainsFunc([]string{i.ShortName(), whole, last}, func(name string) bool {
		return hasName(text, name) || i.Type == changelog.HelmValue && strings.Contains(text, "`"+name+".")
	})
}

// hasName takes a name that is also a word, such as "Remove" or "all", only as code.
func hasName(text, name string) bool {
	if isWord(name) {
		return strings.Contains(text, "`"+name+"`")
	}
	return hasWord(text, name)
}

func isWord(name string) bool {
	return len(name) < 2 || !strings.ContainsFunc(name[1:], func(r rune) bool { return !unicode.IsLower(r) })
}

// hasWord reports whether text has word, and not only as a part of a longer name.
func hasWord(text, word string) bool {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for pieces := strings.Split(text, word); len(pieces) > 1; pieces = pieces[1:] {
		before, after := pieces[0], pieces[1]
		if strings.TrimRightFunc(before, inName) == before && strings.TrimLeftFunc(after, inName) == after {
			return true
		}
	}
	return false
}

package gosource

import (
	"go/token"
	"path"
	"slices"
	"strings"
)

// text is a type or a constant expression in one spelling: without parameter
// names, and with each declared name qualified and set between two marks. Unlike
// a syntax tree it is small, and equal texts mean the same.
type text string

const (
	mark = "\x00"
	// localPrefix starts the path of a package in this repository.
	localPrefix = "./"
)

// qualified is a declared name with the path of its package.
type qualified struct{ pkg, name string }

func (q qualified) text() text {
	return text(mark + q.pkg + "." + q.name + mark)
}

func parseQualified(part string) qualified {
	dot := strings.LastIndexByte(part, '.')
	return qualified{part[:dot], part[dot+1:]}
}

// public reports whether other modules can write the name.
func (q qualified) public() bool {
	return token.IsExported(q.name) && !isInternal(q.pkg)
}

func isInternal(pkg string) bool {
	return slices.Contains(strings.Split(pkg, "/"), "internal")
}

// parts returns plain text at even places and qualified names at odd ones.
func (t text) parts() []string {
	return strings.Split(string(t), mark)
}

// uses reports whether the text has a name from one of the repository's folders in dirs.
func (t text) uses(dirs []string) bool {
	for i, part := range t.parts() {
		if i%2 == 1 && slices.Contains(dirs, strings.TrimPrefix(parseQualified(part).pkg, localPrefix)) {
			return true
		}
	}
	return false
}

// head returns the name in "T", "*T" or "T[int]".
func (t text) head() (qualified, bool) {
	parts := t.parts()
	if len(parts) < 3 || strings.TrimPrefix(parts[0], "*") != "" {
		return qualified{}, false
	}
	return parseQualified(parts[1]), true
}

// named is head for a type that is not a pointer.
func (t text) named() (qualified, bool) {
	name, ok := t.head()
	return name, ok && t[0] != '*'
}

// expand replaces the names that lookup knows, and the names in what it returns.
func (t text) expand(lookup func(qualified) (text, bool)) text {
	const rounds, maxLength = 8, 1 << 16 // invalid code can define names by each other
	for range rounds {
		parts := t.parts()
		for i := 1; i < len(parts); i += 2 {
			name := parseQualified(parts[i])
			replacement, ok := lookup(name)
			if !ok {
				replacement = name.text()
			}
			parts[i] = string(replacement)
		}
		next := text(strings.Join(parts, ""))
		if next == t || len(next) > maxLength {
			break
		}
		t = next
	}
	return t
}

// accepts reports whether newer is the same type as t for users. A name that they
// could not write may become any other.
func (t text) accepts(newer text) bool {
	was, is := t.parts(), newer.parts()
	if len(was) != len(is) {
		return false
	}
	for i := range was {
		if was[i] != is[i] && (i%2 == 0 || parseQualified(was[i]).public()) {
			return false
		}
	}
	return true
}

// describe returns two texts as Go that is written in dir, with whole import
// paths where only they differ.
func describe(dir string, older, newer text) (before, after string) {
	if before, after = older.display(dir, packageName), newer.display(dir, packageName); before != after {
		return before, after
	}
	whole := func(pkg string) string {
		prefix := mark + pkg + "."
		if strings.Contains(string(older), prefix) && strings.Contains(string(newer), prefix) {
			return packageName(pkg)
		}
		return strings.TrimPrefix(pkg, localPrefix)
	}
	return older.display(dir, whole), newer.display(dir, whole)
}

func (t text) display(dir string, qualifier func(pkg string) string) string {
	parts := t.parts()
	for i := 1; i < len(parts); i += 2 {
		name := parseQualified(parts[i])
		// The top folder has no name to qualify with.
		if parts[i] = name.name; name.pkg != localPrefix+dir && name.pkg != localPrefix+"." {
			parts[i] = qualifier(name.pkg) + "." + name.name
		}
	}
	return strings.Join(parts, "")
}

// packageName guesses the name that an import path declares: "yaml" for both
// "gopkg.in/yaml.v3" and "example.org/go-yaml/v3".
func packageName(importPath string) string {
	name := path.Base(importPath)
	if major, ok := strings.CutPrefix(name, "v"); ok && major != "1" && strings.Trim(major, "0123456789") == "" {
		name = path.Base(path.Dir(importPath))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return strings.ReplaceAll(strings.TrimSuffix(name, "-go"), "-", "")
}

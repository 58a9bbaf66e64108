package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob is a file or folder from the top of the repository. It may use * and **.
type Glob string

// Validate refuses a malformed pattern.
func (g Glob) Validate() error {
	if !doublestar.ValidatePattern(g.clean()) {
		return fmt.Errorf("%q is not a valid path pattern; close its brackets and braces", g)
	}
	return nil
}

func (g Glob) clean() string {
	return strings.TrimPrefix(path.Clean(strings.ReplaceAll(string(g), `\`, "/")), "/")
}

// Folder is the part of the pattern before its first wildcard; "" is the top.
func (g Glob) Folder() string {
	folder := g.clean()
	if strings.ContainsAny(folder, "*?[{") {
		folder, _ = doublestar.SplitPattern(folder)
	}
	if folder == "." {
		return ""
	}
	return folder
}

// Matches reports whether file is what the pattern names, or lies under it.
func (g Glob) Matches(file string) bool {
	return NewPathSet([]Glob{g}).Has(file)
}

// MatchesAny reports whether one of globs matches file.
func MatchesAny(globs []Glob, file string) bool {
	return NewPathSet(globs).Has(file)
}

// PathSet is globs made ready for many files.
type PathSet struct{ names, patterns []string }

// NewPathSet prepares globs.
func NewPathSet(globs []Glob) PathSet {
	var set PathSet
	for _, glob := range globs {
		name := glob.clean()
		set.names = append(set.names, name) // a folder may really be called "[id]"
		if name == "." {
			set.patterns = append(set.patterns, "**")
		} else if strings.ContainsAny(name, "*?[{") {
			set.patterns = append(set.patterns, name, name+"/**")
		}
	}
	return set
}

// Empty reports whether the set was made of no globs.
func (s PathSet) Empty() bool { return len(s.names) == 0 }

// Has reports whether one of the globs matches file.
func (s PathSet) Has(file string) bool {
	for _, name := range s.names {
		if (len(file) == len(name) || len(file) > len(name) && file[len(name)] == '/') && file[:len(name)] == name {
			return true
		}
	}
	return slices.ContainsFunc(s.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
}

// Pattern is a regular expression in Go's syntax.
type Pattern string

// Validate refuses a malformed expression.
func (p Pattern) Validate() error {
	if _, err := p.Compile(); err != nil {
		return fmt.Errorf("%w; put a backslash before a symbol to match it as text", err)
	}
	return nil
}

// Compile returns the expression.
func (p Pattern) Compile() (*regexp.Regexp, error) {
	return regexp.Compile(string(p))
}

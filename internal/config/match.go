package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/paths"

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
	if isPattern(folder) {
		folder, _ = doublestar.SplitPattern(folder)
	}
	if folder == "." {
		return ""
	}
	return folder
}

// Matches reports whether file is what the pattern names, or lies under it.
func (g Glob) Matches(file string) bool {
	name := g.clean()
	return paths.IsUnder(file, name) || isPattern(name) && matchesPattern(name, file)
}

// MatchesAny reports whether one of globs matches file.
func MatchesAny(globs []Glob, file string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Matches(file) })
}

// PathSet is globs made ready for many files.
type PathSet struct {
	names, patterns []string
	// byName has the names if they are many, as the packages within a monorepo are.
	byName map[string]bool
	except *PathSet
}

// fewNames is how many names are faster to compare than to look up.
const fewNames = 8

// NewPathSet prepares globs.
func NewPathSet(globs []Glob) PathSet {
	var set PathSet
	for _, glob := range globs {
		name := glob.clean()
		set.names = append(set.names, name) // a folder may really be called "[id]"
		if isPattern(name) {
			set.patterns = append(set.patterns, name)
		}
	}
	if len(set.names) > fewNames {
		set.byName = map[string]bool{}
		for _, name := range set.names {
			set.byName[name] = true
		}
	}
	return set
}

// Empty reports whether the set was made of no globs.
func (s PathSet) Empty() bool { return len(s.names) == 0 }

// Has reports whether one of the globs matches file.
func (s PathSet) Has(file string) bool {
	matches := s.hasName(file) ||
		slices.ContainsFunc(s.patterns, func(pattern string) bool { return matchesPattern(pattern, file) })
	return matches && (s.except == nil || !s.except.Has(file))
}

func (s PathSet) hasName(file string) bool {
	if s.byName == nil {
		return slices.ContainsFunc(s.names, func(name string) bool { return paths.IsUnder(file, name) })
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if s.byName[file[:end]] {
			return true
		}
	}
	return s.byName["."]
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }

func matchesPattern(pattern, file string) bool {
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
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

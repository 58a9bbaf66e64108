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
	if text := string(g); text != "" && text[0] != '/' && text[len(text)-1] != '/' && strings.IndexByte(text, '.') < 0 && strings.IndexByte(text, '\\') < 0 {
		return text // the usual case, met for each file of each change
	}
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
	pattern := g.clean()
	if rest, ok := strings.CutPrefix(file, pattern); ok && (rest == "" || rest[0] == '/') || pattern == "." {
		return true
	}
	return strings.ContainsAny(pattern, "*?[{") && (doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file))
}

// MatchesAny reports whether one of globs matches file.
func MatchesAny(globs []Glob, file string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Matches(file) })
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

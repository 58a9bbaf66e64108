package apidiff

import (
	"maps"
	"slices"
	"strings"
)

// flagSet is the flags that a package defines, by name.
type flagSet map[string]definedFlag

type definedFlag struct {
	position
	shorthands []string
}

// has takes a name with or without its dashes.
func (f flagSet) has(name string) bool {
	_, defined := f[strings.TrimLeft(name, "-")]
	return defined
}

func (s *snapshot) flagsOf(dir string) flagSet {
	flags := flagSet{}
	for _, c := range s.pkg(dir).flagCalls() {
		name, ok := s.evaluate(c.name)
		if !ok {
			continue
		}
		shorthands := flags[name].shorthands
		if shorthand, ok := s.evaluate(c.shorthand); ok && !slices.Contains(shorthands, shorthand) {
			shorthands = append(shorthands, shorthand)
		}
		flags[name] = definedFlag{c.position, shorthands}
	}
	return flags
}

// flagCalls returns the definitions, with those made through the package's own helpers.
func (p *pkg) flagCalls() []flagCall {
	var calls []flagCall
	helpers := map[string]int{}
	for _, f := range p.files {
		calls = append(calls, f.flags...)
		maps.Copy(helpers, f.helpers)
	}
	for _, f := range p.files {
		for _, c := range f.calls {
			if i, ok := helpers[c.function]; ok && i < len(c.arguments) {
				calls = append(calls, flagCall{position: c.position, name: c.arguments[i]})
			}
		}
	}
	return calls
}

func (p *pkg) mentions(word string) int {
	count := 0
	for _, f := range p.files {
		count += f.words[word]
	}
	return count
}

// lostFlags returns the flags that the package no longer defines, wherever they went.
func (c comparison) lostFlags() []Break {
	var breaks []Break
	lose := func(name string, old position) {
		b := c.removed(name, old)
		b.Flag = true
		breaks = append(breaks, b)
	}
	was, is := c.older.flagsOf(c.dir), c.newer.flagsOf(c.dir)
	for _, name := range slices.Sorted(maps.Keys(was)) {
		now, kept := is[name]
		if !kept {
			lose(dashed(name), was[name].position)
			continue
		}
		for _, shorthand := range was[name].shorthands {
			if !slices.Contains(now.shorthands, shorthand) {
				lose(dashed(shorthand), was[name].position)
			}
		}
	}
	return breaks
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// withoutMovedFlags drops the lost flags that seem to be defined in another place or way.
func withoutMovedFlags(breaks []Break, older, newer *snapshot, changed []folder) []Break {
	if !slices.ContainsFunc(breaks, func(b Break) bool { return b.Flag }) {
		return breaks
	}
	gained := gainedFlags(older, newer, changed)
	return slices.DeleteFunc(breaks, func(b Break) bool {
		name := strings.TrimLeft(b.Name, "-")
		return b.Flag && (gained[name] || comparison{older, newer, b.Package}.stillOffers(name))
	})
}

// gainedFlags returns the names that some package has begun to define, or to mention beside flags.
func gainedFlags(older, newer *snapshot, changed []folder) map[string]bool {
	gained := map[string]bool{}
	for _, folder := range changed {
		if !newer.speaksOfFlags(folder.path) {
			continue // a large SDK is not worth parsing
		}
		older.preload(newer, []string{folder.path})
		was := older.flagsOf(folder.path)
		for name := range newer.flagsOf(folder.path) {
			if !was.has(name) {
				gained[name] = true
			}
		}
		for _, f := range newer.pkg(folder.path).files {
			for word := range f.words {
				// A plain word such as "namespace" turns up for many other reasons.
				if strings.Contains(word, "-") && older.pkg(folder.path).mentions(word) == 0 {
					gained[word] = true
				}
			}
		}
	}
	return gained
}

func (s *snapshot) speaksOfFlags(dir string) bool {
	return slices.ContainsFunc(s.blobs(dir), func(b blob) bool { return mentionsFlags(s.read(b.id)) })
}

// stillOffers reports whether the package names the flag as often as it did, or
// imports a package that defines it.
func (c comparison) stillOffers(name string) bool {
	newer := c.newer.pkg(c.dir)
	if count := newer.mentions(name); count > 0 && count >= c.older.pkg(c.dir).mentions(name) {
		return true
	}
	for _, f := range newer.files {
		for _, dir := range f.imported {
			if c.newer.flagsOf(dir).has(name) {
				return true
			}
		}
	}
	return false
}

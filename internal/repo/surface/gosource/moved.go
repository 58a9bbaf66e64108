package gosource

import (
	"slices"
	"strings"
)

// newcomers are the flags that some package has begun to define, or defines more often, and the words that one has
// begun to mention beside flags, as a table or another library would.
type newcomers struct {
	flags flagSet
	words map[string]bool
}

func (n newcomers) has(name string) bool { return n.flags[name] != nil || n.words[name] }

func (n newcomers) add(c comparison) {
	was := c.older.flagsOf(c.dir)
	for name, calls := range c.newer.flagsOf(c.dir) {
		if len(calls) > len(was[name]) {
			n.flags[name] = append(n.flags[name], calls...)
		}
	}
	for _, f := range c.newer.flagFiles(c.dir).files {
		for word := range f.words {
			// A plain word such as "namespace" turns up for many other reasons.
			if strings.Contains(word, "-") && c.older.flagFiles(c.dir).mentions(word) == 0 {
				n.words[word] = true
			}
		}
	}
}

// mentionsAsOften is true for a flag that is now defined in a way that is not understood here.
func (c comparison) mentionsAsOften(name string) bool {
	count := c.newer.flagFiles(c.dir).mentions(name)
	return count > 0 && count >= c.older.flagFiles(c.dir).mentions(name)
}

// importsFlag reports whether the package now imports one that defines the flag.
func (c comparison) importsFlag(name string) bool {
	var dirs []string
	for _, f := range c.newer.flagFiles(c.dir).files {
		dirs = append(dirs, f.imported...)
	}
	c.newer.preload(c.newer, dirs, true)
	return slices.ContainsFunc(dirs, func(dir string) bool { return c.newer.flagsOf(dir)[name] != nil })
}

package gosource

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Flags returns the flags that the packages in dirs added, removed or gave another default.
// A flag that moved from one of them to another is the same flag. It also returns the files
// that do not parse, and leaves out what may be hidden in them.
func (r *Reader) Flags(from, to string, dirs []string) (found []Difference, unparsed []string) {
	older, newer := r.at(from), r.at(to)
	var packages []comparison
	lost, gained := newNewcomers(), newNewcomers()
	for batch := range slices.Chunk(dirs, batchSize) {
		older.preload(newer, batch, true)
		for _, dir := range batch {
			c := comparison{older, newer, dir}
			gained.add(c)
			lost.add(c.reversed())
			packages = append(packages, c)
		}
	}
	for _, c := range packages {
		before, after := c.reversed().unparsedFlagFiles(), c.unparsedFlagFiles()
		unparsed = slices.Concat(unparsed, before, after)
		for _, d := range c.flagDifferences(lost, gained, dirs) {
			hidden := d.Change == changelog.Removed && len(without(after, before)) > 0 ||
				d.Change == changelog.Added && len(without(before, after)) > 0
			if !hidden {
				found = append(found, d)
			}
		}
	}
	return found, unparsed
}

// unparsedFlagFiles are of the newer commit. A file that no longer mentions flags may have been cut short.
func (c comparison) unparsedFlagFiles() []string {
	unparsed, older := c.newer.flagFiles(c.dir).unparsed, c.older.blobs(c.dir)
	for _, is := range c.newer.blobs(c.dir) {
		hadFlags := func(was blob) bool {
			return was.path == is.path && c.older.files[was] != nil && c.older.files[was].flags != nil
		}
		if c.newer.flagless[is.id] && slices.ContainsFunc(older, hadFlags) {
			return c.newer.pkg(c.dir).unparsed
		}
	}
	return unparsed
}

func (c comparison) reversed() comparison { return comparison{c.newer, c.older, c.dir} }

func (c comparison) flagDifferences(lost, gained newcomers, changed []string) (found []Difference) {
	was, is := c.older.flagsOf(c.dir), c.newer.flagsOf(c.dir)
	for _, name := range slices.Sorted(maps.Keys(was)) {
		// Users of a deprecated flag were told of it, and must be told that it is gone.
		secret := lost.hidden[name] >= len(was[name]) && lost.deprecated[name] == 0
		if someCommandLost(was[name], is[name]) && !secret && !gained.has(name) &&
			!c.mentionsAsOften(name) && !c.importsFlag(name) {
			d := c.removed(dashed(name), was[name][0].position)
			d.Delegated = c.handsOver()
			found = append(found, d)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(is)) {
		switch {
		case max(gained.hidden[name], gained.deprecated[name]) >= len(is[name]):
		case len(is[name]) <= len(was[name]):
			found = append(found, c.changedShorthands(was[name], is[name])...)
			found = append(found, c.changedDefault(name, was[name], is[name], changed)...)
		case lost.has(name):
			// Several programs may have given theirs up for one that they share.
			sameDefault := func(a, b flagCall) bool { return a.value == b.value }
			moved := slices.CompactFunc(slices.Clone(lost.flags[name]), sameDefault)
			found = append(found, c.changedDefault(name, moved, is[name], changed)...)
		case !c.reversed().mentionsAsOften(name):
			// A second definition gives another of the package's commands the flag.
			d := c.added(dashed(name), is[name][len(is[name])-1].position)
			d.Delegated = c.reversed().handsOver()
			found = append(found, d)
		}
	}
	return found
}

// someCommandLost is false where the definitions that remain may now serve the command that had its own.
func someCommandLost(was, is []flagCall) bool {
	before, after := owners(was), owners(is)
	return is == nil ||
		len(without(before, after)) > 0 && len(without(after, before)) == 0 && !slices.Contains(after, "")
}

func owners(calls []flagCall) (names []string) {
	for _, c := range calls {
		names = append(names, c.owner)
	}
	return names
}

func (c comparison) changedShorthands(was, is []flagCall) (found []Difference) {
	before, after := c.older.shorthands(was), c.newer.shorthands(is)
	for _, letter := range without(before, after) {
		found = append(found, c.removed(dashed(letter), was[0].position))
	}
	for _, letter := range without(after, before) {
		found = append(found, c.added(dashed(letter), is[0].position))
	}
	return found
}

// changedDefault needs every definition's value: several commands may have a flag of one name.
func (c comparison) changedDefault(name string, was, is []flagCall, changed []string) (found []Difference) {
	// Evaluating reads whole packages, so it is kept for defaults that can differ.
	same := func(a, b flagCall) bool { return a.value == b.value && !a.value.uses(changed) }
	if len(was) != len(is) || slices.EqualFunc(was, is, same) {
		return nil
	}
	before, after := c.older.defaults(was), c.newer.defaults(is)
	// Definitions may change places, so a value that is still there pairs with itself.
	before = slices.DeleteFunc(before, func(value string) bool {
		at := slices.Index(after, value)
		if at >= 0 {
			after = slices.Delete(after, at, at+1)
		}
		return at >= 0
	})
	for i := range min(len(before), len(after)) {
		d := c.added(dashed(name), is[0].position)
		d.Change, d.Before, d.After = changelog.Changed, before[i], after[i]
		found = sliceutil.AppendNew(found, d)
	}
	return found
}

// without returns the items of list that other lacks, each once.
func without(list, other []string) []string {
	return slices.DeleteFunc(sliceutil.SortedSet(list), func(item string) bool {
		return slices.Contains(other, item)
	})
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// flagSet has the definitions of flags, by name.
type flagSet map[string][]flagCall

func (s *snapshot) flagsOf(dir string) flagSet {
	p := s.flagFiles(dir)
	if p.flags == nil {
		p.flags = flagSet{}
		for _, c := range p.flagCalls() {
			if name, ok := s.evaluate(c.name, false); ok && flagWord().MatchString(name) {
				p.flags[name] = append(p.flags[name], c)
			}
		}
	}
	return p.flags
}

func (s *snapshot) shorthands(calls []flagCall) (letters []string) {
	for _, c := range calls {
		if letter, _ := s.evaluate(c.shorthand, false); letter != "" {
			letters = append(letters, letter)
		}
	}
	return letters
}

// defaults returns nothing if one of them is not known.
func (s *snapshot) defaults(calls []flagCall) (values []string) {
	for _, c := range calls {
		value, ok := s.evaluate(c.value, c.isDuration)
		if !ok {
			return nil
		}
		values = append(values, cmp.Or(value, `""`))
	}
	return values
}

// newcomers are the flags that some package has begun to define, or defines more often, and the words that one has
// begun to mention beside flags, as a table or another library would.
type newcomers struct {
	flags flagSet
	words map[string]bool
	// hidden and deprecated count the calls that mark a flag so, old or new, in all the packages.
	hidden, deprecated map[string]int
}

func newNewcomers() newcomers {
	return newcomers{flagSet{}, map[string]bool{}, map[string]int{}, map[string]int{}}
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
		c.newer.count(n.hidden, f.hidden)
		c.newer.count(n.deprecated, f.deprecated)
		for word := range f.words {
			// A plain word such as "namespace" turns up for many other reasons.
			if strings.Contains(word, "-") && c.older.flagFiles(c.dir).mentions(word) == 0 {
				n.words[word] = true
			}
		}
	}
}

func (s *snapshot) count(counts map[string]int, names []text) {
	for _, expression := range names {
		if name, ok := s.evaluate(expression, false); ok {
			counts[name]++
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
		dirs = append(dirs, sliceutil.Map(f.external, c.vendored)...)
	}
	dirs = without(dirs, []string{""})
	c.newer.preload(c.newer, dirs, true)
	return slices.ContainsFunc(dirs, func(dir string) bool { return c.newer.flagsOf(dir)[name] != nil })
}

// vendored returns the folder of a dependency's package in the newer commit, or "" if it is not vendored.
func (c comparison) vendored(importPath string) string {
	for dir := c.dir; ; dir = path.Dir(dir) {
		if copied := path.Join(dir, "vendor", importPath); len(c.newer.blobs(copied)) > 0 {
			return copied
		}
		if dir == "." {
			return ""
		}
	}
}

// handsOver reports whether the package has begun to let a dependency, whose source is out of sight, define flags.
func (c comparison) handsOver() bool {
	fresh := func(of func(*file) []string) []string {
		all := func(s *snapshot) []string { return slices.Concat(sliceutil.Map(s.flagFiles(c.dir).files, of)...) }
		return without(all(c.newer), all(c.older))
	}
	unseen := func(importPath string) bool { return c.vendored(importPath) == "" }
	return slices.ContainsFunc(fresh(func(f *file) []string { return f.handovers }), func(call string) bool {
		if pkg, _, _ := strings.Cut(call, " "); pkg != "" {
			return unseen(pkg)
		}
		return slices.ContainsFunc(fresh(func(f *file) []string { return f.external }), unseen)
	})
}

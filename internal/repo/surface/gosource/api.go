package gosource

import (
	"go/token"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/changelog"
)

// Breaks returns what the packages in dirs removed or changed of their exported API, and the
// methods that they added to interfaces. A package with a file that does not parse is skipped,
// and the file is returned.
func (r *Reader) Breaks(from, to string, dirs []string) (found []Difference, unparsed []string) {
	older, newer := r.at(from), r.at(to)
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		kept := newer.blobs(dir) // adding files breaks nothing
		edited := func(b blob) bool { return !slices.Contains(kept, b) }
		return isInternal(dir) || !slices.ContainsFunc(older.blobs(dir), edited)
	})
	for batch := range slices.Chunk(dirs, batchSize) {
		older.preload(newer, batch, false)
		for _, dir := range batch {
			if bad := slices.Concat(older.pkg(dir).unparsed, newer.pkg(dir).unparsed); bad != nil {
				unparsed = append(unparsed, bad...)
			} else {
				found = append(found, comparison{older, newer, dir}.apiBreaks()...)
			}
		}
	}
	return found, unparsed
}

// IsMain reports whether a folder holds a program.
func (r *Reader) IsMain(commit, dir string) bool {
	return slices.ContainsFunc(r.at(commit).pkg(dir).files, func(f *file) bool { return f.main })
}

// HasAPI reports whether a package exports a type or a few functions, and not just the project's version.
func (r *Reader) HasAPI(commit, dir string) bool {
	const few = 3
	functions := 0
	for name, decls := range r.at(commit).pkg(dir).decls {
		if decls[0].kind == funcKind {
			functions++
		}
		if token.IsExported(name) && decls[0].isType() || functions == few {
			return true
		}
	}
	return false
}

// apiBreaks compares the package's exported declarations.
func (c comparison) apiBreaks() []Difference {
	older, newer := c.older.pkg(c.dir), c.newer.pkg(c.dir)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(older.decls)), isUnexported)
	if len(names) == 0 {
		return nil
	}
	if len(newer.files) == 0 {
		return []Difference{c.removed("", older.decls[names[0]][0].position)}
	}
	var breaks []Difference
	for _, name := range names {
		if newer.decls[name] == nil {
			breaks = append(breaks, c.removed(name, older.decls[name][0].position))
		} else {
			breaks = append(breaks, fewestBreaks(older.decls[name], newer.decls[name], c.declBreaks)...)
		}
	}
	return breaks
}

func isUnexported(name string) bool { return !token.IsExported(name) }

// fewestBreaks compares each old declaration of a name with each new one. They
// are for different platforms, so only the closest pair says what changed.
func fewestBreaks[T any](older, newer []T, compare func(was, is T) []Difference) []Difference {
	var fewest []Difference
	for _, was := range older {
		for _, is := range newer {
			breaks := compare(was, is)
			if len(breaks) == 0 {
				return nil
			}
			if fewest == nil || len(breaks) < len(fewest) {
				fewest = breaks
			}
		}
	}
	return fewest
}

func (c comparison) declBreaks(was, is *decl) []Difference {
	switch {
	case was.isType() != is.isType(),
		!was.isType() && was.kind != is.kind && (was.kind != funcKind || is.kind != varKind):
		// "var F = other.F" is the usual way to move a function, and keeps its callers.
		return c.changed(is.name, is.position, text(was.kind), text(is.kind))
	case is.kind != varKind && tightens(was.typeParams, is.typeParams):
		return c.changed(is.name, is.position, describeTypeParams(was.typeParams), describeTypeParams(is.typeParams))
	case was.isType():
		return c.typeBreaks(was, is)
	case !c.sameType(was.typ, is.typ):
		return c.changed(is.name, is.position, was.typ, is.typ)
	default:
		return nil
	}
}

// tightens is true where syntax shows that some type arguments no longer fit.
func tightens(was, is []text) bool {
	return !slices.EqualFunc(was, is, func(was, is text) bool { return was != anyType || is == anyType })
}

func describeTypeParams(constraints []text) text {
	return "type parameters [" + join(constraints, ", ") + "]"
}

func (c comparison) typeBreaks(wasDecl, isDecl *decl) []Difference {
	if wasDecl.kind == aliasKind && isDecl.kind == aliasKind && wasDecl.typ == isDecl.typ {
		if target, named := isDecl.typ.named(); !named || target.public() {
			return nil // its changes are reported under its own name
		}
	}
	name := qualified{localPrefix + c.dir, isDecl.name}
	was, is := c.older.shapeOf(name, wasDecl), c.newer.shapeOf(name, isDecl)
	switch {
	case was.opaque() != is.opaque():
		return nil
	case was.kind != is.kind, !c.sameType(was.underlying, is.underlying):
		return c.changed(name.name, isDecl.position, was.description(), is.description())
	default:
		return append(c.memberBreaks(name.name, was, is), c.addedMethods(name.name, was, is)...)
	}
}

func (c comparison) memberBreaks(typeName string, was, is shape) []Difference {
	var breaks []Difference
	for _, name := range slices.Sorted(maps.Keys(was.members)) {
		old, whole := was.members[name][0], typeName+"."+name
		switch {
		case !token.IsExported(name):
		case old.via.name != "" && (was.kind == structKind || slices.Contains(is.embedded, old.via)):
			// Reported once: on the embedded type, or as the loss of its field.
		case is.members[name] != nil:
			change := func(was, is member) []Difference { return c.memberChange(whole, was, is) }
			breaks = append(breaks, fewestBreaks(was.members[name], is.members[name], change)...)
		case !is.hidesMoreThan(was):
			breaks = append(breaks, c.removed(whole, old.position))
		}
	}
	return breaks
}

func (c comparison) memberChange(name string, was, is member) []Difference {
	switch {
	case !c.sameType(was.typ, is.typ):
		return c.changed(name, is.position, was.typ, is.typ)
	case was.receiver != "" && !was.pointerMethod && is.pointerMethod:
		return c.changed(name, is.position, "a value receiver", "a pointer receiver")
	default:
		return nil
	}
}

// addedMethods returns what users' implementations of an interface now lack.
func (c comparison) addedMethods(typeName string, was, is shape) []Difference {
	sealed := slices.ContainsFunc(slices.Collect(maps.Keys(was.members)), isUnexported)
	if was.kind != interfaceKind || sealed || was.hidesMoreThan(is) {
		return nil
	}
	var breaks []Difference
	for _, name := range slices.Sorted(maps.Keys(is.members)) {
		if added := is.members[name][0]; was.members[name] == nil && !slices.Contains(was.embedded, added.via) {
			breaks = append(breaks, c.added(typeName+"."+name, added.position))
		}
	}
	return breaks
}

// sameType is also true if either type is unknown. A name in the old type may
// have been an alias then, or have become one since.
func (c comparison) sameType(was, is text) bool {
	if was == "" || is == "" || was == is {
		return true
	}
	is = c.newer.withoutAliases(is)
	return was.accepts(is) || c.newer.withoutAliases(was).accepts(is) ||
		c.newer.withoutAliases(c.older.withoutAliases(was)).accepts(is)
}

func (c comparison) changed(name string, now position, was, is text) []Difference {
	d := Difference{Package: c.dir, Name: name, Change: changelog.Changed, File: now.file, Line: now.line}
	d.Before, d.After = describe(c.dir, was, is)
	return []Difference{d}
}

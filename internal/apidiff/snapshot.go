package apidiff

import (
	"path"
	"slices"
	"strings"
)

// snapshot is the repository at one commit. Packages are read when first asked for.
type snapshot struct {
	*source
	commit   string
	packages map[string]*pkg
}

// pkg is a folder's files together. A name has several declarations where
// build constraints choose between files.
type pkg struct {
	decls    map[string][]*decl
	methods  map[string][]member // by receiver type
	strings  map[string]text     // constants and variables that may name a flag
	files    []*file
	unparsed int
}

func (s *source) at(commit string) *snapshot {
	return &snapshot{s, commit, map[string]*pkg{}}
}

func (s *snapshot) blobs(dir string) []blob {
	tree := s.commit + ":"
	if dir != "." {
		tree += dir
	}
	var blobs []blob
	for _, entry := range s.tree(tree) {
		if entry.File && isSource(entry.Name) {
			blobs = append(blobs, blob{path.Join(dir, entry.Name), entry.ID})
		}
	}
	return blobs
}

// preload parses several packages of two snapshots at once, which keeps every
// processor busy. It first forgets what was parsed before, if that has grown large.
func (s *snapshot) preload(other *snapshot, dirs []string) {
	const maxRemembered = 24 << 20
	if s.parsedBytes > maxRemembered {
		s.parsedBytes = 0
		clear(s.files)
		clear(s.packages)
		clear(other.packages)
	}
	var blobs []blob
	for _, dir := range dirs {
		blobs = append(append(blobs, s.blobs(dir)...), other.blobs(dir)...)
	}
	s.parse(blobs)
}

func (s *snapshot) pkg(dir string) *pkg {
	if p := s.packages[dir]; p != nil {
		return p
	}
	p := &pkg{decls: map[string][]*decl{}, methods: map[string][]member{}, strings: map[string]text{}}
	blobs := s.blobs(dir)
	s.parse(blobs)
	for _, b := range blobs {
		p.add(s.files[b])
	}
	s.packages[dir] = p
	return p
}

func (p *pkg) add(f *file) {
	if f.unparsed {
		p.unparsed++
		return
	}
	p.files = append(p.files, f)
	for _, d := range f.decls {
		p.decls[d.name] = append(p.decls[d.name], d)
	}
	for _, m := range f.methods {
		p.methods[m.receiver] = append(p.methods[m.receiver], m)
	}
	for name, value := range f.strings {
		p.strings[name] = value
	}
}

// owner returns the package that declares a name, or nil if it is not in this repository.
func (s *snapshot) owner(name qualified) *pkg {
	dir, local := strings.CutPrefix(name.pkg, localPrefix)
	if !local {
		return nil
	}
	return s.pkg(dir)
}

// types returns the declarations of a type, none if it is out of sight.
func (s *snapshot) types(name qualified) []*decl {
	owner := s.owner(name)
	if owner == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(owner.decls[name.name]), func(d *decl) bool { return !d.isType() })
}

// withoutAliases replaces each alias in a type with what it stands for.
func (s *snapshot) withoutAliases(typ text) text {
	return typ.expand(func(name qualified) (text, bool) {
		decls := s.types(name)
		if len(decls) == 0 || decls[0].kind != aliasKind {
			return "", false
		}
		if target, named := decls[0].typ.head(); named && len(decls[0].typeParams) > 0 {
			return target.text(), true // the arguments follow at the place of use
		}
		return decls[0].typ, true
	})
}

// evaluate returns the value of a string expression, if constants alone decide it.
func (s *snapshot) evaluate(expression text) (string, bool) {
	value := expression.expand(func(name qualified) (text, bool) {
		owner := s.owner(name)
		if owner == nil {
			return "", false
		}
		value, ok := owner.strings[name.name]
		return value, ok
	})
	return string(value), value != "" && len(value.parts()) == 1
}

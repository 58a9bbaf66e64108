package gosource

import (
	"path"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// snapshot is the repository at one commit. Packages are read when first asked for.
type snapshot struct {
	*Reader
	commit   string
	packages map[pkgKey]*pkg
}

type pkgKey struct {
	dir       string
	flagsOnly bool
}

// pkg is a folder's files together. A name has several declarations where
// build constraints choose between files.
type pkg struct {
	decls    map[string][]*decl
	methods  map[string][]member // by receiver type
	flags    flagSet             // filled by flagsOf
	files    []*file
	unparsed []string
}

func (r *Reader) at(commit string) *snapshot {
	return &snapshot{r, commit, map[pkgKey]*pkg{}}
}

func (s *snapshot) blobs(dir string) []blob {
	var blobs []blob
	for _, entry := range s.objects.Folder(s.commit, dir) {
		if entry.File && IsSource(entry.Name) {
			blobs = append(blobs, blob{path.Join(dir, entry.Name), entry.ID})
		}
	}
	return blobs
}

// batchSize is how many packages are preloaded together.
const batchSize = 8

// preload parses several packages of two snapshots at once, which keeps every
// processor busy. It first forgets what was parsed before, if that has grown large.
func (s *snapshot) preload(other *snapshot, dirs []string, flagsOnly bool) {
	const maxRemembered = 24 << 20
	if s.parsedBytes > maxRemembered {
		s.parsedBytes = 0
		clear(s.files)
		clear(s.searched)
		clear(s.packages)
		clear(other.packages)
	}
	var blobs []blob
	for _, dir := range dirs {
		blobs = append(append(blobs, s.blobs(dir)...), other.blobs(dir)...)
	}
	s.parse(blobs, flagsOnly)
}

func (s *snapshot) pkg(dir string) *pkg { return s.load(pkgKey{dir, false}) }

// flagFiles is the part of a package that mentions flags.
func (s *snapshot) flagFiles(dir string) *pkg { return s.load(pkgKey{dir, true}) }

func (s *snapshot) load(key pkgKey) *pkg {
	if p := s.packages[key]; p != nil {
		return p
	}
	p := &pkg{decls: map[string][]*decl{}, methods: map[string][]member{}}
	blobs := s.blobs(key.dir)
	s.parse(blobs, key.flagsOnly)
	for _, b := range blobs {
		switch f := s.files[b]; {
		case key.flagsOnly && s.flagless[b.id]:
		case f.unparsed:
			p.unparsed = append(p.unparsed, b.path)
		default:
			p.add(f)
		}
	}
	s.packages[key] = p
	return p
}

func (p *pkg) add(f *file) {
	p.files = append(p.files, f)
	for _, d := range f.decls {
		p.decls[d.name] = append(p.decls[d.name], d)
	}
	for _, m := range f.methods {
		p.methods[m.receiver] = append(p.methods[m.receiver], m)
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
	return sliceutil.Filter(owner.decls[name.name], (*decl).isType)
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

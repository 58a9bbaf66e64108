// Package gosource compares the exported API and the command-line flags of Go packages at
// two commits. It reads syntax, with no checkout, build or dependencies. Where syntax can't
// tell, it reports nothing.
package gosource

import (
	"bytes"
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
)

// Difference is a name that was added, removed or changed.
type Difference struct {
	// Package is the folder, "." for the top of the repository.
	Package string
	// Name is "Func", "Type.Member" or a flag with its dashes. It is empty for a whole package.
	Name   string
	Change changelog.Kind
	// Before and After are the type, or a flag's default, that changed.
	Before, After string
	// File and Line are in the newer commit. What was removed has its old File and no Line.
	File string
	Line int
	// Delegated is set for a flag that a dependency may have taken over, or given up.
	Delegated bool
}

// Objects gives the repository's files. What it can't read is empty.
type Objects interface {
	Folder(commit, dir string) []git.TreeEntry
	// ReadEach gives visit the contents of each file in turn, which it must not keep.
	ReadEach(ids []string, visit func(at int, data []byte))
	// Prefetch announces the files that are about to be read.
	Prefetch(ids []string)
}

// Reader compares commits, and parses each version of a file once.
type Reader struct {
	objects Objects
	modules modules
	files   map[blob]*file
	// searched has the sources that were searched for a name, by id.
	searched map[string][]byte
	// parsedBytes is the size of those, and of the sources behind files.
	parsedBytes int
	// flagless has the ids of the files that were read and do not mention flags.
	flagless map[string]bool
}

type blob struct{ path, id string }

// NewReader takes the folder of each of the repository's modules, by module path.
func NewReader(objects Objects, moduleFolders map[string]string) *Reader {
	return &Reader{
		objects: objects, modules: moduleFolders,
		files: map[blob]*file{}, searched: map[string][]byte{}, flagless: map[string]bool{},
	}
}

// IsSource reports whether the go command would build a file into its package.
func IsSource(file string) bool {
	name := path.Base(file)
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// parse fills r.files. Reading is serial, as there is one git process; parsing is not.
// With flagsOnly it skips the files that can't define a flag, which are most.
func (r *Reader) parse(blobs []blob, flagsOnly bool) {
	var unread []blob
	seen := map[blob]bool{}
	for _, b := range blobs {
		if r.files[b] == nil && (!flagsOnly || !r.flagless[b.id]) && !seen[b] {
			unread, seen[b] = append(unread, b), true
		}
	}
	ids := sliceutil.Map(unread, func(b blob) string { return b.id })
	r.objects.Prefetch(ids)
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each holds a syntax tree in memory
	r.objects.ReadEach(ids, func(at int, data []byte) {
		b := unread[at]
		if r.flagless[b.id] = !mentionsFlags(data); flagsOnly && r.flagless[b.id] {
			return
		}
		parsed, source := new(file), bytes.Clone(data)
		r.files[b] = parsed
		r.parsedBytes += len(source)
		group.Go(func() error {
			*parsed = parseFile(b.path, source, r.modules)
			return nil
		})
	})
	_ = group.Wait() // a file that does not parse is counted, not an error
}

// mayDeclare returns the files among blobs that can have a name, and parses no other.
func (r *Reader) mayDeclare(blobs []blob, name string) []*file {
	var ids []string
	for _, b := range blobs {
		if _, known := r.searched[b.id]; !known && r.files[b] == nil {
			ids = append(ids, b.id)
		}
	}
	r.objects.Prefetch(ids)
	r.objects.ReadEach(ids, func(at int, data []byte) {
		r.searched[ids[at]], r.parsedBytes = bytes.Clone(data), r.parsedBytes+len(data)
	})
	blobs = sliceutil.Filter(blobs, func(b blob) bool { return r.files[b] != nil || bytes.Contains(r.searched[b.id], []byte(name)) })
	r.parse(blobs, false)
	return sliceutil.Map(blobs, func(b blob) *file { return r.files[b] })
}

// modules maps a module's path to its folder. It holds those of both commits,
// so that a package is the same one before and after a move to "/v2".
type modules map[string]string

// locate returns "./FOLDER" for a package of this repository, else the import path.
func (m modules) locate(importPath string) string {
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if dir, ok := m[prefix]; ok {
			return localPrefix + path.Join(dir, importPath[len(prefix):])
		}
	}
	return importPath
}

// comparison is one package at two commits.
type comparison struct {
	older, newer *snapshot
	dir          string
}

func (c comparison) removed(name string, old position) Difference {
	return Difference{Package: c.dir, Name: name, Change: changelog.Removed, File: old.file}
}

func (c comparison) added(name string, now position) Difference {
	return Difference{Package: c.dir, Name: name, Change: changelog.Added, File: now.file, Line: now.line}
}

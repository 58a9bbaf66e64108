package apidiff

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/lazyre"
)

// source reads Go files from git, and parses each version of a file once.
// Like a bufio.Scanner it keeps its first error, and reads nothing after it.
type source struct {
	ctx     context.Context
	repo    *git.Repo
	objects *git.Objects
	partial bool
	modules modules
	files   map[blob]*file
	// parsedBytes is the size of the sources behind files.
	parsedBytes int
	err         error
}

type blob struct{ path, id string }

// folder is a package whose Go files differ between two commits.
type folder struct {
	path string
	// edited is false if files were only added, which breaks nothing.
	edited bool
}

func newSource(ctx context.Context, repo *git.Repo, objects *git.Objects) *source {
	s := &source{ctx: ctx, repo: repo, objects: objects, modules: modules{}, files: map[blob]*file{}}
	s.partial, s.err = repo.IsPartial(ctx)
	return s
}

// prefetch has a partial clone download the packages that list asks for, all at once.
func (s *source) prefetch(list func(need func(commit, dir string))) {
	if !s.partial {
		return
	}
	ids := map[string]bool{}
	list(func(commit, dir string) {
		for _, b := range s.at(commit).blobs(dir) {
			ids[b.id] = true
		}
	})
	if s.err == nil {
		s.err = s.repo.Prefetch(s.ctx, slices.Collect(maps.Keys(ids)))
	}
}

func (s *source) tree(name string) []git.TreeEntry {
	if s.err != nil || name == "" {
		return nil
	}
	entries, err := s.objects.Tree(name)
	if !errors.Is(err, fs.ErrNotExist) {
		s.err = err
	}
	return entries
}

// read returns nothing for a file that the clone lacks, which then counts as unparsed.
func (s *source) read(id string) []byte {
	if s.err != nil {
		return nil
	}
	data, err := s.objects.File(id)
	if !errors.Is(err, fs.ErrNotExist) {
		s.err = err
	}
	return data
}

// changedFolders skips identical subtrees and copied code, and notes the modules that it passes.
func (s *source) changedFolders(from, to string, include func(string) bool) (folders []folder, copied []string) {
	var walk func(dir, oldTree, newTree string, inModule bool)
	walk = func(dir, oldTree, newTree string, inModule bool) {
		older, newer := s.listing(dir, oldTree), s.listing(dir, newTree)
		isModule, licence := older.isModule || newer.isModule, cmp.Or(newer.licence, older.licence)
		// A folder that is all that was asked for is nobody's copy.
		if inModule && !isModule && licence != "" && include(path.Join(path.Dir(dir), licence)) {
			if include(path.Join(dir, licence)) {
				copied = append(copied, dir)
			}
			return
		}
		all := maps.Clone(older.entries)
		maps.Copy(all, newer.entries)
		changed, edited := false, false
		for _, name := range slices.Sorted(maps.Keys(all)) {
			was, is := older.entries[name], newer.entries[name]
			switch {
			case was.ID == is.ID:
			case was.Folder || is.Folder:
				walk(path.Join(dir, name), was.ID, is.ID, inModule || isModule)
			case include(path.Join(dir, name)):
				changed, edited = true, edited || was.File
			}
		}
		if changed {
			folders = append(folders, folder{dir, edited})
		}
	}
	walk(".", from+":", to+":", false)
	return folders, copied
}

// listing is what matters of one tree.
type listing struct {
	// entries are its Go files and the folders that may hold more.
	entries  map[string]git.TreeEntry
	isModule bool
	// licence is the name of its licence file, if it has one.
	licence string
}

var licenceFile = lazyre.New(`(?i)^(licen[sc]e|copying)(\.txt|\.md)?$`)

func (s *source) listing(dir, tree string) listing {
	found := listing{entries: map[string]git.TreeEntry{}}
	for _, entry := range s.tree(tree) {
		switch {
		case entry.File && entry.Name == "go.mod":
			s.modules.add(dir, s.read(entry.ID))
			found.isModule = true
		case entry.File && isSource(entry.Name), entry.Folder && isProduct(entry.Name):
			found.entries[entry.Name] = entry
		case entry.File && licenceFile().MatchString(entry.Name):
			found.licence = entry.Name
		}
	}
	return found
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isHidden(name)
}

// isProduct is false for folders of other people's code, tests and examples.
func isProduct(folder string) bool {
	switch strings.ToLower(folder) {
	case "vendor", "vendored", "godeps", "third_party", "node_modules", "testdata", "test", "tests", "e2e", "example", "examples", "hack":
		return false
	default:
		return !isHidden(folder) && !strings.HasPrefix(folder, "vendor-")
	}
}

// isHidden is true for what the go command ignores.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// parse fills s.files. Reading is serial, as there is one git process; parsing is not.
func (s *source) parse(blobs []blob) {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each holds a syntax tree in memory
	for _, b := range blobs {
		if s.files[b] != nil {
			continue
		}
		parsed, data := new(file), s.read(b.id)
		s.files[b] = parsed
		s.parsedBytes += len(data)
		group.Go(func() error {
			*parsed = parseFile(b.path, data, s.modules)
			return nil
		})
	}
	_ = group.Wait() // a file that does not parse is counted, not an error
}

// modules maps a module's path to its folder. It holds those of both commits,
// so that a package is the same one before and after a move to "/v2".
type modules map[string]string

var moduleLine = lazyre.New(`(?m)^\W*module\s+"?([^\s"]+)`)

func (m modules) add(dir string, goMod []byte) {
	if match := moduleLine().FindSubmatch(goMod); match != nil {
		m[string(match[1])] = dir
	}
}

// locate returns "./FOLDER" for a package of this repository, else the import path.
func (m modules) locate(importPath string) string {
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if dir, ok := m[prefix]; ok {
			return localPrefix + path.Join(dir, importPath[len(prefix):])
		}
	}
	return importPath
}

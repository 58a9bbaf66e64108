package surface

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/surface/gosource"
)

// store reads git objects. Like a bufio.Scanner it keeps its first error, and reads nothing after it.
// It is safe for concurrent use.
type store struct {
	ctx     context.Context
	repo    *git.Repo
	objects *git.Objects
	partial bool
	failure atomic.Pointer[error]

	fetching sync.Mutex
	// fetched has the ids of the files that a partial clone was asked to download.
	fetched map[string]bool
}

func openStore(ctx context.Context, repo *git.Repo) *store {
	s := &store{ctx: ctx, repo: repo, fetched: map[string]bool{}}
	var err error
	if s.objects, err = repo.Objects(ctx); err == nil {
		s.partial, err = repo.IsPartial(ctx)
	}
	s.keep(err)
	return s
}

func (s *store) keep(err error) {
	if err != nil {
		s.failure.CompareAndSwap(nil, new(err))
	}
}

func (s *store) err() error {
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (s *store) close() {
	if s.objects != nil {
		s.objects.Close()
	}
}

// tree lists the tree that an id or "COMMIT:PATH" names. "" and a missing one are empty.
func (s *store) tree(name string) []git.TreeEntry {
	if s.err() != nil || name == "" {
		return nil
	}
	entries, err := s.objects.Tree(name)
	if !errors.Is(err, fs.ErrNotExist) {
		s.keep(err)
	}
	return entries
}

// Folder lists a folder, "." for the top.
func (s *store) Folder(commit, dir string) []git.TreeEntry { return s.tree(commit + ":" + dir) }

// entry is zero if the commit has no such file or folder.
func (s *store) entry(commit, file string) git.TreeEntry {
	return git.Lookup(s.Folder(commit, path.Dir(file)), path.Base(file))
}

func (s *store) expectTrees(entries []git.TreeEntry) {
	if s.err() == nil {
		s.objects.ExpectTrees(entries)
	}
}

// ReadEach gives visit the contents of each file in turn, which it must not keep.
// They are nil for a file that the clone lacks or that is too large, and after an error.
func (s *store) ReadEach(ids []string, visit func(at int, data []byte)) {
	done := 0
	if s.err() == nil {
		s.keep(s.objects.EachFile(ids, func(at int, data []byte, _ error) {
			visit(at, data)
			done++
		}))
	}
	for ; done < len(ids); done++ {
		visit(done, nil)
	}
}

func (s *store) read(id string) (contents []byte) {
	s.ReadEach([]string{id}, func(_ int, data []byte) { contents = bytes.Clone(data) })
	return contents
}

// Prefetch has a partial clone download the files in one request.
func (s *store) Prefetch(ids []string) {
	if !s.partial || s.err() != nil {
		return
	}
	s.fetching.Lock()
	defer s.fetching.Unlock()
	var missing []string
	for _, id := range ids {
		if !s.fetched[id] {
			missing, s.fetched[id] = append(missing, id), true
		}
	}
	s.keep(s.repo.Prefetch(s.ctx, missing))
}

// parser parses each version of a file once.
type parser[T any] struct {
	*store
	parse   func(file string, data []byte) (T, error)
	results map[[2]string]*parsed[T] // by file name and id
}

// parsed has a zero value for a file that does not exist.
type parsed[T any] struct {
	value T
	err   error
}

func newParser[T any](s *store, parse func(file string, data []byte) (T, error)) parser[T] {
	return parser[T]{s, parse, map[[2]string]*parsed[T]{}}
}

// at returns the files as a commit has them.
func (p parser[T]) at(commit string, files ...string) []*parsed[T] {
	return p.atEach(placesOf(files, commit))
}

// place is a file of a commit.
type place struct{ commit, file string }

// placesOf returns the files of one commit after the other.
func placesOf(files []string, commits ...string) (places []place) {
	for _, commit := range commits {
		for _, file := range files {
			places = append(places, place{commit, file})
		}
	}
	return places
}

// expect parses in one go what will be asked for one span at a time.
func (p parser[T]) expect(spans []span) {
	var places []place
	var commits []string
	for _, s := range spans {
		places, commits = append(places, placesOf(s.files, s.from, s.to)...), append(commits, s.from, s.to)
	}
	if p.err() == nil {
		p.objects.ExpectTops(slices.DeleteFunc(slices.Compact(commits), func(id string) bool { return id == "" }))
	}
	p.atEach(places)
}

// atEach reads serially, as there is one git process, and parses concurrently.
func (p parser[T]) atEach(places []place) (results []*parsed[T]) {
	var ids, names []string
	var unread []*parsed[T]
	for _, at := range places {
		entry := p.entry(at.commit, at.file)
		key := [2]string{path.Base(at.file), entry.ID}
		if p.results[key] == nil {
			if p.results[key] = new(parsed[T]); entry.File {
				ids, names, unread = append(ids, entry.ID), append(names, at.file), append(unread, p.results[key])
			}
		}
		results = append(results, p.results[key])
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each holds a syntax tree in memory
	p.ReadEach(ids, func(at int, data []byte) {
		if data = bytes.Clone(data); data == nil {
			unread[at].err = fs.ErrNotExist
			return
		}
		group.Go(func() error {
			unread[at].value, unread[at].err = p.parse(names[at], data)
			return nil
		})
	})
	_ = group.Wait() // a file that does not parse is counted, not an error
	return results
}

// fails reports whether one of the files does not parse at a commit.
func (p parser[T]) fails(commit string, files ...string) bool {
	return slices.ContainsFunc(p.at(commit, files...), func(result *parsed[T]) bool { return result.err != nil })
}

// revision is a file at both ends of a span.
type revision[T any] struct {
	file    string
	was, is T
}

// across returns the files of a span that parse at both ends, and the names of the others.
func (p parser[T]) across(s span) (revisions []revision[T], unparsed []string) {
	was := p.atEach(placesOf(s.files, s.from, s.to))
	is := was[len(s.files):]
	for i, file := range s.files {
		if was[i].err != nil || is[i].err != nil {
			unparsed = append(unparsed, file)
		} else {
			revisions = append(revisions, revision[T]{file, was[i].value, is[i].value})
		}
	}
	return revisions, unparsed
}

// prefetch has a partial clone download, in one request, all that the comparison will read.
func (w *walker) prefetch(whole span, steps []step) {
	var ids []string
	spans := []span{whole}
	for _, step := range steps {
		spans = append(spans, step.span)
	}
	for _, s := range spans {
		for _, dir := range foldersOf(s.files) {
			for _, entry := range slices.Concat(w.Folder(s.from, dir), w.Folder(s.to, dir)) {
				if entry.File && isRead(entry.Name) {
					ids = append(ids, entry.ID)
				}
			}
		}
	}
	unchanged := slices.Concat(w.manifests, whole.only(w.holdsGuide).files)
	if slices.ContainsFunc(whole.files, mayHoldCRDs) {
		unchanged = slices.Concat(unchanged, w.crdFiles(whole.to))
	}
	if slices.ContainsFunc(whole.files, isCatalog) {
		unchanged = slices.Concat(unchanged, w.npmManifests(whole.to))
	}
	// A flag can take its name or default from any package, and only its source says from which.
	if slices.ContainsFunc(whole.files, gosource.IsSource) {
		unchanged = slices.Concat(unchanged, sliceutil.Filter(w.allFiles(whole.to), gosource.IsSource))
	}
	ids = append(ids, w.idsOf(span{whole.from, whole.to, unchanged})...)
	if w.AlsoFetch != nil {
		for _, step := range w.steps(w.AlsoFetch) {
			ids = append(ids, w.idsOf(step.span)...)
		}
	}
	w.Prefetch(ids)
}

// idsOf returns the ids of a span's files at both its ends.
func (s *store) idsOf(files span) (ids []string) {
	for _, file := range files.files {
		for _, commit := range []string{files.from, files.to} {
			if entry := s.entry(commit, file); entry.File {
				ids = append(ids, entry.ID)
			}
		}
	}
	return ids
}

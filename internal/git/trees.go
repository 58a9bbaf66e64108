package git

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// TreeEntry is a file or a folder in a tree.
type TreeEntry struct {
	Name string
	ID   string
	// Folder and File are both false for a symbolic link or a submodule.
	Folder, File bool
}

// treeCache has the trees that were read, by id and by "COMMIT:". Commits share most of theirs.
// It has a lock of its own, so that they can be had while git reads many files for somebody else.
type treeCache struct {
	mu    sync.Mutex
	trees map[string][]TreeEntry
	// size counts their entries.
	size int
}

func (c *treeCache) get(name string) (entries []TreeEntry, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entries, known = c.trees[name]
	return entries, known
}

// add starts afresh at about 12 MB. History is read in order, so what is dropped is seldom wanted again.
func (c *treeCache) add(entries []TreeEntry, names ...string) {
	const mostEntries = 120_000
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(entries); c.trees == nil || c.size > mostEntries {
		c.trees, c.size = map[string][]TreeEntry{}, len(entries)
	}
	for _, name := range names {
		c.trees[name] = entries
	}
}

// Tree lists the tree that an id or "COMMIT:PATH" names ("COMMIT:" is the top), or returns fs.ErrNotExist.
// The result is shared: callers don't change it. HEAD stays what it was when first read.
func (o *Objects) Tree(name string) ([]TreeEntry, error) {
	commit, folder, hasPath := strings.Cut(name, ":")
	if !hasPath {
		return o.tree(name)
	}
	if commit == "" {
		return nil, notExist(name)
	}
	entries, err := o.tree(name[:len(commit)+1])
	for part := range strings.SplitSeq(folder, "/") {
		if err != nil || part == "" || part == "." {
			continue
		}
		entry := Lookup(entries, part)
		if !entry.Folder {
			return nil, notExist(name)
		}
		entries, err = o.tree(entry.ID)
	}
	return entries, err
}

// ExpectTrees reads the folders among entries in one go, which is faster than asking for each in turn.
// Any error shows when they are asked for.
func (o *Objects) ExpectTrees(entries []TreeEntry) {
	var ids []string
	for _, entry := range entries {
		if entry.Folder {
			ids = append(ids, entry.ID)
		}
	}
	o.expect(ids)
}

// ExpectTops is ExpectTrees for the top folders of commits, given by their ids.
func (o *Objects) ExpectTops(commits []string) {
	o.expect(sliceutil.Map(commits, func(id string) string { return id + ":" }))
}

func (o *Objects) expect(names []string) {
	names = slices.DeleteFunc(names, func(name string) bool {
		_, known := o.trees.get(name)
		return known
	})
	if len(names) == 0 {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	_ = o.each(names, "tree", func(at int, id string, data []byte, err error) {
		if err == nil {
			_, _ = o.remember(names[at], id, data)
		}
	})
}

// Folder lists a folder of a commit, "" or "." for the top. A missing one is empty.
func (o *Objects) Folder(commit, folder string) ([]TreeEntry, error) {
	entries, err := o.Tree(commit + ":" + folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// Entry returns a commit's file or folder, or the zero entry. It reads no file's
// contents, which a blobless clone would have to download.
func (o *Objects) Entry(commit, file string) (TreeEntry, error) {
	folder, name := path.Split(file)
	entries, err := o.Folder(commit, folder)
	return Lookup(entries, name), err
}

// Exists reports whether "COMMIT:PATH" names a file or a folder.
func (o *Objects) Exists(name string) bool {
	commit, file, _ := strings.Cut(name, ":")
	folder, base := path.Split(file)
	entries, err := o.Tree(commit + ":" + folder)
	return err == nil && (base == "" || Lookup(entries, base).ID != "")
}

// Lookup returns the entry of a tree that has a name, or the zero entry.
func Lookup(tree []TreeEntry, name string) TreeEntry {
	// Git sorts a folder as if its name ended in a slash, so "a.go" stands between the file "a" and the folder "a".
	at, _ := slices.BinarySearchFunc(tree, name, func(entry TreeEntry, name string) int {
		if entry.Folder && strings.HasPrefix(name, entry.Name) {
			return strings.Compare(entry.Name+"/", name)
		}
		return strings.Compare(entry.Name, name)
	})
	for ; at < len(tree) && strings.HasPrefix(tree[at].Name, name); at++ {
		if tree[at].Name == name {
			return tree[at]
		}
	}
	return TreeEntry{}
}

func (o *Objects) tree(name string) ([]TreeEntry, error) {
	if entries, known := o.trees.get(name); known {
		return entries, nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	id, data, err := o.read(name, "tree")
	if err != nil {
		return nil, err
	}
	return o.remember(name, id, data)
}

func (o *Objects) remember(name, id string, data []byte) (_ []TreeEntry, err error) {
	entries, known := o.trees.get(id)
	if !known {
		if entries, err = parseTree(id, data); err != nil {
			return nil, err
		}
	}
	if commit := strings.TrimSuffix(name, ":"); commit == "HEAD" || len(commit) == len(id) {
		o.trees.add(entries, id, name)
	} else { // a branch may move
		o.trees.add(entries, id)
	}
	return entries, nil
}

// parseTree cuts all names and ids from two strings, since a monorepo's folders are large and often read.
func parseTree(id string, data []byte) ([]TreeEntry, error) {
	text, hashSize := string(data), len(id)/2
	ids := make([]byte, 0, 2*len(text))
	entries := make([]TreeEntry, 0, len(text)/(hashSize+16))
	for at := 0; at < len(text); at += hashSize {
		header, rest, _ := strings.Cut(text[at:], "\x00")
		if at += len(header) + 1; len(rest) < hashSize {
			return nil, fmt.Errorf("tree %s is damaged; check the clone with git fsck", id)
		}
		mode, name, _ := strings.Cut(header, " ")
		ids = hex.AppendEncode(ids, data[at:at+hashSize])
		entries = append(entries, TreeEntry{
			Name: name, Folder: strings.TrimLeft(mode, "0") == "40000", File: strings.HasPrefix(mode, "100"),
		})
	}
	all := string(ids)
	for i := range entries {
		entries[i].ID = all[i*len(id) : (i+1)*len(id)]
	}
	return entries, nil
}

package git

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/text/textfile"
)

// ErrTooLarge means that a file is larger than textfile.MaxSize. Other objects can still be read.
var ErrTooLarge = errors.New("over the limit")

// Objects reads trees and files from one long-running git process. It is not
// safe for concurrent use.
type Objects struct {
	ctx     context.Context
	process *process
	in      *os.File
	out     *bufio.Reader
}

// TreeEntry is a file or a folder in a tree.
type TreeEntry struct {
	Name string
	ID   string
	// Folder and File are both false for a symbolic link or a submodule.
	Folder, File bool
}

// Objects starts a reader, which the caller closes.
func (r *Repo) Objects(ctx context.Context) (*Objects, error) {
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = stdin.Close() }()
	process, err := r.start(ctx, stdin, "cat-file", "--batch")
	if err != nil {
		_ = in.Close()
		return nil, err
	}
	return &Objects{ctx, process, in, bufio.NewReaderSize(process.stdout, 1<<16)}, nil
}

// Close ends the process.
func (o *Objects) Close() {
	_ = o.in.Close()
	_, _ = io.Copy(io.Discard, o.out)
	_ = o.process.cmd.Wait() // a failure has shown in the read that met it
}

// File returns the contents that an id or "COMMIT:PATH" names, or fs.ErrNotExist.
func (o *Objects) File(name string) ([]byte, error) {
	_, data, err := o.read(name, "blob")
	return data, err
}

// Exists reports whether "COMMIT:PATH" names a file or a folder. It looks in the
// folder above, since reading a file would make a blobless clone download it.
func (o *Objects) Exists(name string) bool {
	commit, file, _ := strings.Cut(name, ":")
	folder, base := path.Split(file)
	entries, err := o.Tree(commit + ":" + folder)
	return err == nil && (base == "" || slices.ContainsFunc(entries,
		func(entry TreeEntry) bool { return entry.Name == base }))
}

// Tree lists the tree that an id or "COMMIT:PATH" names ("COMMIT:" is the top),
// or returns fs.ErrNotExist.
func (o *Objects) Tree(name string) ([]TreeEntry, error) {
	id, data, err := o.read(name, "tree")
	// Names and ids are cut from two strings, since a monorepo's folders are large and often read.
	text, hashSize := string(data), len(id)/2
	ids := hex.EncodeToString(data)
	entries := make([]TreeEntry, 0, len(text)/(2*hashSize+1))
	for at := 0; at < len(text); at += hashSize {
		header, rest, _ := strings.Cut(text[at:], "\x00")
		if at += len(header) + 1; len(rest) < hashSize {
			return nil, fmt.Errorf("tree %s is damaged; check the clone with git fsck", id)
		}
		mode, name, _ := strings.Cut(header, " ")
		entries = append(entries, TreeEntry{
			Name: name, ID: ids[2*at : 2*(at+hashSize)],
			Folder: strings.TrimLeft(mode, "0") == "40000", File: strings.HasPrefix(mode, "100"),
		})
	}
	return entries, err
}

func (o *Objects) read(name, wantType string) (id string, data []byte, err error) {
	missing := &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	if strings.ContainsAny(name, "\r\n") {
		return "", nil, missing
	}
	if _, err := io.WriteString(o.in, name+"\n"); err != nil {
		return "", nil, o.failure(err)
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return "", nil, o.failure(err)
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return "", nil, missing
	}
	if size > textfile.MaxSize {
		_, _ = o.out.Discard(size + 1)
		return "", nil, fmt.Errorf("%s is %w of %d MiB", name, ErrTooLarge, textfile.MaxSize>>20)
	}
	data = make([]byte, size+1)
	if _, err := io.ReadFull(o.out, data); err != nil {
		return "", nil, o.failure(err)
	}
	if fields[1] != wantType {
		return "", nil, missing
	}
	return fields[0], data[:size], nil
}

// failure prefers git's own complaint to the broken pipe that it caused.
func (o *Objects) failure(pipeErr error) error {
	_ = o.in.Close()
	if err := o.process.wait(o.ctx); err != nil {
		return err
	}
	return fmt.Errorf("git cat-file: %w", pipeErr)
}

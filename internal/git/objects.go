package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/relnotes/relnotes/internal/git/spawn"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// ErrTooLarge means that a file is larger than textfile.MaxSize. Other objects can still be read.
var ErrTooLarge = errors.New("over the limit")

// Objects reads trees and files from one long-running git process. It is safe for concurrent use.
type Objects struct {
	ctx  context.Context
	repo *Repo

	mu    sync.Mutex
	users int
	// process is nil after a failure, which may concern only one object: the next read starts another.
	process *process
	out     *bufio.Reader
	trees   *treeCache
}

// Objects returns the repository's reader, which the caller closes. All who have it open share one process,
// which runs within the first one's context.
func (r *Repo) Objects(ctx context.Context) (*Objects, error) {
	o := cmp.Or(r.objects, new(Objects))
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.users == 0 {
		o.ctx, o.repo, o.trees = ctx, r, new(treeCache)
		if err := o.start(); err != nil {
			return nil, err
		}
	}
	o.users++
	return o, nil
}

func (o *Objects) start() (err error) {
	if o.process, err = o.repo.start(o.ctx, spawn.CatFile...); err != nil {
		o.process = nil
		return err
	}
	widen(o.process.Stdout)
	o.out = bufio.NewReaderSize(o.process.Stdout, 1<<16)
	return nil
}

// Close ends the process, unless others still use it.
func (o *Objects) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.users = max(0, o.users-1); o.users > 0 || o.process == nil {
		return
	}
	_ = o.process.Stdin.Close()
	_, _ = io.Copy(io.Discard, o.out)
	_ = o.process.wait(o.ctx) // a failure has shown in the read that met it
	o.process = nil
}

// File returns the contents that an id or "COMMIT:PATH" names, or fs.ErrNotExist.
// It follows symbolic links as far as they stay in the commit.
func (o *Objects) File(name string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, data, err := o.read(strings.Replace(name, ":./", ":", 1), "blob") // git may run in a subfolder
	return data, err
}

func notExist(name string) error { return &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist} }

// EachFile calls visit, in order, with what File returns for each id. It asks for many at once, so that git reads on
// meanwhile, and returns an error only if git fails. visit must not use the Objects, or keep the contents.
func (o *Objects) EachFile(ids []string, visit func(at int, data []byte, err error)) error {
	if len(ids) == 0 {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.each(ids, "blob", func(at int, _ string, data []byte, err error) { visit(at, data, err) })
}

// Files is File for many ids, which it asks for at once.
func (o *Objects) Files(ids []string) (contents [][]byte, err error) {
	var failure error
	err = o.EachFile(ids, func(_ int, data []byte, err error) {
		contents, failure = append(contents, bytes.Clone(data)), cmp.Or(failure, err)
	})
	return contents, cmp.Or(err, failure)
}

func (o *Objects) each(ids []string, wantType string, visit func(at int, id string, data []byte, err error)) error {
	const ahead = 30 // twice as many questions must fit into the pipe
	var buffer []byte
	for at, asked := 0, 0; at < len(ids); at++ {
		if more := ids[asked:min(asked+ahead, len(ids))]; len(more) > 0 && asked-at <= ahead {
			if err := o.ask(strings.Join(more, "\n")); err != nil {
				return err
			}
			asked += len(more)
		}
		id, data, err := o.answer(ids[at], wantType, buffer)
		if o.process == nil {
			return err
		}
		if visit(at, id, data, err); cap(data) > cap(buffer) {
			buffer = data
		}
	}
	return nil
}

func (o *Objects) read(name, wantType string) (id string, data []byte, err error) {
	if strings.ContainsAny(name, "\r\n") {
		return "", nil, notExist(name)
	}
	if err := o.ask(name); err != nil {
		return "", nil, err
	}
	return o.answer(name, wantType, nil)
}

func (o *Objects) ask(names string) error {
	if o.process == nil {
		if err := o.start(); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(o.process.Stdin, names+"\n"); err != nil {
		return o.failure(err)
	}
	return nil
}

// answer reads the next object, into buffer if it fits.
func (o *Objects) answer(name, wantType string, buffer []byte) (id string, data []byte, err error) {
	header, err := o.out.ReadString('\n')
	if err != nil {
		return "", nil, o.failure(err)
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return "", nil, notExist(name)
	}
	if size > textfile.MaxSize {
		_, _ = o.out.Discard(size + 1)
		return "", nil, fmt.Errorf("%s is %w of %d MiB", name, ErrTooLarge, textfile.MaxSize>>20)
	}
	data = slices.Grow(buffer[:0], size+1)[:size+1]
	if _, err := io.ReadFull(o.out, data); err != nil {
		return "", nil, o.failure(err)
	}
	if fields[1] != wantType {
		return "", nil, notExist(name)
	}
	return fields[0], data[:size], nil
}

// failure prefers git's own complaint to the broken pipe that it caused.
func (o *Objects) failure(pipeErr error) error {
	failed := o.process
	o.process = nil
	_ = failed.Stdin.Close()
	if err := failed.wait(o.ctx); err != nil {
		return err
	}
	return fmt.Errorf("git cat-file: %w", pipeErr)
}

// CommitDate returns when a commit was made.
func (o *Objects) CommitDate(commit string) (time.Time, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, data, err := o.read(commit, "commit")
	if err != nil {
		return time.Time{}, err
	}
	_, rest, _ := strings.Cut(string(data), "\ncommitter ")
	line, _, _ := strings.Cut(rest, "\n")
	stamp, _, _ := strings.Cut(line[strings.LastIndex(line, "> ")+1:], " +")
	stamp, _, _ = strings.Cut(stamp, " -")
	seconds, err := strconv.ParseInt(strings.TrimSpace(stamp), 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("commit %s has no date: %w", commit, err)
	}
	return time.Unix(seconds, 0), nil
}

// Package git reads a repository through the system's git. It uses plumbing
// commands, whose output does not depend on the user's configuration.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/lazyre"
)

// credentials is the user part of a URL. Git hides a password there, but repeats a
// token that stands in the place of the name.
var credentials = lazyre.New(`://[^/\s]*@`)

// ErrNoRepository means that the folder is not in a git repository.
var ErrNoRepository = errors.New("not a git repository")

// Repo is a clone on disk.
type Repo struct {
	// Root is the top of the work tree, or the git directory if Bare.
	Root string
	// Prefix is the folder that was opened, from Root, with no trailing slash.
	Prefix  string
	Bare    bool
	Shallow bool
}

// Error is a git command that failed, with git's own complaint.
type Error struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Command, e.ExitCode)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check the folder's name", err)
	}
	out, err := (&Repo{Root: dir}).Output(ctx, "rev-parse", "--is-shallow-repository", "--is-inside-work-tree", "--absolute-git-dir", "--show-prefix")
	if failed, ok := errors.AsType[*Error](err); ok && strings.Contains(failed.Stderr, "not a git repository") {
		return nil, fmt.Errorf("%s is %w; run relnotes in a clone, or name one with -C DIR or --repo OWNER/NAME", dir, ErrNoRepository)
	}
	if err != nil {
		return nil, err
	}
	lines := append(strings.Split(out, "\n"), "")
	repo := &Repo{Root: lines[2], Shallow: lines[0] == "true", Bare: lines[1] != "true"}
	if !repo.Bare {
		repo.Prefix = strings.TrimSuffix(lines[3], "/")
		repo.Root = filepath.Join(dir, strings.Repeat("../", strings.Count(lines[3], "/")))
	}
	return repo, nil
}

// Clone makes a bare clone of url in dir, with all history but no file contents.
func Clone(ctx context.Context, url, dir string) (*Repo, error) {
	if _, err := (&Repo{}).Output(ctx, "clone", "--quiet", "--bare", "--filter=blob:none", "--", url, dir); err != nil {
		return nil, err
	}
	return Open(ctx, dir)
}

// Output runs git and returns what it printed, less the final line feed.
// Callers put "--end-of-options" or "--" before anything that a user typed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.Stream(ctx, "", args, func(stdout io.Reader) error {
		_, err := io.Copy(&out, stdout)
		return err
	})
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Stream runs git with stdin as its input and hands its output to read as it comes.
func (r *Repo) Stream(ctx context.Context, stdin string, args []string, read func(io.Reader) error) error {
	process, err := r.start(ctx, strings.NewReader(stdin), args...)
	if err != nil {
		return err
	}
	readErr := read(process.stdout)
	_, _ = io.Copy(io.Discard, process.stdout)
	if err := process.wait(ctx); err != nil {
		return err
	}
	return readErr
}

type process struct {
	cmd    *exec.Cmd
	stdout io.Reader
	stderr bytes.Buffer
}

func (r *Repo) start(ctx context.Context, stdin io.Reader, args ...string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, "git", args...)}
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stderr = r.Root, stdin, &p.stderr
	p.cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_FLUSH=0", "GIT_OPTIONAL_LOCKS=0")
	p.cmd.WaitDelay = time.Second // a cancelled clone's helpers may hold the pipes
	var err error
	if p.stdout, err = p.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err = p.cmd.Start(); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not on PATH; install it from https://git-scm.com")
	}
	return p, err
}

func (p *process) wait(ctx context.Context) error {
	err := p.cmd.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint := credentials().ReplaceAllString(p.stderr.String(), "://")
		return &Error{Command: p.cmd.Args[1], ExitCode: exit.ExitCode(), Stderr: strings.Join(strings.Fields(complaint), " ")}
	}
	return err
}

// Package git reads a repository through the system's git. It uses plumbing
// commands, whose output does not depend on the user's configuration.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git/spawn"
)

// credentials is the user part of a URL. Git hides a password there, but repeats a
// token that stands in the place of the name.
var credentials = lazyre.New(`://[^/\s]*@`)

// Repo is a clone on disk.
type Repo struct {
	// Root is the top of the work tree, or the git directory if Bare.
	Root string
	// Prefix is the folder that was opened, from Root, with no trailing slash.
	Prefix  string
	Bare    bool
	Shallow bool
	// Token is for fetching and pushing, also of the file contents that a partial clone lacks.
	Token Token
	// Env has further variables for git, as "NAME=value".
	Env []string

	// gitDir is set where git must not search for the repository.
	gitDir string
	// These are shared by the copies of an opened Repo.
	config  func() (config, error)
	objects *Objects
	pool    *spawn.Pool
}

// Token is a password that git offers only to Server, such as "https://github.com".
// It is on no command line and in no file. With the zero Token, git uses its own credentials.
type Token struct{ Server, Secret string }

// options makes git take the token from the environment. The empty helper keeps the user's own from storing it.
func (t Token) options() (args, env []string) {
	if t.Secret == "" {
		return nil, nil
	}
	const fromEnvironment = `!f() { echo username=x-access-token; echo "password=$RELNOTES_GIT_TOKEN"; }; f`
	helper := "credential." + t.Server + ".helper="
	return []string{"-c", helper, "-c", helper + fromEnvironment}, []string{"RELNOTES_GIT_TOKEN=" + t.Secret}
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

// foundNothing reports whether git ended as it does when a search has no result.
func foundNothing(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.ExitCode == 1
}

// complains reports whether git failed with a complaint that has the text.
func complains(err error, text string) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failed.Stderr, text)
}

// notInstalled is exec.ErrNotFound in a user's words.
type notInstalled struct{}

func (notInstalled) Error() string { return "git is not on PATH; install it from https://git-scm.com" }
func (notInstalled) Unwrap() error { return exec.ErrNotFound }

// Output runs git and returns what it printed, less the final line feed.
// Callers put "--end-of-options" or "--" before anything that a user typed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	out, err := r.Pipe(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Pipe gives git an input, and returns all that it printed.
func (r *Repo) Pipe(ctx context.Context, stdin string, args ...string) (string, error) {
	var out strings.Builder
	err := r.Stream(ctx, stdin, args, func(stdout io.Reader) error {
		_, err := io.Copy(&out, stdout)
		return err
	})
	return out.String(), err
}

// Stream runs git with stdin as its input and hands its output to read as it comes.
func (r *Repo) Stream(ctx context.Context, stdin string, args []string, read func(io.Reader) error) error {
	process, err := r.start(ctx, args...)
	if err != nil {
		return err
	}
	go func() { // if git stops reading, its exit status says why
		_, _ = io.WriteString(process.Stdin, stdin)
		_ = process.Stdin.Close()
	}()
	readErr := read(process.Stdout)
	_, _ = io.Copy(io.Discard, process.Stdout)
	if err := process.wait(ctx); err != nil {
		return err
	}
	return readErr
}

// splitNames reads the output of git's -z.
func splitNames(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// with returns a copy whose commands get further variables.
func (r *Repo) with(env ...string) *Repo {
	copied := *r
	copied.Env = slices.Concat(r.Env, env)
	return &copied
}

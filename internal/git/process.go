package git

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/git/spawn"
)

// process is a git that ends with a context.
type process struct {
	*spawn.Process
	command string
	// unwatch stops watching that context.
	unwatch func() bool
}

func (r *Repo) command(args []string) spawn.Command {
	options, env := r.Token.options()
	if r.gitDir != "" {
		options = append(options, "--git-dir="+r.gitDir)
	}
	return spawn.Command{Dir: r.Root, Options: options, Args: args, Env: slices.Concat(r.Env, env)}
}

func (r *Repo) start(ctx context.Context, args ...string) (*process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p, err := r.pool.Start(r.command(args))
	if errors.Is(err, exec.ErrNotFound) {
		return nil, notInstalled{}
	} else if err != nil {
		return nil, err
	}
	return &process{p, args[0], context.AfterFunc(ctx, p.Kill)}, nil
}

func (p *process) wait(ctx context.Context) error {
	stderr, err := p.Wait()
	if p.unwatch(); ctx.Err() != nil {
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failed := &Error{Command: p.command, ExitCode: exit.ExitCode()}
		if stderr != "" {
			failed.Stderr = strings.Join(strings.Fields(credentials().ReplaceAllString(stderr, "://")), " ")
		}
		return failed
	}
	return err
}

// Close ends the processes that were started ahead and not used.
func (r *Repo) Close() { r.pool.Close() }

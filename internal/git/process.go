package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// process is a running git.
type process struct {
	command string
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  io.Reader
	stderr  bytes.Buffer
	kill    context.CancelFunc
	// unwatch stops watching the context of who uses it.
	unwatch func() bool
}

// fixedEnv overrides the user's. With literal pathspecs, git would take ":(literal)" for a part of the name.
var fixedEnv = []string{"LC_ALL=C", "GIT_FLUSH=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=0"}

// start returns a process that ends with ctx: the one that was started ahead, or a new one.
func (r *Repo) start(ctx context.Context, args ...string) (*process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	launch := r.ahead.take(r.commandLine(args))
	if launch == nil {
		launch = r.launcher(args)
	}
	p, err := launch()
	if err == nil {
		p.unwatch = context.AfterFunc(ctx, p.kill)
	}
	return p, err
}

// launcher returns what starts git as the Repo is now.
func (r *Repo) launcher(args []string) func() (*process, error) {
	options, env := r.Token.options()
	if r.gitDir != "" {
		options = append(options, "--git-dir="+r.gitDir)
	}
	program, dir, env := cmp.Or(r.program, "git"), r.Root, slices.Concat(r.Env, env, fixedEnv)
	return func() (p *process, err error) {
		ctx, kill := context.WithCancel(context.Background())
		p = &process{command: args[0], cmd: exec.CommandContext(ctx, program, append(options, args...)...), kill: kill}
		p.cmd.Dir, p.cmd.Env, p.cmd.Stderr = dir, append(os.Environ(), env...), &p.stderr
		p.cmd.WaitDelay = time.Second // a cancelled clone's helpers may hold the pipes
		if p.stdin, err = p.cmd.StdinPipe(); err != nil {
			return nil, err
		}
		if p.stdout, err = p.cmd.StdoutPipe(); err != nil {
			return nil, err
		}
		if err = p.cmd.Start(); errors.Is(err, exec.ErrNotFound) {
			return nil, notInstalled{}
		}
		return p, err
	}
}

// commandLine tells processes apart that would answer differently.
func (r *Repo) commandLine(args []string) string {
	return strings.Join(slices.Concat(r.Env, []string{r.Token.Secret}, args), "\x00")
}

func (p *process) wait(ctx context.Context) error {
	err := p.cmd.Wait()
	if p.unwatch(); ctx.Err() != nil {
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failed := &Error{Command: p.command, ExitCode: exit.ExitCode()}
		if p.stderr.Len() > 0 {
			failed.Stderr = strings.Join(strings.Fields(credentials().ReplaceAllString(p.stderr.String(), "://")), " ")
		}
		return failed
	}
	return err
}

// waiting has the processes that were started before they are needed, by their command lines.
// Git takes longer to start than to answer most questions.
type waiting struct {
	mu        sync.Mutex
	processes map[string]func() (*process, error)
}

// startAhead starts a process for the next command with these arguments. Only an opened Repo can keep one.
func (r *Repo) startAhead(args ...string) {
	w, line := r.ahead, r.commandLine(args)
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.processes[line] == nil {
		launch := sync.OnceValues(r.launcher(args))
		w.processes[line] = launch
		go func() { _, _ = launch() }() // who takes it gets the error
	}
}

func (w *waiting) take(line string) func() (*process, error) {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	defer delete(w.processes, line)
	return w.processes[line]
}

// Close ends the processes that were started ahead and not used.
func (r *Repo) Close() {
	if r.ahead == nil {
		return
	}
	r.ahead.mu.Lock()
	defer r.ahead.mu.Unlock()
	for _, launch := range r.ahead.processes {
		if p, err := launch(); err == nil {
			p.kill()
			_ = p.cmd.Wait() // nobody wants its answer
		}
	}
	clear(r.ahead.processes)
}

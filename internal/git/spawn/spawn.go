// Package spawn starts git's processes, also before they are needed: git takes longer to start than to
// answer most questions. It imports little, so that it is ready early in a program's initialisation.
package spawn

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/relnotes/relnotes/internal/base/ahead"
)

// Command is a call of git. Options come before Args, and Env adds to the user's variables.
type Command struct {
	Dir                string
	Options, Args, Env []string
}

// key leaves out Dir, which becomes the top once the repository is open. Only Describe depends on it, and comes before.
func (c Command) key() string { return strings.Join(slices.Concat(c.Env, c.Options, c.Args), "\x00") }

// Process is a running git.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser
	cmd    *exec.Cmd
	stderr bytes.Buffer
}

// fixedEnv overrides the user's. With literal pathspecs, git would take ":(literal)" for a part of the name.
var fixedEnv = []string{"LC_ALL=C", "GIT_FLUSH=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=0"}

func (c Command) start(program string) (p *Process, err error) {
	p = &Process{cmd: exec.Command(program, slices.Concat(c.Options, c.Args)...)}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stderr = c.Dir, slices.Concat(os.Environ(), c.Env, fixedEnv), &p.stderr
	p.cmd.WaitDelay = time.Second // a cancelled clone's helpers may hold standard error
	if p.Stdin, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if p.Stdout, err = p.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	return p, p.cmd.Start()
}

// Kill ends the process, if it has not ended. It closes the pipes too, which git's children
// may hold, or the real git behind a wrapper.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	_, _ = p.Stdin.Close(), p.Stdout.Close()
}

// Wait returns git's complaints, and the error of exec.Cmd.
func (p *Process) Wait() (stderr string, err error) {
	err = p.cmd.Wait()
	return p.stderr.String(), err
}

// Pool starts the processes of one repository, and keeps those that were started ahead. A nil Pool keeps none.
type Pool struct {
	program func() string
	mu      sync.Mutex
	waiting map[string]func() (*Process, error)
}

// NewPool returns a pool, which the caller closes if it expects anything.
func NewPool() *Pool {
	return &Pool{waiting: map[string]func() (*Process, error){}, program: sync.OnceValue(func() string {
		if program, err := exec.LookPath("git"); err == nil {
			return program
		}
		return "git" // the first command says what is wrong
	})}
}

// Expect starts a process for the next Start of the command, unless there is one.
func (p *Pool) Expect(c Command) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if key := c.key(); p.waiting[key] == nil {
		p.waiting[key] = ahead.Start(func() (*Process, error) { return c.start(p.program()) })
	}
}

// Start returns the process that was started ahead, or a new one.
func (p *Pool) Start(c Command) (*Process, error) {
	if p == nil {
		return c.start("git")
	}
	p.mu.Lock()
	started := p.waiting[c.key()]
	delete(p.waiting, c.key())
	p.mu.Unlock()
	if started == nil {
		return c.start(p.program())
	}
	return started()
}

// Close ends the processes that were started ahead and not used.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, started := range p.waiting {
		if process, err := started(); err == nil {
			process.Kill()
			_, _ = process.Wait() // nobody wants its answer
		}
	}
	clear(p.waiting)
}

// Package shell runs a command that the user gave.
package shell

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/report"
)

// Command returns the process for a line of shell in a folder, with changes to the environment.
func Command(ctx context.Context, line, dir string, env []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	if runtime.GOOS == "windows" { // the shell is git's own and not on PATH, so an alias reaches it
		cmd = exec.CommandContext(ctx, "git", "-c", "alias.relnotes-run=!"+line, "relnotes-run")
	}
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.WaitDelay = time.Second // a server that it started may hold the pipes
	return cmd
}

// Run runs a Command, and logs what it printed.
func Run(ctx context.Context, log report.Log, line, dir string, env []string) error {
	out, err := Command(ctx, line, dir, env).CombinedOutput()
	for printed := range strings.Lines(string(out)) {
		log.Notice(strings.TrimRight(printed, "\r\n"))
	}
	if err != nil {
		return fmt.Errorf("the command %q failed: %w", line, err)
	}
	return nil
}

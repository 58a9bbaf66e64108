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

// Run runs a line of shell in a folder, with changes to the environment, and logs what it printed.
func Run(ctx context.Context, log report.Log, line, dir string, env []string) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	if runtime.GOOS == "windows" { // the shell is git's own and not on PATH, so an alias reaches it
		cmd = exec.CommandContext(ctx, "git", "-c", "alias.relnotes-run=!"+line, "relnotes-run")
	}
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(os.Environ(), env...), time.Second
	out, err := cmd.CombinedOutput()
	for printed := range strings.Lines(string(out)) {
		log.Notice(strings.TrimRight(printed, "\r\n"))
	}
	if err != nil {
		return fmt.Errorf("the command %q failed: %w", line, err)
	}
	return nil
}

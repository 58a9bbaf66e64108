package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// freshCliff is run as on a fresh clone, without the cache that git-cliff leaves in .git.
const freshCliff = "git-cliff"

type command struct {
	name string
	args []string
}

type result struct {
	times []time.Duration
	// cpu is the least that a run used, with the processes that it started.
	cpu      time.Duration
	spent    time.Duration
	timedOut bool
	// peakKB is of the process itself, without its children; 0 where the system doesn't tell.
	peakKB int
}

func (r result) median() time.Duration {
	return slices.Sorted(slices.Values(r.times))[len(r.times)/2]
}

func (r result) memory() string {
	if r.peakKB == 0 {
		return "not measured"
	}
	return fmt.Sprintf("%d MB", (r.peakKB+512)/1024)
}

// measure runs the commands in turns, so that a change in the machine's load meets all alike.
// A first run of each warms the caches and reads the memory, and is timed only if it uses up the budget.
func (b *bench) measure(dir string, commands ...command) ([]result, error) {
	results := make([]result, len(commands))
	for round := range b.runs + 1 {
		for i, c := range commands {
			r := &results[i]
			if r.spent > b.budget {
				continue
			}
			took, err := b.once(dir, c, r, round == 0)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			if r.timedOut {
				r.spent = b.budget
			}
			if r.spent += took; round > 0 || r.spent > b.budget {
				r.times = append(r.times, took)
			}
		}
	}
	return results, nil
}

func (b *bench) once(dir string, c command, r *result, watchMemory bool) (time.Duration, error) {
	if c.name == freshCliff {
		if err := os.RemoveAll(filepath.Join(dir, ".git", "git-cliff-core")); err != nil {
			return 0, err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), b.limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir = dir
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	peak := make(chan int, 1)
	if watchMemory {
		go func() { peak <- peakMemory(cmd.Process.Pid) }()
	}
	err := cmd.Wait()
	took := time.Since(start)
	if used := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(); r.cpu == 0 || used < r.cpu {
		r.cpu = used
	}
	if watchMemory {
		r.peakKB = <-peak
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	linterFound := exited && exit.ExitCode() == 1 && strings.Contains(c.name, "lint")
	if r.timedOut = ctx.Err() != nil; r.timedOut || linterFound {
		err = nil
	}
	return took, err
}

// peakMemory follows Linux's high-water mark until the process ends. The figure
// from wait would include the git processes that relnotes starts.
func peakMemory(pid int) (kb int) {
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, line, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			return kb
		}
		_, _ = fmt.Sscan(line, &kb)
		time.Sleep(time.Millisecond)
	}
}

// compare prints a row for each command; each is compared with the first.
func (b *bench) compare(work, dir string, commands ...command) error {
	commands = slices.DeleteFunc(commands, func(c command) bool { return !b.cliff && c.args[0] == b.gitCliff() })
	results, err := b.measure(dir, commands...)
	for i, r := range results {
		over := ""
		if r.timedOut {
			over = "over "
		}
		fmt.Printf("| %s | `%s` | %s%s | %s%.2fx | %s | %s |\n", work, commands[i].name, over, seconds(r.median()),
			over, float64(r.median())/float64(results[0].median()), seconds(r.cpu), r.memory())
		work = ""
	}
	return err
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f s", d.Seconds()) }

func output(dir string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %s", args[0], strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}

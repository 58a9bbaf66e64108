package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// result is what one command took.
type result struct {
	// seconds is the median, or 0 if the command could not do its job here.
	seconds  float64
	timedOut bool
	// peakKB is of the process itself, without its children; 0 where the system doesn't tell.
	peakKB int
}

// ours returns the command line for each binary.
func (b *bench) ours(args ...string) (commands [][]string) {
	for _, binary := range b.binaries {
		commands = append(commands, slices.Concat([]string{binary}, args, []string{"--offline"}))
	}
	return commands
}

// measure runs the commands in turns, so that a change in the machine's load meets all alike. Each round has another
// order, since a command is faster after one that used the same files.
// A first run of each warms the caches and reads the memory, and is timed only if it uses up the budget.
func (b *bench) measure(dir string, budget time.Duration, commands ...[]string) ([]result, error) {
	results := make([]result, len(commands))
	times, spent := make([][]float64, len(commands)), make([]time.Duration, len(commands))
	for round := range b.runs + 1 {
		for _, i := range rand.Perm(len(commands)) {
			args := commands[i]
			if spent[i] > budget || round > 0 && spent[i] == 0 {
				continue
			}
			took, err := b.once(dir, args, &results[i], round == 0)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", strings.Join(args, " "), err)
			}
			if spent[i] += took; round > 0 || spent[i] > budget {
				times[i] = append(times[i], took.Seconds())
			}
		}
	}
	for i, all := range times {
		if slices.Sort(all); len(all) > 0 {
			results[i].seconds = (all[(len(all)-1)/2] + all[len(all)/2]) / 2
		}
	}
	return results, nil
}

// once returns 0 if the command failed. Exit status 1 is an answer of relnotes, such as a finding.
func (b *bench) once(dir string, args []string, r *result, watchMemory bool) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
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
	if b.cpu {
		took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	if watchMemory {
		r.peakKB = <-peak
	}
	answered := cmd.ProcessState.ExitCode() == 1 && slices.Contains(b.binaries, args[0])
	if r.timedOut = ctx.Err() != nil; err != nil && !answered && !r.timedOut {
		return 0, nil
	}
	return took, nil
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
		time.Sleep(5 * time.Millisecond)
	}
}

func output(dir string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %s", args[0], strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}

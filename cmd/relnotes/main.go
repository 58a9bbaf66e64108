// Command relnotes writes release notes from git and GitHub, and keeps written notes honest.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Exit codes.
const (
	exitDone     = 0
	exitFindings = 1 // findings of severity error, a refusal, or nothing found
	exitFailed   = 2 // could not do the job
)

// verdict is an answer of "no" from a job that was done: exit 1, not 2. Its text may be empty.
type verdict string

func (v verdict) Error() string { return string(v) }

func main() {
	delayFirstCollection()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once

	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: time.Now}
	defer a.close()
	err := a.execute(ctx)
	if no, ok := errors.AsType[verdict](err); ok {
		if no != "" {
			a.notice("relnotes: " + err.Error())
		}
		return exitFindings
	}
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.notice("relnotes: interrupted")
	default:
		a.notice("relnotes: " + err.Error())
	}
	return exitFailed
}

func (a *app) execute(ctx context.Context) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v; please report it with the command that you ran", fault)
		}
	}()
	return newRootCommand(a).ExecuteContext(ctx)
}

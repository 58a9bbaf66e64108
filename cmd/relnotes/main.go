// Command relnotes writes release notes from git and the forge, and checks written ones against the history.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/relnotes/relnotes/cmd/relnotes/headstart"
	"github.com/relnotes/relnotes/internal/base/report"
)

// Exit codes.
const (
	exitDone     = 0
	exitFindings = 1 // findings of severity error, a refusal, or nothing found
	exitFailed   = 2 // could not do the job
)

func main() {
	paceCollector()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once

	a := newApp(os.Stdin, os.Stdout, os.Stderr, time.Now())
	a.options.Started = headstart.Git
	defer headstart.Git.Close()
	err := a.execute(ctx)
	if report.IsRefusal(err) {
		if message := report.Message(err); message != "" {
			a.notice("relnotes: " + message)
		}
		return exitFindings
	}
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.notice("relnotes: interrupted")
	default:
		a.notice("relnotes: " + report.Message(err))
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

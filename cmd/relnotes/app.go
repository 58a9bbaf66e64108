package main

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/relnotes/relnotes/internal/terminal"

	"github.com/spf13/cobra"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// app is what commands share: the streams and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	options        release.Options
	// progress is nil unless standard error is a terminal.
	progress *terminal.Progress
}

func newApp(stdin io.Reader, stdout, stderr io.Writer, now time.Time) *app {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, progress: terminal.Of(stderr).Progress()}
	a.options.Now = now
	a.options.Log = report.Log{OnNotice: a.notice, OnWarning: func(message string) { a.notice("warning: " + message) }}
	if a.progress != nil {
		a.options.Log.OnProgress = a.progress.Set
	}
	a.options.Dir.Stdin = sync.OnceValues(func() ([]byte, error) { return readStdin(stdin) })
	return a
}

// runE is the body of a command.
type runE = func(cmd *cobra.Command, args []string) error

// withWorkspace opens the repository for a command that reads no pull requests.
func (a *app) withWorkspace(run func(ctx context.Context, w *workspace.Workspace, args []string) error) runE {
	return func(cmd *cobra.Command, args []string) error {
		w, err := workspace.Open(cmd.Context(), a.options.Options)
		if err != nil {
			return err
		}
		defer w.Close()
		return run(cmd.Context(), w, args)
	}
}

// withGenerator opens the repository for a command that needs notes.
func (a *app) withGenerator(run func(ctx context.Context, g *release.Generator, args []string) error) runE {
	return func(cmd *cobra.Command, args []string) error {
		a.options.ReadsLog = true
		g, err := release.Open(cmd.Context(), a.options)
		if err != nil {
			return err
		}
		defer g.Close()
		return run(cmd.Context(), g, args)
	}
}

func readStdin(stdin io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, textfile.MaxSize+1))
	if len(data) > textfile.MaxSize {
		return nil, fmt.Errorf("standard input is over the limit of %d MiB", textfile.MaxSize>>20)
	}
	return data, err
}

// Package terminal shows results to a person: styled, wrapped and paged. What goes to a pipe never passes through it.
package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/google/shlex"
	"github.com/muesli/termenv"
	"golang.org/x/term"
)

// Screen is a stream that is a terminal.
type Screen struct {
	file          *os.File
	width, height int
}

// Of returns nil for a stream that is no terminal, or one that can only print lines.
func Of(stream io.Writer) *Screen {
	file, ok := stream.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	if _, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(file)); err != nil { // an old Windows console
		return nil
	}
	width, height, _ := term.GetSize(int(file.Fd())) // a serial line has no size
	return &Screen{file, cmp.Or(width, 80), cmp.Or(height, 24)}
}

// Styled reports whether text may have colours and links. It is false for a nil Screen.
func (s *Screen) Styled() bool { return s != nil && !termenv.EnvNoColor() }

// Width is the number of columns for prose, which reads badly in very long lines.
func (s *Screen) Width() int { return min(s.width, 120) }

// Show prints text, through the user's pager if it has more lines than the screen.
func (s *Screen) Show(text string) error {
	if pager := pagerCommand(); pager != nil && strings.Count(text, "\n") >= s.height {
		pager.Stdin, pager.Stdout, pager.Stderr = strings.NewReader(text), s.file, os.Stderr
		if err := pager.Start(); err != nil {
			return fmt.Errorf("the pager did not start: %w; correct RELNOTES_PAGER or PAGER, or set it to cat", err)
		}
		if err := pager.Wait(); !errors.As(err, new(*exec.ExitError)) { // quitting early is the user's choice
			return err
		}
		return nil
	}
	_, err := io.WriteString(s.file, text)
	return err
}

// pagerCommand returns nil where there is no pager, or the user has turned it off with an empty value.
func pagerCommand() *exec.Cmd {
	pager, chosen := os.LookupEnv("RELNOTES_PAGER")
	if !chosen {
		pager, chosen = os.LookupEnv("PAGER")
	}
	if _, err := exec.LookPath("less"); !chosen && err == nil {
		pager = "less"
	}
	words, err := shlex.Split(pager)
	if err != nil || len(words) == 0 {
		return nil
	}
	cmd := exec.Command(words[0], words[1:]...)
	// As in git, and -R in any case, since less would otherwise spell out the styles.
	cmd.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FX")+" -R")
	return cmd
}

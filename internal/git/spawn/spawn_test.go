package spawn

import (
	"io"
	"strings"
	"testing"
)

func TestStartTakesOnlyTheSameCommand(t *testing.T) {
	pool := NewPool()
	defer pool.Close()
	expected := Command{Args: []string{"version"}}
	pool.Expect(expected)
	for _, step := range []struct {
		command Command
		waiting int
	}{
		{Command{Args: expected.Args, Env: []string{"GIT_TRACE=0"}}, 1},
		{Command{Args: expected.Args, Options: []string{"--no-pager"}}, 1},
		{expected, 0},
		{expected, 0},
	} {
		process, err := pool.Start(step.command)
		if err != nil {
			t.Fatal(err)
		}
		out, _ := io.ReadAll(process.Stdout)
		if _, err := process.Wait(); err != nil || !strings.HasPrefix(string(out), "git version") {
			t.Errorf("%v printed %q: %v", step.command, out, err)
		}
		if len(pool.waiting) != step.waiting {
			t.Errorf("after %v, %d processes wait", step.command, len(pool.waiting))
		}
	}
}

func TestCloseEndsUnusedProcesses(t *testing.T) {
	pool, command := NewPool(), Command{Args: []string{"stripspace"}} // it waits for its input
	pool.Expect(command)
	process, err := pool.waiting[command.key()]()
	if err != nil {
		t.Fatal(err)
	}
	if pool.Close(); process.cmd.ProcessState == nil {
		t.Error("git runs on")
	}
}

func TestKillEndsAReadThatGitsChildWouldHoldUp(t *testing.T) {
	// The alias runs a shell that inherits the pipes, and ends when its input does.
	process, err := NewPool().Start(Command{Options: []string{"-c", "alias.child=!echo ready; cat"}, Args: []string{"child"}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(process.Stdout, make([]byte, len("ready\n"))); err != nil {
		t.Fatal(err)
	}
	process.Kill()
	if _, err := process.Stdout.Read(make([]byte, 1)); err == nil {
		t.Error("the output goes on")
	}
	if _, err := process.Wait(); err == nil {
		t.Error("git ended by itself")
	}
}

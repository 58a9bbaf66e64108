package headstart

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestOnlyCommandsOnTheWorkingDirectoryGetAHeadStart(t *testing.T) {
	for line, want := range map[string]bool{
		"generate v1.2.3 --offline": true, "lint": true,
		"": false, "--version": false, "version": false, "help generate": false, "action": false,
		"-C .. generate": false, "generate -C..": false, "generate --dir=..": false, "generate --repo a/b": false,
	} {
		if got := helps(strings.Fields(line)); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

// Go would initialise the slow libraries that import these before it came to this package.
func TestImportsNothingThatDelaysIt(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, late := range []string{"regexp", "net/url"} {
		if slices.Contains(strings.Fields(string(out)), late) {
			t.Errorf("it depends on %s", late)
		}
	}
}

package action

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestValueWithLinesStaysOneOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	t.Setenv("GITHUB_OUTPUT", path)
	if err := setOutputs(output{"a", "1"}, output{"b", "x\nc=2"}); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	match := regexp.MustCompile(`^a=1\nb<<(\w{20,})\nx\nc=2\n(\w+)\n$`).FindStringSubmatch(string(got))
	if match == nil || match[1] != match[2] {
		t.Errorf("got %q", got)
	}
}

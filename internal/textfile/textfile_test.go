//go:build unix

package textfile_test

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/relnotes/relnotes/internal/textfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	if string(data) != content || info.Mode() != mode {
		t.Errorf("%s is %.40q, %v; want %q, %v", path, data, info.Mode(), content, mode)
	}
}

func TestWriteKeepsModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real.md", []byte("old"), 0o600))
	must(t, os.Chmod("real.md", 0o660))
	must(t, os.Symlink("real.md", "link.md"))
	must(t, os.Symlink("new/later.md", "dangling.md"))
	must(t, textfile.Write("link.md", []byte("new")))
	must(t, textfile.Write("dangling.md", []byte("first")))
	assertFile(t, "real.md", "new", 0o660)
	assertFile(t, "new/later.md", "first", 0o644)
}

// A limit on file size fails a write part of the way through, as a full disk does.
func TestFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "CHANGELOG.md")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	signal.Ignore(syscall.SIGXFSZ)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := textfile.Write(path, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if err == nil || !strings.Contains(err.Error(), "unchanged") {
		t.Errorf("got %v, want an error that says the file is unchanged", err)
	}
	assertFile(t, path, "old", 0o600)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("a temporary file is left: %v", left)
	}
}

func TestWithin(t *testing.T) {
	root := t.TempDir()
	must(t, os.Symlink(t.TempDir(), filepath.Join(root, "out")))
	must(t, os.Symlink("../missing.md", filepath.Join(root, "dangling.md")))
	must(t, os.Symlink("docs/a.md", filepath.Join(root, "inside.md")))
	must(t, os.Symlink("missing/../b", filepath.Join(root, "a")))
	must(t, os.Symlink("missing/../a", filepath.Join(root, "b")))
	for name, allowed := range map[string]bool{
		"a.md": true, "new/folder/a.md": true, "inside.md": true, "x/../a.md": true,
		"../a.md": false, "/etc/a.md": false, "out/a.md": false, "dangling.md": false, ".git/config": false, "x/.GIT/hooks/a": false, "a": false,
	} {
		if _, err := textfile.Within(root, name); (err == nil) != allowed {
			t.Errorf("%s: got %v, want allowed = %v", name, err, allowed)
		}
	}
}

func TestReadRefusesAnEndlessFile(t *testing.T) {
	if _, err := textfile.Read("/dev/zero"); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

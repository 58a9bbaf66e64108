//go:build unix

package textfile_test

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/relnotes/relnotes/internal/text/textfile"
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

func TestReplaceKeepsModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real.md", []byte("old"), 0o600))
	must(t, os.Chmod("real.md", 0o660))
	must(t, os.Symlink("real.md", "link.md"))
	must(t, os.Symlink("new/later.md", "dangling.md"))
	must(t, textfile.Replace(t.Context(), change("link.md", "old", "new")))
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, textfile.Replace(t.Context(), change("dangling.md", "", "first")))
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
	err := textfile.Replace(t.Context(), change(path, "old", strings.Repeat("x", 2<<20)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if err == nil || !strings.Contains(err.Error(), "unchanged") {
		t.Errorf("got %v, want an error that says the file is unchanged", err)
	}
	assertFile(t, path, "old", 0o600)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("a temporary file is left: %v", left)
	}
}

func change(path, before, after string) textfile.Change {
	return textfile.Change{File: textfile.File{Path: path, Data: []byte(before)}, After: []byte(after)}
}

func TestOneRefusalLeavesEveryFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx  context.Context
		last textfile.Change
		want error
	}{
		"edited since":  {t.Context(), change("y", "older", "new"), textfile.ErrChanged},
		"created since": {t.Context(), change("y", "", "new"), textfile.ErrChanged},
		"deleted since": {t.Context(), change("x", "old", "new"), textfile.ErrChanged},
		"read-only":     {t.Context(), change("z", "old", "new"), textfile.ErrReadOnly},
		"interrupted":   {cancelled, change("y", "old", "new"), context.Canceled},
		"failed late":   {t.Context(), textfile.Change{File: textfile.File{Path: "x"}, Delete: true}, os.ErrNotExist},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			modes := map[string]os.FileMode{"a": 0o600, "b": 0o600, "y": 0o600, "z": 0o400}
			for file, mode := range modes {
				must(t, os.WriteFile(file, []byte("old"), mode))
			}
			deletion := textfile.Change{File: textfile.File{Path: "b", Data: []byte("old")}, Delete: true}
			err := textfile.Replace(c.ctx, change("a", "old", "new"), deletion, change("c", "", "new"), c.last)
			if !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			for file, mode := range modes {
				assertFile(t, file, "old", mode)
			}
			if left, _ := os.ReadDir("."); len(left) != len(modes) {
				t.Errorf("the folder has %v", left)
			}
		})
	}
}

func TestOnlyOneOfConcurrentWritersWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "CHANGELOG.md")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	winners := make(chan string, 8)
	var writers sync.WaitGroup
	for _, text := range strings.Fields("a b c d e f g h") {
		writers.Go(func() {
			if err := textfile.Replace(t.Context(), change(path, "old", text)); err == nil {
				winners <- text
			} else if !errors.Is(err, textfile.ErrChanged) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if len(winners) != 1 {
		t.Fatalf("%d writers succeeded", len(winners))
	}
	assertFile(t, path, <-winners, 0o600)
}

func TestKilledRunsTemporaryFilesAreCleared(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{".a.relnotes-tmp", ".other.relnotes-tmp", ".relnotes-lock", ".mine.tmp"} {
		must(t, os.WriteFile(name, []byte("half"), 0o600))
	}
	must(t, textfile.Replace(t.Context(), change("a", "", "new")))
	if left, _ := filepath.Glob("*"); strings.Join(left, " ") != ".mine.tmp a" {
		t.Errorf("the folder has %v", left)
	}
}

func TestWithin(t *testing.T) {
	root := t.TempDir()
	must(t, os.Symlink(t.TempDir(), filepath.Join(root, "out")))
	must(t, os.Symlink("../missing.md", filepath.Join(root, "dangling.md")))
	must(t, os.Symlink("docs/a.md", filepath.Join(root, "inside.md")))
	must(t, os.Symlink(filepath.Join(root, "docs", "a.md"), filepath.Join(root, "absolute.md")))
	must(t, os.Symlink(".git/config", filepath.Join(root, "settings.md")))
	must(t, os.Symlink("missing/../b", filepath.Join(root, "a")))
	must(t, os.Symlink("missing/../a", filepath.Join(root, "b")))
	for name, allowed := range map[string]bool{
		"a.md": true, "new/folder/a.md": true, "inside.md": true, "x/../a.md": true, "absolute.md": true, "settings.md": false,
		"../a.md": false, "/etc/a.md": false, "out/a.md": false, "dangling.md": false, ".git/config": false, "x/.GIT/hooks/a": false, "a": false,
	} {
		if err := textfile.Within(root, name); (err == nil) != allowed {
			t.Errorf("%s: got %v, want allowed = %v", name, err, allowed)
		}
	}
}

func TestReadRefusesAnEndlessFile(t *testing.T) {
	if _, err := textfile.Read("/dev/zero"); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

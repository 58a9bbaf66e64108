package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestReadPatches(t *testing.T) {
	r := testrepo.New(t, t.TempDir())
	r.Write("a b/é*.go", "func fire() {\n\tone\n\ttwo\n\tthree\n}\n")
	first := &git.Commit{ID: r.Commit("Start")}
	r.Write("a b/é*.go", "func fire() {\n\tone\n\ttwo\n-- diff --git\n}\n")
	r.Write("long.js", strings.Repeat("x", 1<<17)+"\nend")
	r.Write("image", "\x00\x01")
	second := &git.Commit{ID: r.Commit("Change"), Parents: []string{first.ID}}
	r.Git("config", "uploadpack.allowFilter", "true")
	partial := t.TempDir()
	r.Git("clone", "-q", "--no-checkout", "--filter=blob:none", "file://"+r.Dir, partial)

	for _, dir := range []string{r.Dir, partial} {
		repo, err := git.Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		patches := []*git.Patch{
			{Commit: first, Path: "a b/é*.go"}, {Commit: first, Path: "long.js"},
			{Commit: second, Path: "a b/é*.go"}, {Commit: second, Path: "long.js"}, {Commit: second, Path: "image"},
		}
		if err := repo.ReadPatches(t.Context(), patches); err != nil {
			t.Fatal(err)
		}
		for i, want := range []string{
			"@@|+func fire() {|+\tone|+\ttwo|+\tthree|+}", "",
			"@@ func fire() {| \ttwo|-\tthree|+-- diff --git| }", "@@|+" + strings.Repeat("x", 399) + "|+end", "",
		} {
			if got := strings.Join(patches[i].Lines, "|"); got != want {
				t.Errorf("patch %d is %q, want %q", i, got, want)
			}
		}
	}
}

func TestReadPatchesPassesOverMissingContents(t *testing.T) {
	r := testrepo.New(t, t.TempDir())
	r.Write("a", "lost")
	r.Write("b", "kept")
	commit := &git.Commit{ID: r.Commit("Start")}
	id := strings.TrimSpace(r.Git("rev-parse", "HEAD:a"))
	if err := os.Remove(filepath.Join(r.Dir, ".git", "objects", id[:2], id[2:])); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	patches := []*git.Patch{{Commit: commit, Path: "a"}, {Commit: commit, Path: "b"}}
	if err := repo.ReadPatches(t.Context(), patches); err != nil || patches[0].Lines != nil || len(patches[1].Lines) != 2 {
		t.Errorf("read %q and %q: %v", patches[0].Lines, patches[1].Lines, err)
	}
}

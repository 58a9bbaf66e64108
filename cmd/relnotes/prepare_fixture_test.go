package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

const releaseBranch = "relnotes/release/main"

// releasing is a project at v1.0.0 with one fix, its remote, and the fake GitHub.
type releasing struct {
	*testrepo.Repo
	t      *testing.T
	remote string
	server *fakegithub.Server
}

func startReleasing(t *testing.T) *releasing {
	r := &releasing{Repo: testrepo.New(t, t.TempDir()), t: t, remote: t.TempDir()}
	r.Git("init", "-q", "--bare", "--template=", r.remote)
	r.Git("remote", "add", "origin", r.remote)
	r.Write("package.json",
		"{\n\"name\": \"kiln\",\n\"version\": \"1.0.0\",\n\"type\": \"module\",\n\"main\": \"a.js\"\n}\n")
	r.Write("CHANGELOG.md", "# Changelog\n\n## 1.0.0 - 2024-01-01\n\n### Added\n\n- Frist firing.\n")
	r.Commit("Start")
	r.Tag("v1.0.0")
	r.Git("push", "-q", "origin", "v1.0.0")
	r.server = fakegithub.Start(fakegithub.State{GitDir: r.remote})
	t.Cleanup(r.server.Close)
	r.land("fix: close the dor")
	return r
}

// land merges a pull request by squashing, and pushes it.
func (r *releasing) land(title string, paths ...string) {
	number := len(r.server.State().PullRequests) + 1
	pr := fakegithub.PullRequest{MergeCommit: r.Commit(fmt.Sprintf("%s (#%d)", title, number), paths...)}
	pr.Number, pr.Title = number, title
	r.server.Change(func(s *fakegithub.State) { s.PullRequests = append(s.PullRequests, pr) })
	r.Git("push", "-q", "origin", "main")
}

// byHand pushes a commit to the release branch, with old replaced in a file.
func (r *releasing) byHand(name, old, text string, options ...string) {
	r.Git("fetch", "-q", "origin", releaseBranch)
	r.Git("switch", "-q", "--detach", "FETCH_HEAD")
	before, _ := os.ReadFile(filepath.Join(r.Dir, name))
	if !strings.Contains(string(before), old) {
		r.t.Fatalf("%s lacks %q:\n%s", name, old, before)
	}
	r.Write(name, strings.Replace(string(before), old, text, 1))
	r.Tick()
	r.Git(append([]string{"commit", "-q"}, append(options, "--no-edit")...)...)
	r.Git("push", "-q", "--force", "origin", "HEAD:"+releaseBranch)
	r.Git("switch", "-q", "main")
}

func (r *releasing) proposals() []fakegithub.PullRequest {
	return slices.DeleteFunc(r.server.State().PullRequests,
		func(pr fakegithub.PullRequest) bool { return pr.Head != releaseBranch })
}

// mergeProposal lands the open release pull request by "merge", "squash" or "rebase", and leaves its branch behind.
func (r *releasing) mergeProposal(way string) string {
	pr := r.proposals()[len(r.proposals())-1]
	before := r.Git("rev-parse", "HEAD")
	r.Git("fetch", "-q", "origin", releaseBranch)
	switch r.Tick(); way {
	case "merge":
		message := fmt.Sprintf("Merge pull request #%d from example/%s\n\n%s", pr.Number, releaseBranch, pr.Title)
		r.Git("merge", "-q", "--no-ff", "-m", message, "FETCH_HEAD")
	case "squash":
		r.Git("merge", "-q", "--squash", "FETCH_HEAD")
		r.Commit(fmt.Sprintf("%s (#%d)", pr.Title, pr.Number))
	default:
		r.Git("cherry-pick", "..FETCH_HEAD")
	}
	r.Git("push", "-q", "origin", "main")
	landed := strings.Fields(r.Git("rev-list", "--first-parent", before+".."))
	r.server.Change(func(s *fakegithub.State) {
		merged := &s.PullRequests[pr.Number-1]
		merged.Open, merged.MergeCommit, merged.Commits = false, landed[0], landed
	})
	return landed[0]
}

// fork copies the checkout, the remote and the forge.
func (r *releasing) fork(t *testing.T, faults ...fakegithub.Fault) *releasing {
	repo := *r.Repo
	repo.Dir = t.TempDir()
	copied := &releasing{Repo: &repo, t: t, remote: t.TempDir()}
	err := errors.Join(os.CopyFS(repo.Dir, os.DirFS(r.Dir)), os.CopyFS(copied.remote, os.DirFS(r.remote)))
	if err != nil {
		t.Fatal(err)
	}
	copied.Git("remote", "set-url", "origin", copied.remote)
	state := r.server.State()
	state.GitDir, state.Faults = copied.remote, faults
	copied.server = fakegithub.Start(state)
	t.Cleanup(copied.server.Close)
	return copied
}

// state describes all that a command can leave behind.
func (r *releasing) state() string {
	text := r.onRemote("show-ref") + "\n" + r.Git("show-ref", "--head", "--heads", "--tags") + "\n"
	for _, pr := range r.proposals() {
		text += fmt.Sprintln(pr.Number, pr.Open, pr.Title, pr.Body)
	}
	for _, release := range r.server.State().Releases {
		text += fmt.Sprintln(release.Tag, release.Draft, release.Body)
	}
	return text
}

func (r *releasing) run(args ...string) (code int, output string) {
	// The program's commits are dated by the repository's clock too, so that the same work gives the same ids.
	now := r.Git("log", "-1", "--format=%cI")
	env := append(r.server.Env(), "GIT_COMMITTER_DATE="+now, "GIT_AUTHOR_DATE="+now)
	code, stdout, stderr := outcome(binary(r.t, env, append([]string{"-C", r.Dir}, args...)...))
	return code, stdout + stderr
}

func (r *releasing) expect(code int, text string, args ...string) {
	r.t.Helper()
	if got, output := r.run(args...); got != code || !strings.Contains(output, text) {
		r.t.Fatalf("%s: exit %d, want %d and %q:\n%s", args, got, code, text, output)
	}
}

func (r *releasing) onRemote(args ...string) string {
	return r.Git(append([]string{"--git-dir", r.remote}, args...)...)
}

// wantText takes texts that must be there once and, after a "!", those that must not.
func wantText(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if count := strings.Count(got, text); absent && count > 0 || !absent && count != 1 {
			t.Errorf("%q is there %d times:\n%s", text, strings.Count(got, text), got)
		}
	}
}
